import { existsSync } from 'node:fs';
import type { IndexStatus } from '@shared/contract/workspaces';
import type { IndexingProgress } from '@shared/engine-status';
import { isUnwritable } from '@shared/errors';
import { dataPath } from '@/platform/files/paths';
import { rootId } from '@/platform/project-files/project-roots';
import { type Database, sharedDatabase, sql } from '@/platform/storage/sqlite';
import { inMemory, isDamagedDatabase } from '@/platform/storage/sqlite-file';
import { emptyIfUnrecorded, indexName, recordUse } from './index-files';

const RECORD_EVERY_MS = 60 * 60_000;

// A changed file gets a new id, so readers find what is new by comparing ids. Vectors outlive it, to be reused.
const migrations = [
  `CREATE TABLE files (
     id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, type TEXT NOT NULL,
     size INTEGER NOT NULL, skipped TEXT
   );
   CREATE TABLE details (
     file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, language TEXT, lines INTEGER NOT NULL,
     syntax_errors INTEGER NOT NULL, doc TEXT NOT NULL, links TEXT NOT NULL, facts TEXT
   );
   CREATE TABLE outlines (file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, names TEXT NOT NULL, symbols TEXT NOT NULL);
   CREATE TABLE postings (file INTEGER PRIMARY KEY REFERENCES files ON DELETE CASCADE, lengths BLOB NOT NULL, entries BLOB NOT NULL);
   CREATE TABLE chunks (
     file INTEGER NOT NULL REFERENCES files ON DELETE CASCADE, position INTEGER NOT NULL, section TEXT NOT NULL,
     start_line INTEGER NOT NULL, end_line INTEGER NOT NULL, summary TEXT NOT NULL, text TEXT NOT NULL,
     PRIMARY KEY (file, position)
   );
   CREATE TABLE vectors (path TEXT PRIMARY KEY, file INTEGER NOT NULL, model TEXT NOT NULL, keys BLOB NOT NULL, data BLOB NOT NULL);
   CREATE INDEX vectors_by_model ON vectors (model, file);
   CREATE TABLE completed_runs (id INTEGER PRIMARY KEY CHECK (id = 1), at TEXT NOT NULL);`,
  `PRAGMA secure_delete = ON;
   DELETE FROM files; DELETE FROM vectors; DELETE FROM completed_runs;
   ALTER TABLE files ADD not_utf8 INTEGER NOT NULL DEFAULT 0;
   CREATE INDEX skipped_files ON files (path, skipped) WHERE skipped IS NOT NULL AND skipped != 'binary';
   CREATE INDEX misread_files ON files (path) WHERE not_utf8;
   CREATE TABLE unlisted (path TEXT NOT NULL, reason TEXT NOT NULL);`,
  'CREATE TABLE progress (id INTEGER PRIMARY KEY CHECK (id = 1), done INTEGER NOT NULL, total INTEGER NOT NULL)',
];

const recordedAt = new WeakMap<Database, number>();
const files = new Map<string, () => Database>();
const copies = new Map<string, Database>();

export const hasIndex = (root: string): boolean => copies.has(root) || existsSync(dataPath(indexName(rootId(root))));

function unlessUnwritable(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isUnwritable(error)) throw error;
  }
}

function openStored(root: string): () => Database {
  const id = rootId(root);
  unlessUnwritable(() => emptyIfUnrecorded(id));
  unlessUnwritable(() => recordUse(id, root));
  return sharedDatabase(indexName(id), { migrations });
}

export function storedIndex(root: string): Database {
  const open = files.get(root) ?? openStored(root);
  files.set(root, open);
  const index = open();
  if (Date.now() - (recordedAt.get(index) ?? 0) > RECORD_EVERY_MS) {
    recordedAt.set(index, Date.now());
    // Or the text of a file that is deleted or excluded would stay in free pages.
    index.pragma('secure_delete = ON');
    unlessUnwritable(() => recordUse(rootId(root), root));
  }
  return index;
}

export const openIndex = (root: string): Database => copies.get(root) ?? storedIndex(root);

/** Stands in for the stored index, in this process, while that cannot be written. */
export function indexInMemory(root: string): Database {
  const copy = copies.get(root) ?? inMemory(storedIndex(root).serialize());
  copies.set(root, copy);
  return copy;
}

export function dropIndexInMemory(root: string): void {
  copies.delete(root);
}

/** Null until an indexing run has completed, and while the index is damaged. */
export function indexStatus(root: string): IndexStatus | null {
  if (!hasIndex(root)) return null;
  try {
    const status = sql<IndexStatus>(
      openIndex(root),
      `SELECT at AS indexedAt, (SELECT count(*) FROM files WHERE skipped IS NULL) AS files FROM completed_runs`,
    );
    return status.get() ?? null;
  } catch (error) {
    if (isDamagedDatabase(error)) return null;
    throw error;
  }
}

/** How far the run has come that is under way, in whichever process. Undefined until it has listed the files. */
export function indexingProgress(root: string): IndexingProgress | undefined {
  return sql<IndexingProgress>(openIndex(root), 'SELECT done, total FROM progress').get();
}

export const toBlob = (array: ArrayBufferView): Buffer => Buffer.from(array.buffer, array.byteOffset, array.byteLength);

/** Copied only if it is part of a larger buffer, where it need not be aligned for wider numbers. */
export const fromBlob = (blob: Buffer): ArrayBufferLike =>
  blob.byteLength === blob.buffer.byteLength ? blob.buffer : new Uint8Array(blob).buffer;
