import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { systemCodeOf } from '@shared/errors';
import { dataPath, ensurePrivateParent } from '../files/paths';
import type { Database } from './sqlite';
import { connect } from './sqlite-file';

export type Release = () => void;

const heldMarkers = new Set<Database>();

/**
 * Takes a named lock shared by all Deckhand processes, or returns undefined if it is held.
 * It is SQLite's file lock, which the OS drops when the holder dies, so it never goes stale.
 */
export function tryLock(name: string): Release | undefined {
  const path = dataPath('locks', name);
  ensurePrivateParent(path);
  const file = connect(path, { timeout: 0 });
  try {
    file.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return () => file.close();
  } catch (error) {
    file.close();
    if (systemCodeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

/** Runs `work` holding the lock, waiting for it without blocking other calls. */
export async function withLock<Result>(
  name: string,
  work: () => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  let release: Release | undefined;
  for (let wait = 1; !(release = tryLock(name)); wait = Math.min(wait * 2, 50)) {
    await sleep(wait, undefined, { signal });
  }
  try {
    return await work();
  } finally {
    release();
  }
}

/** Deletes the file of a released lock. Only for a name that is never used again. */
export function discardLock(name: string): void {
  rmSync(dataPath('locks', name), { force: true, maxRetries: 3 });
}

/** `tryLock` for a name that is never used again, so that its file goes with the release. */
export function tryLockOnce(name: string): Release | undefined {
  const release = tryLock(name);
  if (!release) return undefined;
  return () => {
    release();
    discardLock(name);
  };
}

/** Shows other processes that this one is alive, until it releases the marker or ends in any way. */
export function holdMarker(): { marker: string; release: Release } {
  const marker = `marker-${randomUUID()}`;
  const path = dataPath('locks', marker);
  ensurePrivateParent(path);
  const file = connect(path, {});
  file.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
  // A connection that nothing refers to would be closed by the garbage collector.
  heldMarkers.add(file);
  return {
    marker,
    release() {
      heldMarkers.delete(file.close());
      discardLock(marker);
    },
  };
}

/** Only reads, so that processes which look at the same moment do not take each other for the holder. */
export function isMarkerHeld(marker: string): boolean {
  let file: Database | undefined;
  try {
    file = connect(dataPath('locks', marker), { timeout: 0, readonly: true });
    file.pragma('user_version');
    return false;
  } catch (error) {
    return systemCodeOf(error) === 'SQLITE_BUSY';
  } finally {
    file?.close();
  }
}
