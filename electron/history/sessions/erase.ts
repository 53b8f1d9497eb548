import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { dataPath } from '@/platform/files/paths';
import { discardLock, withLock } from '@/platform/storage/process-lock';
import { overwriteRemains } from '@/platform/storage/remains';
import { activityDatabase, statement, writing } from '../calls/database';
import { forgetChange } from '../changes/journal';
import { packStore } from '../checkpoints/pack';
import { pathsChangedBy } from '../checkpoints/session-changes';
import { snapshot } from '../checkpoints/snapshot';
import { allStores, deleteStore, existingStore, folderOf, keeperLock } from '../checkpoints/store';
import { selectSessions, type SessionRow } from './rows';

const DAY_MS = 24 * 60 * 60_000;
const RETAINED_MS = 30 * DAY_MS;

const TURNS = 'SELECT id FROM turns WHERE session_id = ?';

/** A change that another session may have made stays in doubt: its rival's going proves nothing. */
function deleteRows({ id }: SessionRow): void {
  statement(
    `UPDATE claims SET weight = 0 WHERE rowid IN (SELECT rival.rowid FROM claims AS gone JOIN claims AS rival USING (change_id)
       WHERE gone.turn_id IN (${TURNS}) AND gone.weight >= rival.weight)`,
  ).run(id);
  statement(`DELETE FROM file_changes WHERE id IN (SELECT change_id FROM claims AS own WHERE turn_id IN (${TURNS})
    AND NOT EXISTS (SELECT 1 FROM claims JOIN turns ON turns.id = turn_id WHERE change_id = own.change_id AND session_id != ?))`).run(
    id,
    id,
  );
  statement(`DELETE FROM calls WHERE source = 'client' AND turn_id IN (${TURNS})`).run(id);
  statement('DELETE FROM sessions WHERE id = ?').run(id);
}

/** Leaves the stores of `roots` no content that only deleted sessions needed. */
async function clearStores(roots: Set<string>): Promise<void> {
  for (const store of allStores().filter(({ root }) => roots.has(root))) {
    const isUnused = (): boolean => selectSessions('WHERE root = ? LIMIT 1', store.root).length === 0;
    const isDeleted = await withLock(keeperLock(store), async () => {
      if (isUnused()) {
        deleteStore(store, 'Its checkpoints were erased.');
        return true;
      }
      await packStore(store, { isThorough: true });
      return false;
    });
    if (isDeleted) discardLock(keeperLock(store));
  }
}

/** Erases sessions for good, with their calls, their checkpoints and what the journal has of them. Returns warnings. */
export async function eraseSessions(sessions: SessionRow[]): Promise<string[]> {
  if (sessions.length === 0) return [];
  const database = activityDatabase();
  database.pragma('secure_delete = ON');
  for (const session of sessions) {
    // The last known state of a file may be one that only this session had.
    const store = existsSync(session.root) ? existingStore(session.root) : undefined;
    if (store) await snapshot(store, { paths: pathsChangedBy(session.id) });
    const journalled = `SELECT change_id FROM calls WHERE change_id IS NOT NULL AND turn_id IN (${TURNS})
      UNION SELECT change_id FROM rewinds WHERE session_id = ?`;
    statement<number>(journalled).pluck().all(session.id, session.id).forEach(forgetChange);
    writing(() => {
      statement(`DELETE FROM calls WHERE turn_id IN (${TURNS})`).run(session.id);
      deleteRows(session);
    });
  }
  await clearStores(new Set(sessions.map(({ root }) => root)));
  return overwriteRemains(database);
}

/** Deletes old sessions, and the folders of stores that a killed process or a lost database has left. */
export async function expireSessions(): Promise<void> {
  const before = (ms: number): string => new Date(Date.now() - ms).toISOString();
  const expired = selectSessions(
    'WHERE active_at < ? OR (active_at < ? AND NOT EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id))',
    before(RETAINED_MS),
    before(7 * DAY_MS),
  );
  for (const session of expired) writing(() => deleteRows(session));
  await clearStores(new Set(expired.map(({ root }) => root)));

  const used = new Set(allStores().map(({ name }) => name));
  for (const name of existsSync(dataPath('checkpoints')) ? readdirSync(dataPath('checkpoints')) : []) {
    const folder = folderOf({ name });
    const isStray = !used.has(name) && statSync(folder).mtimeMs < Date.now() - DAY_MS;
    if (isStray) rmSync(folder, { recursive: true, force: true });
  }
}
