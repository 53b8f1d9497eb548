import { accessSync, constants, statSync } from 'node:fs';
import type Sqlite from 'better-sqlite3';
import { DeckhandError, isUnwritable, systemCodeOf } from '@shared/errors';
import { dataPath } from '../files/paths';
import {
  type DatabaseFormat,
  discardDatabase,
  inodeOf,
  isDamagedDatabase,
  openDatabase,
  openSnapshot,
} from './sqlite-file';

export type Database = Sqlite.Database;

const owners = new WeakMap<Database, SharedDatabase>();

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** A connection that stays open, and outlasts the deletion of its file, damage to it, and a full or read-only disk. */
class SharedDatabase {
  private current: { database: Database; inode: bigint | undefined } | undefined;
  private snapshot: { database: Database; changedAt: number | undefined } | undefined;
  private trouble: 'damaged' | 'read-only' | undefined;

  constructor(
    private readonly path: string,
    private readonly format: DatabaseFormat,
  ) {}

  get(): Database {
    const { current, path } = this;
    if (current && (current.database.inTransaction || !this.isOutdated(current.inode))) return current.database;
    try {
      return this.reopen();
    } catch (error) {
      // A snapshot would lack whatever is still in the log.
      if (isUnwritable(error) && !statSync(`${path}-wal`, { throwIfNoEntry: false })?.size) return this.readOnlyCopy();
      throw this.explain(error);
    }
  }

  /** Notes what a failed statement says about the file, and returns the error to report. */
  failed(database: Database, error: unknown): unknown {
    if (database === this.current?.database) {
      if (isDamagedDatabase(error)) this.trouble = 'damaged';
      else if (systemCodeOf(error)?.startsWith('SQLITE_READONLY')) this.trouble ??= 'read-only';
    }
    return this.explain(error);
  }

  private isOutdated(inode: bigint | undefined): boolean {
    // A write to a deleted file succeeds, and is lost.
    if (this.trouble === 'damaged' || inode !== inodeOf(this.path)) return true;
    // SQLite opens a read-only file for reading, and does not look again.
    return this.trouble === 'read-only' && mayWrite(this.path);
  }

  private explain(error: unknown): unknown {
    if (!isDamagedDatabase(error)) return error;
    const action = this.format.durable
      ? 'Close Deckhand and its clients, move the file away with its -wal file, then put a backup in its place or start empty.'
      : 'Try again: an empty one takes its place.';
    return new DeckhandError('DATABASE_DAMAGED', `${this.path} is damaged.`, action);
  }

  private reopen(): Database {
    const { current, trouble, path, format } = this;
    this.current = this.trouble = undefined;
    const inode = inodeOf(path);
    // A connection to a deleted file is left to the garbage collector, since a call may still be using it.
    if (trouble) current?.database.close();
    if (trouble === 'damaged' && !format.durable) this.discard(current?.inode);
    let database: Database;
    try {
      database = openDatabase(path, format);
    } catch (error) {
      if (format.durable || !isDamagedDatabase(error)) throw error;
      this.discard(inode);
      database = openDatabase(path, format);
    }
    this.current = { database, inode: inodeOf(path) };
    this.snapshot = undefined;
    owners.set(database, this);
    return database;
  }

  private discard(inode: bigint | undefined): void {
    discardDatabase(this.path, inode);
    console.error(`${this.path} was damaged, and starts empty.`);
  }

  private readOnlyCopy(): Database {
    const changedAt = statSync(this.path, { throwIfNoEntry: false })?.mtimeMs;
    if (!this.snapshot || this.snapshot.changedAt !== changedAt) {
      this.snapshot = { database: openSnapshot(this.path, this.format), changedAt };
      owners.set(this.snapshot.database, this);
    }
    return this.snapshot.database;
  }
}

/** A database in the data folder that opens on first use. Ask for it anew in each call. */
export function sharedDatabase(name: string, format: DatabaseFormat): () => Database {
  let shared: SharedDatabase | undefined;
  return () => (shared ??= new SharedDatabase(dataPath(name), format)).get();
}

/** SQLite's errors do not say which database they are about. */
function watched<Input extends unknown[], Result>(database: Database, work: (...input: Input) => Result) {
  return (...input: Input): Result => {
    try {
      return work(...input);
    } catch (error) {
      throw owners.get(database)?.failed(database, error) ?? error;
    }
  };
}

function prepare(database: Database, text: string): Sqlite.Statement {
  const statement = watched(database, () => database.prepare(text))();
  return Object.assign(statement, {
    run: watched(database, statement.run.bind(statement)),
    get: watched(database, statement.get.bind(statement)),
    all: watched(database, statement.all.bind(statement)),
  });
}

const statements = new WeakMap<Database, Map<string, Sqlite.Statement>>();

/** Prepares `text` once per connection. */
export function sql<Row = unknown>(database: Database, text: string): Sqlite.Statement<unknown[], Row> {
  let prepared = statements.get(database);
  if (!prepared) statements.set(database, (prepared = new Map()));
  let statement = prepared.get(text);
  if (!statement) prepared.set(text, (statement = prepare(database, text)));
  return statement as Sqlite.Statement<unknown[], Row>;
}
