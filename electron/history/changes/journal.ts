import { DeckhandError, isUnwritable } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { sql } from '@/platform/storage/sqlite';
import { lastRecordedChange } from '../calls/queries';
import { deleteStrayContents, deleteUnusedContents, keepContent, readContent } from './contents';
import { changesDatabase } from './database';
import { chargeFor, dropEditsOverBudget, dropExpiredChanges, isLasting } from './retention';
import { type ChangeOrigin, type Entry, isMove, type Step, type Write } from './step';

export interface Change extends ChangeOrigin {
  id: number;
  at: string;
  undoneBy: number | null;
}

type Side = 'before' | 'after';
type StepRow = { path: string; moved_from: string | null; digest: string | null; traits: string | null } & {
  [Name in Side as `${Name}_kind`]: Entry['kind'] | null;
} & Record<`${Side}_mode`, number | null> &
  Record<`${Side}_hash`, string | null> &
  Record<`${Side}_bytes`, Buffer | null>;

/** Only an entry that may have to be made anew needs them. */
function storedTraits({ before, after }: Partial<Write>): string | undefined {
  return before && after ? undefined : JSON.stringify((before ?? after)?.traits);
}

const hashOf = (entry?: Entry): string | undefined => (entry?.bytes.length ? keepContent(entry.bytes) : undefined);

/** Stores a change before any file is touched. Until it is finished, it counts as one to recover. */
export function beginChange(origin: ChangeOrigin, steps: Step[]): number {
  const database = changesDatabase();
  const insertChange = sql(
    database,
    `INSERT INTO changes (id, at, root, client, caller, tool, summary, undoes, finished, lasting, bytes, total_bytes)
     VALUES (@id, @at, @root, @client, @caller, @tool, @summary, @undoes, 0, @lasting, @bytes,
       @bytes + ifnull((SELECT max(total_bytes) FROM changes WHERE root = @root AND lasting = @lasting), 0))`,
  );
  const insertStep = sql(
    database,
    `INSERT INTO steps (change_id, path, moved_from, digest, traits, before_kind, before_mode, after_kind, after_mode,
       before_hash, after_hash) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  // A new journal counts on from the activity record, or the Undo of an old call would name a new change.
  const firstId = sql(database, 'SELECT 1 FROM sqlite_sequence').get() ? null : lastRecordedChange() + 1;
  const bytes = chargeFor(steps);
  const store = database.transaction(() => {
    const { root, client, caller, tool, undoes } = origin;
    const [at, summary] = [new Date().toISOString(), origin.summary && maskSecrets(origin.summary).text];
    const lasting = Number(isLasting(origin, steps, bytes));
    const row = { id: firstId, at, root, client, caller, tool, summary, undoes, lasting, bytes };
    const id = Number(insertChange.run(row).lastInsertRowid);
    for (const step of steps) {
      const { from, digest } = isMove(step) ? step : {};
      const { before, after } = isMove(step) ? {} : step;
      const entries = [before?.kind, before?.mode, after?.kind, after?.mode, hashOf(before), hashOf(after)];
      insertStep.run(id, step.path, from, digest, storedTraits({ before, after }), ...entries);
    }
    return id;
  });
  try {
    return store.immediate();
  } catch (error) {
    // On a full disk, the contents that did fit would keep it full.
    if (isUnwritable(error)) deleteStrayContents();
    throw error;
  }
}

/** By the position of a step, the identity of the file that it wrote. It is empty where a step leaves no file of ours. */
export type Witnesses = Map<number, string>;

export function addWitness(id: number, position: number, identity: string): void {
  const insert = 'INSERT OR REPLACE INTO witnesses (change_id, position, identity) VALUES (?, ?, ?)';
  sql(changesDatabase(), insert).run(id, position, identity);
}

export function witnessesOf(id: number): Witnesses {
  const query = 'SELECT position, identity FROM witnesses WHERE change_id = ?';
  return new Map(sql<[number, string]>(changesDatabase(), query).raw().all(id));
}

function markFinished(id: number, undoes: ChangeOrigin['undoes']): void {
  const database = changesDatabase();
  const update = 'UPDATE changes SET finished = 1, undoes = ? WHERE id = ? RETURNING root';
  const root = sql<string>(database, update).pluck().get(undoes, id);
  sql(database, 'DELETE FROM witnesses WHERE change_id = ?').run(id);
  if (undoes) {
    sql(database, 'UPDATE changes SET undone_by = ? WHERE id = ?').run(id, undoes);
    // Undoing an undo brings the first change back.
    sql(database, 'UPDATE changes SET undone_by = NULL WHERE undone_by = ?').run(undoes);
  }
  dropExpiredChanges();
  dropEditsOverBudget(root);
}

export function finishChange(id: number, undoes: ChangeOrigin['undoes']): void {
  changesDatabase().transaction(markFinished).immediate(id, undoes);
  deleteUnusedContents();
}

/** Finishes a change as one that has only the steps at `positions`. */
export function finishPartOf(id: number, positions: number[]): void {
  const database = changesDatabase();
  const finish = database.transaction(() => {
    const rows = sql<number>(database, 'SELECT rowid FROM steps WHERE change_id = ? ORDER BY rowid').pluck().all(id);
    const kept = new Set(positions.map((position) => rows[position]));
    for (const row of rows) if (!kept.has(row)) sql(database, 'DELETE FROM steps WHERE rowid = ?').run(row);
    markFinished(id, undefined);
  });
  finish.immediate();
  deleteUnusedContents();
}

export function forgetChange(id: number): void {
  sql(changesDatabase(), 'DELETE FROM changes WHERE id = ?').run(id);
  deleteUnusedContents();
}

const CHANGES = 'SELECT id, at, root, client, tool, summary, undoes, undone_by AS undoneBy FROM changes';

/** Newest first. */
export function unfinishedChanges(root: string): Change[] {
  const query = `${CHANGES} INDEXED BY unfinished_changes WHERE NOT finished AND root = ? ORDER BY id DESC`;
  return sql<Change>(changesDatabase(), query).all(root);
}

/** Throws if the change is unknown, or belongs to a workspace other than `root`. */
export function requireChange(id: number, root?: string): Change {
  const query = `${CHANGES} WHERE id = ? AND finished AND root = coalesce(?, root)`;
  const change = sql<Change>(changesDatabase(), query).get(id, root);
  if (change) return change;
  throw new DeckhandError(
    'change_not_found',
    `There is no change ${id} in this workspace, or it is no longer kept.`,
    'Use the change_id that the edit returned. An old change can only be taken back by editing.',
  );
}

/** A change that is no longer kept can no longer be undone. */
export function isUndone(id: number): boolean {
  return sql(changesDatabase(), 'SELECT 1 FROM changes WHERE id = ? AND undone_by IS NOT NULL').get(id) !== undefined;
}

/** The newest change that is in force and is not an undo. */
export function latestChange(root: string, { caller, path }: { caller?: string; path?: string }): Change | undefined {
  return sql<Change>(
    changesDatabase(),
    `${CHANGES} NOT INDEXED WHERE root = @root AND finished AND undoes IS NULL AND undone_by IS NULL
       AND (@caller IS NULL OR caller = @caller)
       AND (@path IS NULL OR EXISTS (SELECT 1 FROM steps WHERE change_id = id AND @path IN (path, moved_from)))
     ORDER BY id DESC LIMIT 1`,
  ).get({ root, caller, path });
}

function bytesOf(row: StepRow, side: Side): Buffer {
  const hash = row[`${side}_hash`];
  const bytes = hash ? readContent(hash) : (row[`${side}_bytes`] ?? Buffer.alloc(0));
  if (bytes) return bytes;
  throw new DeckhandError(
    'change_not_found',
    `The copy of ${row.path} that was kept for this change is missing from the data folder, or damaged.`,
    'The change can only be taken back by editing.',
  );
}

function entryOf(row: StepRow, side: Side): Entry | undefined {
  const kind = row[`${side}_kind`];
  const traits = row.traits ? JSON.parse(row.traits) : undefined;
  return kind ? { kind, bytes: bytesOf(row, side), mode: row[`${side}_mode`] ?? undefined, traits } : undefined;
}

export function stepsOf(id: number): Step[] {
  return sql<StepRow>(changesDatabase(), 'SELECT * FROM steps WHERE change_id = ? ORDER BY rowid')
    .all(id)
    .map((row) =>
      row.moved_from === null
        ? { path: row.path, before: entryOf(row, 'before'), after: entryOf(row, 'after') }
        : { path: row.path, from: row.moved_from, digest: row.digest ?? undefined },
    );
}
