import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { constants, deflateSync, inflateSync } from 'node:zlib';
import { systemCodeOf } from '@shared/errors';
import { ensurePrivateParent } from '../files/paths';

const headerOf = (bytes: Buffer): Buffer => Buffer.from(`blob ${bytes.length}\0`);

export const hashOf = (bytes: Buffer): string =>
  createHash('sha256').update(headerOf(bytes)).update(bytes).digest('hex');

/** The loose blobs of an object folder of git's, in the SHA-256 format. Starting git would take longer than the work. */
export class LooseObjects {
  constructor(
    private readonly folder: string,
    private readonly level = constants.Z_NO_COMPRESSION,
  ) {}

  private fileOf(hash: string): string {
    return join(this.folder, hash.slice(0, 2), hash.slice(2));
  }

  /** 0 if it is missing. A power cut can leave a file empty or short. */
  sizeOf(hash: string): number {
    return fs.statSync(this.fileOf(hash), { throwIfNoEntry: false })?.size ?? 0;
  }

  write(hash: string, bytes: Buffer): void {
    const file = this.fileOf(hash);
    const options = { level: this.level, chunkSize: Math.max(2 * bytes.length, constants.Z_MIN_CHUNK) };
    const draft = `${file}.${randomUUID()}`;
    ensurePrivateParent(file);
    try {
      fs.writeFileSync(draft, deflateSync(Buffer.concat([headerOf(bytes), bytes]), options), { mode: 0o600 });
      fs.renameSync(draft, file);
    } catch (error) {
      fs.rmSync(draft, { force: true });
      throw error;
    }
  }

  /** Undefined if it is missing, or is no object. */
  read(hash: string): Buffer | undefined {
    try {
      const object = inflateSync(fs.readFileSync(this.fileOf(hash)));
      return object.subarray(object.indexOf(0) + 1);
    } catch (error) {
      if (/^(ENOENT|Z_)/.test(systemCodeOf(error) ?? '')) return undefined;
      throw error;
    }
  }

  delete(hash: string): void {
    fs.rmSync(this.fileOf(hash), { force: true });
  }

  /** Includes the drafts of killed processes, under names that no content has. */
  hashes(): string[] {
    const folders = fs.existsSync(this.folder) ? fs.readdirSync(this.folder) : [];
    return folders
      .filter((folder) => /^[\da-f]{2}$/.test(folder))
      .flatMap((folder) => fs.readdirSync(join(this.folder, folder)).map((rest) => folder + rest));
  }
}
