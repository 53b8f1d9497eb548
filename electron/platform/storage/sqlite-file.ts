import { closeSync, existsSync, openSync, readFileSync, rmSync, statSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { DeckhandError, systemCodeOf } from '@shared/errors';
import { ensurePrivateParent } from '../files/paths';
import { takeLockSync } from './process-lock';
import { sqliteLibrary } from './sqlite-library';

type Database = Sqlite.Database;

const BUSY_TIMEOUT_MS = 15_000;

export interface DatabaseFormat {
  /** Step `n` takes the file from version `n` to `n + 1`. A released step never changes. */
  migrations: readonly string[];
  /** Cannot be made again: each commit waits for the disk, and a damaged file is never replaced. */
  durable?: boolean;
}

export function connect(source: string | Buffer, options: Sqlite.Options): Database {
  const Connection = sqliteLibrary();
  return new Connection(source, options);
}

export function isDamagedDatabase(error: unknown): boolean {
  return /^(SQLITE_(CORRUPT|NOTADB)|DATABASE_DAMAGED)/.test(systemCodeOf(error) ?? '');
}

// Switching a new file to WAL ignores the busy timeout, so processes that start together take turns here.
function enableWriteAheadLog(database: Database): void {
  const deadline = Date.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!systemCodeOf(error)?.startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1 + Math.random() * 10);
    }
  }
}

function migrate(database: Database, migrations: readonly string[]): void {
  const version = (): number => database.pragma('user_version', { simple: true }) as number;
  if (version() === migrations.length) return;
  database
    .transaction(() => {
      if (version() > migrations.length) {
        throw new DeckhandError(
          'DATA_TOO_NEW',
          `${database.name} was written by a newer Deckhand.`,
          'Update Deckhand.',
        );
      }
      for (const step of migrations.slice(version())) database.exec(step);
      database.pragma(`user_version = ${migrations.length}`);
    })
    .immediate();
}

/** A number would round the 64-bit ids of NTFS, so that a new file could pass for the old one. */
export const inodeOf = (path: string): bigint | undefined =>
  statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;

/** Deletes a database and its log, unless another process has put a new one in the place of `inode`. */
export function discardDatabase(path: string, inode: bigint | undefined): void {
  const release = takeLockSync('discard-database');
  try {
    if (inodeOf(path) !== inode) return;
    // With no database there, its name is free for another process to take.
    const suffixes = inode === undefined ? ['-wal', '-shm'] : ['-wal', '-shm', ''];
    for (const suffix of suffixes) rmSync(path + suffix, { force: true, maxRetries: 3 });
  } finally {
    release();
  }
}

function createPrivately(path: string): void {
  ensurePrivateParent(path);
  // A new file must not share the log index of one that was deleted while in use.
  if (!existsSync(path) && existsSync(`${path}-shm`)) discardDatabase(path, undefined);
  try {
    // Never opens an existing file: closing it would drop this process's POSIX locks on it.
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (systemCodeOf(error) !== 'EEXIST') throw error;
  }
}

/** Opens a database that any number of processes may share, creating or migrating it as needed. */
export function openDatabase(path: string, { migrations, durable }: DatabaseFormat): Database {
  createPrivately(path);
  const database = connect(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    enableWriteAheadLog(database);
    database.pragma(`synchronous = ${durable ? 'FULL' : 'NORMAL'}`);
    // On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
    if (durable) database.pragma('fullfsync = ON');
    migrate(database, migrations);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

/** A database in memory, from the bytes of one. */
export function inMemory(bytes: Buffer): Database {
  // These two bytes of the header ask for a write-ahead log, which needs files.
  return connect(bytes.length > 0 ? bytes.fill(1, 18, 20) : ':memory:', {});
}

/** A read-only copy, for a folder with no room for the log index that even a reader needs. */
export function openSnapshot(path: string, { migrations }: DatabaseFormat): Database {
  const snapshot = inMemory(existsSync(path) ? readFileSync(path) : Buffer.alloc(0));
  migrate(snapshot, migrations);
  snapshot.pragma('query_only = ON');
  return snapshot;
}
