import { messageOf } from '@shared/errors';
import { dataPath } from '@/platform/files/paths';
import { hashOf, LooseObjects } from '@/platform/git/loose-objects';
import { sql } from '@/platform/storage/sqlite';
import { changesDatabase } from './database';

// Files are written and deleted only inside a write transaction, so no process deletes one that another is taking up.
// A file comes before its first use is committed, and goes after the end of its last, so a kill can only leave one over.

/** Up to this size a row is written faster than a file. */
const MAX_SMALL_BYTES = 64 * 1024;
/** Keeps each turn short for the processes that wait to write. */
const DELETED_AT_ONCE = 500;

/** Not compressed, which would take longer than all the rest of an edit. */
const objects = (): LooseObjects => new LooseObjects(dataPath('contents'));

/** Stores `bytes` unless they are there, and counts a use. Call it in the transaction that stores the hash. */
export function keepContent(bytes: Buffer): string {
  const hash = hashOf(bytes);
  const count =
    'INSERT INTO contents (hash, uses) VALUES (?, 1) ON CONFLICT DO UPDATE SET uses = uses + 1 RETURNING uses';
  const uses = sql<number>(changesDatabase(), count).pluck().get(hash);
  if (bytes.length <= MAX_SMALL_BYTES) {
    sql(changesDatabase(), 'INSERT OR IGNORE INTO small_contents (hash, bytes) VALUES (?, ?)').run(hash, bytes);
  } else if (uses === 1 || objects().sizeOf(hash) <= bytes.length) {
    // A file that nothing used may be what a power cut left.
    objects().write(hash, bytes);
  }
  return hash;
}

/** Undefined if it is missing or damaged. */
export function readContent(hash: string): Buffer | undefined {
  const small = sql<Buffer>(changesDatabase(), 'SELECT bytes FROM small_contents WHERE hash = ?').pluck().get(hash);
  const bytes = small ?? objects().read(hash);
  return bytes && hashOf(bytes) === hash ? bytes : undefined;
}

const isUsed = (hash: string): boolean =>
  sql(changesDatabase(), 'SELECT 1 FROM contents WHERE hash = ? AND uses > 0').get(hash) !== undefined;

function deleteUnlessUsed(hashes: string[]): void {
  const database = changesDatabase();
  // A deleted row would stay readable in the file. Left on, this would write over whole files of an old journal too.
  database.pragma('secure_delete = ON');
  try {
    for (const hash of hashes.filter((each) => !isUsed(each))) {
      objects().delete(hash);
      sql(database, 'DELETE FROM small_contents WHERE hash = ?').run(hash);
      sql(database, 'DELETE FROM contents WHERE hash = ?').run(hash);
    }
  } finally {
    database.pragma('secure_delete = OFF');
  }
}

/** Never throws: what its caller came to do is done. */
function deleteAmong(candidates: () => string[]): void {
  try {
    const hashes = candidates();
    while (hashes.length > 0)
      changesDatabase().transaction(deleteUnlessUsed).immediate(hashes.splice(-DELETED_AT_ONCE));
  } catch (error) {
    console.error(`Unused contents could not be deleted, and are tried again later: ${messageOf(error)}`);
  }
}

/** Call it once the end of some uses has been committed. */
export function deleteUnusedContents(): void {
  deleteAmong(() => sql<string>(changesDatabase(), 'SELECT hash FROM contents WHERE uses = 0').pluck().all());
}

/** Looks at every file, for those of a killed process, a failed write or a lost database. */
export function deleteStrayContents(): void {
  deleteAmong(() =>
    objects()
      .hashes()
      .filter((hash) => !isUsed(hash)),
  );
}
