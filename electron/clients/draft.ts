import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { siteKey } from '@shared/contract/client-sites';
import type { Site } from '@shared/contract/clients';
import { systemCodeOf } from '@shared/errors';
import { lazy } from '@shared/lazy';
import { ancestors } from '@/platform/files/paths';
import { readExactText, writeTarget } from '@/platform/files/text-files';
import { ENTRY_NAME } from './common/launch';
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
  private readonly ids = new Map<string, string>();
  private readonly records = lazy(
    () => new Map<string, Install | undefined>(installs.all().map((install) => [siteKey(install.site), install])),
  );

  /** One name for a file, however many links of either kind lead to it. */
  idOf(path: string): string {
    const id = this.ids.get(path) ?? hardLinkId(realPathOf(path)) ?? realPathOf(path);
    this.ids.set(path, id);
    return id;
  }

  get(path: string): FileState {
    const known = this.files.get(this.idOf(path));
    if (known) return known;
    const real = realPathOf(path);
    const state = { text: readExactText(real), original: originals.get(real) };
    this.set(path, state);
    return state;
  }

  set(path: string, state: FileState): void {
    this.files.set(this.idOf(path), state);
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
    this.records().set(siteKey(site), install);
  }

  /** Also true once a planned change has dropped the record. */
  hasRecordOf(site: Site): boolean {
    return this.records().has(siteKey(site));
  }

  installs(): Install[] {
    return [...this.records().values()].flatMap((install) => install ?? []);
  }
}
