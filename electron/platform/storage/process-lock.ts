import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import { systemCodeOf } from '@shared/errors';
import { dataPath, ensurePrivateParent } from '../files/paths';
import { sqliteLibrary } from './sqlite-library';

// Every lock is SQLite's lock on an empty file. It works wherever Deckhand does, keeps apart the threads of one
// process as well as processes, and goes when its process or thread ends in any way.

type Database = Sqlite.Database;

export type Release = () => void;

const MAX_BLOCKED_MS = 15_000;

/** A connection that nothing refers to would be closed by the garbage collector, and its lock dropped. */
const held = new Set<Database>();

function connectTo(name: string, options: { timeout: number; readonly?: boolean }): Database {
  const Connection = sqliteLibrary();
  return new Connection(dataPath('locks', name), options);
}

function take(name: string, mode: 'IMMEDIATE' | 'EXCLUSIVE', timeout: number): Release {
  ensurePrivateParent(dataPath('locks', name));
  const file = connectTo(name, { timeout });
  try {
    file.exec(`PRAGMA journal_mode = MEMORY; BEGIN ${mode}`);
  } catch (error) {
    file.close();
    throw error;
  }
  held.add(file);
  return () => void held.delete(file.close());
}

/** Takes a named lock shared by all Deckhand processes, or returns undefined if it is held. */
export function tryLock(name: string): Release | undefined {
  try {
    return take(name, 'IMMEDIATE', 0);
  } catch (error) {
    if (systemCodeOf(error) === 'SQLITE_BUSY') return undefined;
    throw error;
  }
}

/** For a lock that is only ever held for a moment. Blocks the thread, and throws if the holder keeps it. */
export const takeLockSync = (name: string): Release => take(name, 'IMMEDIATE', MAX_BLOCKED_MS);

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
  const release = take(marker, 'EXCLUSIVE', MAX_BLOCKED_MS);
  return {
    marker,
    release() {
      release();
      discardLock(marker);
    },
  };
}

/** Only reads, so that processes which look at the same moment do not take each other for the holder. */
export function isMarkerHeld(marker: string): boolean {
  let file: Database | undefined;
  try {
    file = connectTo(marker, { timeout: 0, readonly: true });
    file.pragma('user_version');
    return false;
  } catch (error) {
    return systemCodeOf(error) === 'SQLITE_BUSY';
  } finally {
    file?.close();
  }
}
