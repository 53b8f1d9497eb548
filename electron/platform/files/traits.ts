import { fchmodSync, fchownSync, fstatSync } from 'node:fs';
import { nativeFiles } from './native';

/** What a file has besides its content and mode. */
export interface Traits {
  uid: number;
  gid: number;
  /** Extended attributes in base64. On Linux the access control list is one of them. */
  attributes: Record<string, string>;
}

/** These vouch for the content, so the kernel drops or renews them at each write. */
const TIED_TO_CONTENT = /^security\.(capability|ima|evm)$/;

function attributesOf(file: number): Traits['attributes'] {
  const native = process.platform === 'win32' ? undefined : nativeFiles();
  let names: string[];
  try {
    names = native?.listAttrsSync(file) ?? [];
  } catch {
    // The file system has none.
    return {};
  }
  const kept = names.filter((name) => !TIED_TO_CONTENT.test(name));
  return Object.fromEntries(kept.map((name) => [name, native?.getAttrSync(file, name)?.toString('base64') ?? '']));
}

export function traitsOf(file: number): Traits {
  const { uid, gid } = fstatSync(file);
  return { uid, gid, attributes: attributesOf(file) };
}

/** Returns whether this user could give the file all of them. The mode is set in any case. */
export function giveTraits(file: number, wanted: Traits | undefined, mode: number | undefined): boolean {
  const acts: (() => void)[] = [];
  if (wanted) {
    const { uid, gid, attributes } = traitsOf(file);
    if (uid !== wanted.uid || gid !== wanted.gid) acts.push(() => fchownSync(file, wanted.uid, wanted.gid));
    for (const name of Object.keys({ ...attributes, ...wanted.attributes })) {
      const value = wanted.attributes[name];
      if (value === undefined) acts.push(() => nativeFiles()?.removeAttrSync(file, name));
      else if (value !== attributes[name])
        acts.push(() => nativeFiles()?.setAttrSync(file, name, Buffer.from(value, 'base64')));
    }
  }
  // Last, since a new owner clears the set-id bits, and an attribute can be set only on a writable file.
  if (mode !== undefined) acts.push(() => fchmodSync(file, mode));
  return acts.filter(fails).length === 0;
}

function fails(act: () => void): boolean {
  try {
    act();
    return false;
  } catch {
    return true;
  }
}
