import { readFileSync } from 'node:fs';
import { MASK } from '@shared/secret-spans';
import { withoutBom } from '@/platform/files/text-files';
import { maskFile } from '@/platform/secrets/mask-file';
import { entryStats } from '../changes/steps';
import { maskedLines } from '../secrets/file-secrets';
import { privateGit, type PrivateRun } from './private-git';

/** For all the versions that one answer quotes. */
const MAX_READ_BYTES = 32 * 1024 * 1024;

export const TOO_LARGE = Symbol('too large');

/** A version of a file: its bytes, or undefined if there is none to read. */
export type Version = Buffer | typeof TOO_LARGE | undefined;

/** Reads versions of files from git and from the work tree, while they fit in one budget. */
export class Versions {
  private room = MAX_READ_BYTES;

  constructor(private readonly run: PrivateRun) {}

  private fits(size: number): boolean {
    if (size > this.room) return false;
    this.room -= size;
    return true;
  }

  /** Each name is an object's id, or `COMMIT:PATH`. Those that git lacks are left out. */
  async stored(names: string[]): Promise<Map<string, Version>> {
    const versions = new Map<string, Version>();
    if (names.length === 0) return versions;
    const ask = async (option: string, asked: string[]) => {
      const stdin = asked.map((name) => `${name}\n`).join('');
      return (await privateGit(this.run, ['cat-file', option], { maxBytes: 2 * MAX_READ_BYTES, stdin })).output;
    };
    const listing = (await ask('--batch-check', names)).toString().split('\n');
    const wanted = names.flatMap((name, index) => {
      const [, id, size] = /^([0-9a-f]+) blob (\d+)$/.exec(listing[index] ?? '') ?? [];
      if (id) versions.set(name, TOO_LARGE);
      return id && this.fits(Number(size)) ? { name, id, size: Number(size) } : [];
    });
    if (wanted.length === 0) return versions;
    const contents = await ask(
      '--batch',
      wanted.map(({ id }) => id),
    );
    let end = -1;
    for (const { name, size } of wanted) {
      const start = contents.indexOf('\n', end + 1) + 1;
      versions.set(name, contents.subarray(start, (end = start + size)));
    }
    return versions;
  }

  onDisk(location: string): Version {
    const stats = entryStats(location);
    if (!stats?.isFile()) return undefined;
    return this.fits(stats.size) ? readFileSync(location) : TOO_LARGE;
  }
}

const bare = (line: string): string => withoutBom(line).replaceAll('\0', '').replace(/\r$/, '');

/** Masks the lines that git quotes from one version of a file, as the whole of it would be masked. */
export class QuotedVersion {
  private readonly lines: string[] | undefined;
  private readonly masked: string[] | undefined;

  constructor(
    private readonly names: string[],
    bytes: Buffer | undefined,
  ) {
    // An attribute can make git take UTF-16 for text.
    const text = bytes?.toString().replaceAll('\0', '');
    this.masked = text === undefined ? undefined : maskedLines(names, text);
    this.lines = text?.split('\n');
  }

  line(number: number, quoted: string): string {
    const real = this.lines?.[number - 1];
    if (real !== undefined && bare(real) === bare(quoted)) {
      const masked = this.masked?.[number - 1] ?? real;
      return masked === real ? quoted : masked;
    }
    // The file has changed meanwhile, or git converts it: its place says nothing.
    if (this.masked) return MASK;
    return this.names.reduce((text, name) => maskFile(name, text).text, quoted);
  }

  /** Whether the start of a line, such as the heading of a hunk, may be shown. */
  shows(start: string): boolean {
    if (this.masked) return this.masked.some((line) => line.trimStart().startsWith(start));
    return this.names.every((name) => maskFile(name, start).count === 0);
  }
}
