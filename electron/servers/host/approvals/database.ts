import { messageOf } from '@shared/errors';
import { sharedDatabase, sql } from '@/platform/storage/sqlite';

/** A `marker` is held by the process that a row belongs to; without it the row is void. */
export const approvalsDatabase = sharedDatabase('approvals.db', {
  migrations: [
    `CREATE TABLE inboxes (marker TEXT PRIMARY KEY);
     CREATE TABLE requests (
       id INTEGER PRIMARY KEY AUTOINCREMENT, marker TEXT NOT NULL, at TEXT NOT NULL, expires_at TEXT NOT NULL,
       client TEXT NOT NULL, root TEXT NOT NULL, tool TEXT NOT NULL, detail TEXT NOT NULL, answer TEXT
     );
     CREATE TABLE rules (
       id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL, root TEXT NOT NULL, tool TEXT NOT NULL,
       detail TEXT NOT NULL, fingerprint TEXT NOT NULL UNIQUE
     )`,
    `ALTER TABLE requests ADD COLUMN caller TEXT;
     ALTER TABLE requests ADD COLUMN reveals INTEGER NOT NULL DEFAULT 0`,
  ],
});

const CHECKPOINT_TRIES = 20;
const CHECKPOINT_RETRY_MS = 50;

/** SQLite does not wait for another process's checkpoint, so this one is tried again. */
function emptyLog(triesLeft: number): void {
  const isBusy = approvalsDatabase().pragma('wal_checkpoint(TRUNCATE)', { simple: true }) !== 0;
  if (isBusy && triesLeft > 1) setTimeout(rewrite, CHECKPOINT_RETRY_MS, triesLeft - 1).unref();
}

/** A deleted row stays in the free space of the file, and in the log, until both are written anew. */
function rewrite(triesLeft: number): void {
  try {
    approvalsDatabase().exec('VACUUM');
    emptyLog(triesLeft);
  } catch (error) {
    console.error(`An answered request stays in approvals.db until the next one: ${messageOf(error)}`);
  }
}

/** The person must see a command unmasked, so it is stored only while it waits. */
export function eraseRequests(marker: string): void {
  sql(approvalsDatabase(), 'DELETE FROM requests WHERE marker = ?').run(marker);
  rewrite(CHECKPOINT_TRIES);
}

/** What a person is asked to allow. */
export interface Action {
  root: string;
  tool: string;
  /** The exact command or change. */
  detail: string;
}

/** Spells out the characters that could hide or reorder part of a command on screen. */
export function withVisibleControls(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu,
    (mark) => `\\u{${mark.codePointAt(0)?.toString(16)}}`,
  );
}
