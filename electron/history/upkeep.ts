import { existsSync } from 'node:fs';
import { readSettings } from '@/platform/config/settings';
import { dataPath, isInside } from '@/platform/files/paths';
import { rootsWithCalls, shareCallBudget } from './calls/retention';
import { deleteStrayContents, deleteUnusedContents } from './changes/contents';
import { changesDatabase } from './changes/database';
import { dropExpiredChanges, rootsWithChanges, shareChangeBudgets } from './changes/retention';
import { expireSessions } from './sessions/erase';

/** Writing more anew would keep other processes' edits waiting. */
const MAX_REWRITTEN_BYTES = 32 * 1024 * 1024;
const MIN_FREED_BYTES = 1024 * 1024;

/** Such as deleted worktrees. An added workspace that is missing may be on a disk that will be plugged in again. */
function goneAmong(roots: (string | null)[]): string[] {
  const away = readSettings().workspaces.filter(({ root }) => !existsSync(root));
  return roots
    .filter((root) => root !== null)
    .filter((root) => !existsSync(root) && !away.some((added) => isInside(added.root, root)));
}

/** The file keeps its size, and the log its copies of deleted rows, until they are written anew. */
function shrinkJournal(): void {
  const database = changesDatabase();
  const number = (pragma: string): number => database.pragma(pragma, { simple: true }) as number;
  const free = number('freelist_count') * number('page_size');
  const used = number('page_count') * number('page_size') - free;
  if (free > Math.max(used, MIN_FREED_BYTES) && used <= MAX_REWRITTEN_BYTES) database.exec('VACUUM');
  database.pragma('wal_checkpoint(TRUNCATE)');
}

function tidyJournal(): void {
  if (!['changes.db', 'contents'].some((name) => existsSync(dataPath(name)))) return;
  dropExpiredChanges();
  shareChangeBudgets(goneAmong(rootsWithChanges()));
  deleteUnusedContents();
  deleteStrayContents();
  shrinkJournal();
}

/** Clears what no workspace's own work would: old changes and sessions, the excess of folders that have gone, and strays. */
export async function tidyHistory(): Promise<void> {
  tidyJournal();
  if (!existsSync(dataPath('activity.db'))) return;
  shareCallBudget(goneAmong(rootsWithCalls()));
  await expireSessions();
}
