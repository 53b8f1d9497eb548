import { join } from 'node:path';
import { messageOf } from '@shared/errors';
import type { RewindFile } from '@shared/sessions';
import type { Entry } from '@/history/changes/step';
import { MAX_FILE_BYTES } from '@/history/checkpoints/limits';
import { revert } from '@/history/checkpoints/revert';
import { unignored } from '@/history/checkpoints/scan';
import type { Store } from '@/history/checkpoints/store';
import { isEffective } from '../changes/commit';
import { entryStats, isDirect, readEntry } from '../changes/steps';
import { TOO_LARGE } from './contents';
import type { Target } from './targets';

/** What becomes of one file. With no `action` it is already as it should be. */
export interface Decision extends Pick<Target, 'path' | 'changes' | 'note'> {
  action: RewindFile['action'] | undefined;
  before?: Entry | undefined;
  after?: Entry | undefined;
}

export const leave = ({ path }: { path: string }, action: RewindFile['action'], note: string | null): Decision => ({
  path,
  changes: [],
  action,
  note,
});

async function decideOne(store: Store, target: Target, overwrites: boolean): Promise<Decision> {
  const { path, edits, changes, note } = target;
  if (target.action) return leave(target, target.action, note);
  if (edits.length === 0) return { path, changes, note, action: undefined };
  if (!isDirect(store.root, path)) {
    return leave(target, 'conflict', 'A folder on the way to it is now a link. Rewind again once that has gone.');
  }
  let before: Entry | undefined;
  try {
    const stats = entryStats(join(store.root, path));
    if (stats?.isFile() && stats.size > MAX_FILE_BYTES) return leave(target, 'not_kept', TOO_LARGE);
    // A folder in its place is dealt with once it is known whether that will be left empty.
    before = stats?.isDirectory() ? undefined : readEntry(store.root, path);
  } catch (error) {
    return leave(target, 'conflict', `It cannot be read: ${messageOf(error)}`);
  }
  const result = await revert(store, before, edits);
  const isConflict = 'conflict' in result;
  if (isConflict && !overwrites) return leave(target, 'conflict', [result.conflict, note].filter(Boolean).join(' '));
  const after = isConflict ? edits[0]?.before : result.entry;
  const action = !after ? 'delete' : !isConflict && result.isMerged ? 'merge' : 'restore';
  return {
    path,
    changes,
    before,
    after,
    action: isEffective({ path, before, after }) ? action : undefined,
    note: isConflict ? 'This overwrites later work.' : note,
  };
}

export async function decide(store: Store, targets: Target[], overwrites: boolean): Promise<Decision[]> {
  const decisions: Decision[] = [];
  for (const target of targets) decisions.push(await decideOne(store, target, overwrites));
  return decisions;
}

export async function spareIgnored(store: Store, decisions: Decision[]): Promise<Decision[]> {
  const deleted = decisions.filter(({ action }) => action === 'delete');
  const counted = await unignored(
    store,
    deleted.map(({ path }) => path),
  );
  return decisions.map((decision) =>
    decision.action === 'delete' && !counted.has(decision.path)
      ? leave(decision, 'not_kept', 'It is ignored now, and ignored files are never deleted.')
      : decision,
  );
}
