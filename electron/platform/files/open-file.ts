import { closeSync, fstatSync, lstatSync, openSync, readSync } from 'node:fs';
import { retryWhileOpen } from './windows-files';

export function withOpenFile<Result>(
  location: string,
  flags: string | number,
  work: (file: number) => Result,
  mode?: number,
): Result {
  const file = retryWhileOpen(() => openSync(location, flags, mode));
  try {
    return work(file);
  } finally {
    closeSync(file);
  }
}

/** All of an open file, wherever its position is. */
export function readWhole(file: number): Buffer {
  for (;;) {
    // The spare byte shows whether the file has grown meanwhile.
    const bytes = Buffer.allocUnsafe(fstatSync(file).size + 1);
    const length = readSync(file, bytes, 0, bytes.length, 0);
    if (length < bytes.length) return bytes.subarray(0, length);
  }
}

/** Names one file as it was last written. With the time left off, it names that file whatever it holds. */
export function identityOf(file: string | number, { withTime = true } = {}): string | undefined {
  const options = { bigint: true, throwIfNoEntry: false } as const;
  const stats = typeof file === 'number' ? fstatSync(file, { bigint: true }) : lstatSync(file, options);
  return stats && `${stats.ino}:${withTime ? `${stats.size}:${stats.mtimeNs}:` : ''}`;
}
