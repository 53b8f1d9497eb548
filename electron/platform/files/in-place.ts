import * as fs from 'node:fs';
import { systemCodeOf } from '@shared/errors';
import { identityOf, readWhole, withOpenFile } from './open-file';
import { giveTraits, type Traits } from './traits';
import { renamePatiently } from './windows-files';

/** libuv's flag for a file that nobody else may have open meanwhile. Only Windows enforces such a thing. */
const ALONE = process.platform === 'win32' ? 0x1000_0000 : 0;

export interface NewContent {
  bytes: Buffer;
  /** Without one, an existing file keeps its own, and a new file follows the umask. */
  mode?: number | undefined;
  /** For a new file. An existing one keeps its own. */
  traits?: Traits | undefined;
}

/** Is told which file is about to hold the new content, so that a later process can tell what a killed one wrote. */
export type Witness = (identity: string | undefined) => void;

/** Runs `act`, and answers false if it fails with one of `codes`. */
export function unless(codes: string[], act: () => boolean | void): boolean {
  try {
    return act() ?? true;
  } catch (error) {
    if (codes.includes(systemCodeOf(error) ?? '')) return false;
    throw error;
  }
}

function writeOver(file: number, bytes: Buffer): void {
  for (let done = 0; done < bytes.length;) done += fs.writeSync(file, bytes, done, bytes.length - done, done);
}

/** Writes into the file itself, if it holds `expected`. */
export function overwrite(location: string, expected: Buffer, { bytes, mode }: NewContent, witness?: Witness): boolean {
  const { O_RDWR, O_NOFOLLOW = 0 } = fs.constants;
  return unless(['ENOENT', 'ELOOP', 'EISDIR'], () =>
    withOpenFile(location, O_RDWR | O_NOFOLLOW | ALONE, (file) => {
      witness?.(identityOf(file, { withTime: false }));
      if (!readWhole(file).equals(expected) || fs.fstatSync(file).size !== expected.length) return false;
      try {
        writeOver(file, bytes);
      } catch (error) {
        fs.ftruncateSync(file, expected.length);
        writeOver(file, expected);
        throw error;
      }
      if (bytes.length < expected.length) {
        const appended = readWhole(file).subarray(expected.length);
        fs.ftruncateSync(file, bytes.length);
        if (appended.length > 0) fs.appendFileSync(location, appended);
      }
      if (mode !== undefined) fs.fchmodSync(file, mode);
      witness?.(identityOf(file));
      fs.fdatasyncSync(file);
      return true;
    }),
  );
}

/** Makes a file, if the name is free. Made in its own folder, it inherits what that folder hands down. */
export function create(location: string, { bytes, mode, traits }: NewContent, witness?: Witness): boolean {
  function fill(file: number): void {
    try {
      witness?.(identityOf(file, { withTime: false }));
      giveTraits(file, traits, mode);
      fs.writeFileSync(file, bytes);
      witness?.(identityOf(file));
      fs.fdatasyncSync(file);
    } catch (error) {
      fs.rmSync(location, { force: true });
      throw error;
    }
  }
  return unless(['EEXIST'], () => withOpenFile(location, 'ax', fill, mode === undefined ? undefined : 0o600));
}

/** Renames, if `to` is free. A plain rename would replace a file that has just appeared there. */
export function moveToFreeName(from: string, to: string, spareName?: string): boolean {
  const isFile = fs.lstatSync(from).isFile();
  const moved = identityOf(from, { withTime: false });
  const withoutHardLinks = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EMLINK', 'EISDIR', 'EINVAL', 'EXDEV'];
  return unless(['EEXIST', 'ENOTEMPTY'], () => {
    if (!isFile || !unless(withoutHardLinks, () => fs.linkSync(from, to))) {
      return !fs.lstatSync(to, { throwIfNoEntry: false }) && renamePatiently(from, to);
    }
    if (!spareName || !unless(['EXDEV'], () => renamePatiently(from, spareName))) return fs.unlinkSync(from);
    // A save may just have put a newer file under the old name. Then that is the one to move.
    if (identityOf(spareName, { withTime: false }) !== moved) renamePatiently(spareName, to);
    return fs.rmSync(spareName, { force: true });
  });
}
