import { spawn } from 'node:child_process';
import { describeError } from '@shared/errors';
import { dataFolder } from '@/platform/files/paths';
import { childEnvironment } from '@/platform/processes/children';
import { currentRuntime, programPath } from '@/platform/processes/runtime';
import { tryLock } from '@/platform/storage/process-lock';
import { statement } from '../calls/database';
import { unindexedPaths } from './known-files';
import { snapshot } from './snapshot';
import { findStore, keeperLock, type Store } from './store';

/** With the start of a process and one more batch, an agent waits less than two seconds. */
const MAX_WAIT_MS = 1400;
/** Each is looked at in every snapshot, or takes a block of the disk for itself. */
const MAX_UNTIDY_FILES = 200;
const RETRY_AFTER_MS = 10 * 60_000;

export const GAPS = {
  first: 'The first checkpoint of this folder was still being taken, so some changes may be missing.',
  slow: 'A checkpoint took too long to wait for, so some changes may be missing.',
};

/** Starts the process that does what nobody should wait for. Without a root, it clears what has expired. */
export function startKeeper(root?: string): void {
  const { node, programs } = currentRuntime();
  const env = { ...childEnvironment(), DECKHAND_HOME: dataFolder() };
  const options = { cwd: programs, env, stdio: 'ignore', detached: true, windowsHide: true } as const;
  spawn(node, [programPath('keeper'), ...(root ? [root] : [])], options)
    .on('error', () => {})
    .unref();
}

function isKeeperBusy(store: Store): boolean {
  const release = tryLock(keeperLock(store));
  release?.();
  return !release;
}

function wakeKeeper(store: Store): void {
  if (!isKeeperBusy(store)) startKeeper(store.root);
}

/** Keeps each hook from trying again at once. */
export function noteProblem(store: Store, error: unknown): void {
  const { message, action } = describeError(error);
  const update = statement('UPDATE stores SET problem = ?, problem_ms = ? WHERE id = ?');
  update.run(`No checkpoints were taken. ${message} ${action}`, Date.now(), store.id);
}

/**
 * Looks at `paths` or at all files, for as long as an agent may be kept waiting, and leaves the rest to the keeper.
 * Returns what is missing, if anything is.
 */
export async function checkpoint(root: string, paths?: string[]): Promise<string | undefined> {
  const store = findStore(root);
  if (!store) return undefined;
  const gap = store.looked_ms === null ? GAPS.first : GAPS.slow;
  if (!paths && store.problem) {
    if (Date.now() - (store.problem_ms ?? 0) > RETRY_AFTER_MS) wakeKeeper(store);
    return store.problem;
  }
  if (!paths && store.looked_ms === null && isKeeperBusy(store)) return gap;
  try {
    const isWhole = await snapshot(store, { paths, deadline: Date.now() + MAX_WAIT_MS });
    const isUntidy = !paths && Math.max(store.unpacked, unindexedPaths(store).length) > MAX_UNTIDY_FILES;
    if (!isWhole || isUntidy) wakeKeeper(store);
    return isWhole ? undefined : gap;
  } catch (error) {
    // It repairs what it can, and notes the rest.
    wakeKeeper(store);
    const isLate = error instanceof Error && error.name === 'AbortError';
    return isLate ? gap : `A checkpoint failed, so some changes may be missing: ${describeError(error).message}`;
  }
}
