import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dataPath, ensurePrivateParent } from '@/platform/files/paths';
import { connect, discardDatabase, inodeOf } from '@/platform/storage/sqlite-file';

export const indexName = (id: string): string => `indexes/${id}.db`;
export const indexLock = (id: string): string => `index-${id}`;

/** Beside each index: its root, and by the file's time its last use. No database need be opened to learn them. */
const recordPath = (id: string): string => dataPath('indexes', `${id}.root`);

export function recordUse(id: string, root: string): void {
  ensurePrivateParent(recordPath(id));
  writeFileSync(recordPath(id), root, { mode: 0o600 });
}

/** Windows cannot delete a file that another process has open. */
function wipe(path: string): void {
  const index = connect(path, { fileMustExist: true });
  try {
    index.exec('DELETE FROM files; DELETE FROM vectors; DELETE FROM completed_runs; VACUUM');
    index.pragma('wal_checkpoint(TRUNCATE)');
  } finally {
    index.close();
  }
}

function discard(id: string): void {
  const path = dataPath(indexName(id));
  try {
    discardDatabase(path, inodeOf(path));
  } catch (error) {
    if (process.platform !== 'win32') throw error;
    wipe(path);
  }
}

export function deleteIndex(id: string): void {
  discard(id);
  rmSync(recordPath(id), { force: true });
}

/**
 * An index with no record is of the first format, whose text was masked by weaker rules.
 * An empty one takes its place, so that the project still counts as indexed and the next search fills it.
 */
export function emptyIfUnrecorded(id: string): void {
  const path = dataPath(indexName(id));
  if (existsSync(recordPath(id)) || !existsSync(path)) return;
  discard(id);
  for (const file of [path, recordPath(id)]) if (!existsSync(file)) writeFileSync(file, '', { flag: 'a', mode: 0o600 });
}

export interface IndexRecord {
  id: string;
  /** Empty for an index of the first format that has not been used since. */
  root: string;
  usedAt: number;
}

export function storedIndexIds(): string[] {
  const names = existsSync(dataPath('indexes')) ? readdirSync(dataPath('indexes')) : [];
  return [...new Set(names.flatMap((name) => /^([\da-f]{16})\.(?:db|root)/.exec(name)?.[1] ?? []))];
}

export function readRecord(id: string): IndexRecord {
  const stats = statSync(recordPath(id), { throwIfNoEntry: false });
  return { id, root: stats ? readFileSync(recordPath(id), 'utf8') : '', usedAt: stats?.mtimeMs ?? 0 };
}
