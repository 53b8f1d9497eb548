import { statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import { askGit, LIST_INDEX } from './read-only-git';

const MAX_REMEMBERED_CHECKOUTS = 1000;

/** Paths are relative to the folder that was asked about. */
export interface Tracked {
  files: string[];
  submodules: string[];
  /** Why git could not say. */
  problem?: string;
}

/** Differs after any change to what is at `location`; empty if nothing is. */
export function stampAt(location: string): string {
  try {
    const stats = statSync(location, { throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}` : '';
  } catch {
    return '';
  }
}

async function askForTracked(folder: string): Promise<Tracked> {
  const { code, stdout, stderr } = await askGit(folder, LIST_INDEX);
  if (code !== 0) throw new Error(stderr.split('\n', 1)[0]);
  const tracked: Tracked = { files: [], submodules: [] };
  for (const record of stdout.split('\0')) {
    const list = record.startsWith('100') ? tracked.files : record.startsWith('160') ? tracked.submodules : undefined;
    const path = record.slice(record.indexOf('\t') + 1);
    // A file in conflict has up to three records, and an index that git did not write can name any place.
    if (list && list.at(-1) !== path && !/(^|[/\\])\.\.?([/\\]|$)/.test(path)) list.push(path);
  }
  return tracked;
}

const isSameList = (a: string[], b: string[]): boolean =>
  a.length === b.length && a.every((path, at) => path === b[at]);

const remembered = new Map<string, { stamp: string; tracked: Promise<Tracked> }>();

/**
 * What git tracks under `folder`, whose checkout keeps its index in `ownDirectory`.
 * Git starts only when that index has changed, and the same paths give the same object.
 */
export function trackedIn(folder: string, ownDirectory: string): Promise<Tracked> {
  const stamp = stampAt(join(ownDirectory, 'index'));
  const known = remembered.get(folder);
  if (known?.stamp === stamp) return known.tracked;

  async function read(): Promise<Tracked> {
    try {
      const now = stamp ? await askForTracked(folder) : { files: [], submodules: [] };
      const before = await known?.tracked;
      const isSame = before && isSameList(before.files, now.files) && isSameList(before.submodules, now.submodules);
      return isSame && !before.problem ? before : now;
    } catch (error) {
      remembered.delete(folder);
      return { files: [], submodules: [], problem: messageOf(error) };
    }
  }
  if (remembered.size > MAX_REMEMBERED_CHECKOUTS) remembered.clear();
  const tracked = read();
  remembered.set(folder, { stamp, tracked });
  return tracked;
}
