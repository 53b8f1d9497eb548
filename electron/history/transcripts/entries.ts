import { constants, fstatSync, readSync } from 'node:fs';
import { withOpenFile } from '@/platform/files/open-file';
import { type Fields, parseFields } from './fields';

const MOST_BYTES = 4 * 1024 * 1024;

/** A file from `offset` on, or as much of its end as we ever read. Empty if it is no regular file that we can read. */
export function readTail(path: string, offset: number): Buffer {
  try {
    // Opening a pipe would otherwise wait for a writer.
    return withOpenFile(path, constants.O_RDONLY | constants.O_NONBLOCK, (file) => {
      const stats = fstatSync(file);
      if (!stats.isFile()) return Buffer.alloc(0);
      // A file that has shrunk was written anew, and the offset says nothing about it.
      const start = Math.max(offset <= stats.size ? offset : 0, stats.size - MOST_BYTES, 0);
      const bytes = Buffer.allocUnsafe(stats.size - start);
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
    });
  } catch {
    return Buffer.alloc(0);
  }
}

/** The JSON lines from `offset` on. One that is cut off, at either end, has no fields. */
export const readEntries = (path: string, offset: number): Fields[] =>
  new TextDecoder()
    .decode(readTail(path, offset))
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map(parseFields);
