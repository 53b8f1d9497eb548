import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import { systemCodeOf } from '@shared/errors';
import { dataPath, ensurePrivateParent } from '@/platform/files/paths';

// `contents/` is an object folder of git's, in the SHA-256 format: each file is a loose blob that git can read.

const headerOf = (bytes: Buffer): Buffer => Buffer.from(`blob ${bytes.length}\0`);
const fileOf = (hash: string): string => dataPath('contents', hash.slice(0, 2), hash.slice(2));

export const hashOf = (bytes: Buffer): string =>
  createHash('sha256').update(headerOf(bytes)).update(bytes).digest('hex');

/** A power cut can leave a file empty or short. */
export const isWhole = (hash: string, bytes: Buffer): boolean =>
  (fs.statSync(fileOf(hash), { throwIfNoEntry: false })?.size ?? 0) > bytes.length;

export function writeObject(hash: string, bytes: Buffer): void {
  const file = fileOf(hash);
  // Compressing would take longer than all the rest of an edit.
  const options = { level: constants.Z_NO_COMPRESSION, chunkSize: 2 * bytes.length };
  ensurePrivateParent(file);
  fs.writeFileSync(file, deflateSync(Buffer.concat([headerOf(bytes), bytes]), options), { mode: 0o600 });
}

/** Undefined if it is missing, or is no object. */
export function readObject(hash: string): Buffer | undefined {
  try {
    const object = inflateSync(fs.readFileSync(fileOf(hash)));
    return object.subarray(object.indexOf(0) + 1);
  } catch (error) {
    if (/^(ENOENT|Z_)/.test(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}

export const deleteObject = (hash: string): void => fs.rmSync(fileOf(hash), { force: true });

export function storedHashes(): string[] {
  const folders = fs.existsSync(dataPath('contents')) ? fs.readdirSync(dataPath('contents')) : [];
  return folders
    .filter((folder) => /^[\da-f]{2}$/.test(folder))
    .flatMap((folder) => fs.readdirSync(dataPath('contents', folder)).map((rest) => folder + rest));
}
