import { existsSync, rmSync } from 'node:fs';
import { messageOf } from '@shared/errors';
import { isInFlight } from '@shared/jobs';
import {
  deleteIndex,
  emptyIfUnrecorded,
  indexLock,
  type IndexRecord,
  readRecord,
  storedIndexIds,
} from '@/code-index/index-files';
import { serverCaches } from '@/engine/running-servers';
import { readSettings } from '@/platform/config/settings';
import { placesOf, workspaceHolding } from '@/platform/config/workspaces';
import { dataPath, isInside } from '@/platform/files/paths';
import { rootId } from '@/platform/project-files/project-roots';
import { tryLock, withLock } from '@/platform/storage/process-lock';
import { connect } from '@/platform/storage/sqlite-file';
import { cancelJob, recentJobs } from './jobs/job-store';

const UNUSED_INDEX_MS = 30 * 24 * 60 * 60_000;
const MAX_JOBS_IN_FLIGHT = 50;

/** Besides the index, these caches quote a project's source: by database, the table that has its `root`. */
const QUOTING_TABLES = [
  ['questions.db', 'jobs'],
  // Its name in a file that has not been opened since format version 1.
  ['questions.db', 'sessions'],
  ['rounds.db', 'rounds'],
] as const;

function deleteDerived(id: string): void {
  deleteIndex(id);
  rmSync(serverCaches(id), { recursive: true, force: true, maxRetries: 10 });
}

function deleteQuotations(root: string): void {
  for (const [name, table] of QUOTING_TABLES) {
    if (!existsSync(dataPath(name))) continue;
    const database = connect(dataPath(name), { fileMustExist: true });
    try {
      if (!database.prepare(`SELECT 1 FROM pragma_table_info(?) WHERE name = 'root'`).get(table)) continue;
      if (database.prepare(`DELETE FROM ${table} WHERE root = ?`).run(root).changes === 0) continue;
      // Deleted rows stay in the file until it is written anew.
      database.exec('VACUUM').pragma('wal_checkpoint(TRUNCATE)');
    } finally {
      database.close();
    }
  }
}

/** Deletes what was derived from the source of a removed workspace, of its folders and of its worktrees. */
export async function forgetSource(removed: string): Promise<void> {
  const places = placesOf(removed);
  const others = storedIndexIds()
    .map((id) => readRecord(id).root)
    .filter((root) => root && places.some((place) => isInside(place, root)) && !workspaceHolding(root));
  const roots = new Set([removed, ...others]);
  // An engine has the text in memory, and may be writing to the index.
  await (await import('@/engine/running-engines')).stopEngines(({ root }) => roots.has(root));
  for (const root of roots) {
    // A job would only build the index again.
    for (const job of recentJobs(root, MAX_JOBS_IN_FLIGHT)) {
      if (isInFlight(job) && !job.target.startsWith('subagent')) cancelJob(job.id, 'the removal of its workspace');
    }
    await withLock(indexLock(rootId(root)), async () => deleteDerived(rootId(root)));
    deleteQuotations(root);
  }
}

function hasExpired({ id, root, usedAt }: IndexRecord): boolean {
  if (Date.now() - usedAt < UNUSED_INDEX_MS) return false;
  // A worktree's index expires too: only its repository was added.
  return !readSettings().workspaces.some((added) => rootId(added.root) === id || (root && isInside(added.root, root)));
}

function sweepIndex(id: string): void {
  emptyIfUnrecorded(id);
  const record = readRecord(id);
  const isGone = record.root !== '' && !existsSync(record.root);
  const release = (isGone || hasExpired(record)) && tryLock(indexLock(id));
  if (!release) return;
  try {
    deleteDerived(id);
    if (isGone) deleteQuotations(record.root);
  } finally {
    release();
  }
}

/** Deletes the indexes of folders that have gone, and unused ones of projects that were never added. Never throws. */
export function sweepDerivedData(): void {
  function attempt(work: () => void): void {
    try {
      work();
    } catch (error) {
      console.error(`Old indexes could not be cleared, and are tried again later: ${messageOf(error)}`);
    }
  }
  attempt(() => storedIndexIds().forEach((id) => attempt(() => sweepIndex(id))));
}
