import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { siteKey } from '@shared/client-sites';
import type { Site } from '@shared/contract/clients';
import { systemCodeOf } from '@shared/errors';
import { ancestors } from '@/platform/paths';
import { readExactText, writeTarget } from '@/platform/text-files';
import { ENTRY_NAME } from './launch';
import { inFile, type Part } from './parts/part';
import { type Install, installs, type Original, originals } from './records';

export interface FileState {
  /** Undefined if there is no file. */
  text: string | undefined;
  original: Original | undefined;
}

/** A file's path without symbolic links, whether or not it exists yet. */
export function realPathOf(path: string): string {
  const target = writeTarget(path);
  const existing = [...ancestors(target)].find((candidate) => existsSync(candidate)) ?? target;
  return join(realpathSync.native(existing), relative(existing, target));
}

function hardLinkId(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats?.isFile() && stats.nlink > 1 ? `${stats.dev}:${stats.ino}` : undefined;
}

/** One name for a file, however many links of either kind lead to it. */
export function fileId(path: string): string {
  const real = realPathOf(path);
  return hardLinkId(real) ?? real;
}

/** For a file that cannot be parsed. Without its zero bytes, UTF-16 reads as ASCII. */
function namesUs(path: string): boolean {
  try {
    return readFileSync(path, 'latin1').replaceAll('\0', '').includes(ENTRY_NAME);
  } catch (error) {
    // A file that we may not read could hold anything.
    return systemCodeOf(error) === 'EACCES';
  }
}

export const isLinked = (path: string): boolean => writeTarget(path) !== path || hardLinkId(path) !== undefined;

/** The files and records as they would be after some planned changes, since clients can share a file. */
export class Draft {
  private readonly files = new Map<string, FileState>();
  private readonly changedInstalls = new Map<string, Install | undefined>();

  get(path: string): FileState {
    const [id, real] = [fileId(path), realPathOf(path)];
    const state = this.files.get(id) ?? { text: readExactText(real), original: originals.get(real) };
    this.files.set(id, state);
    return state;
  }

  set(path: string, state: FileState): void {
    this.files.set(fileId(path), state);
  }

  read<Value>(part: Part<Value>): Value | undefined {
    return inFile(part.path, () => part.read(this.get(part.path).text ?? ''));
  }

  /** Like `read`, but a file that does not parse holds nothing of ours, unless it names us. */
  find<Value>(part: Part<Value>): Value | undefined {
    try {
      return this.read(part);
    } catch (error) {
      if (namesUs(part.path)) throw error;
      return undefined;
    }
  }

  setInstall(site: Site, install: Install | undefined): void {
    this.changedInstalls.set(siteKey(site), install);
  }

  /** Also true once a planned change has dropped the record. */
  hasRecordOf(site: Site): boolean {
    return this.changedInstalls.has(siteKey(site)) || installs.get(siteKey(site)) !== undefined;
  }

  installs(): Install[] {
    const untouched = installs.all().filter(({ site }) => !this.changedInstalls.has(siteKey(site)));
    return [...untouched, ...[...this.changedInstalls.values()].flatMap((install) => install ?? [])];
  }
}
