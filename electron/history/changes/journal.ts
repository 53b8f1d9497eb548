import { DeckhandError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { sharedDatabase, sql } from '@/platform/storage/sqlite';
import { activityDatabase } from '../calls/activity';
import { type Entry, isMove, sizeOf, type Step, type Write } from './step';

const MIB = 1024 * 1024;
const RETAINED_MS = 30 * 24 * 60 * 60 * 1000;
/** For each workspace. Edits make room for newer ones. */
const EDIT_BUDGET = 256 * MIB;
/** For each workspace. What was deleted may be nowhere else, so it lasts its time whatever follows. */
const DELETION_BUDGET = 2048 * MIB;
/** What a row is charged besides its content. */
const ROW_BYTES = 512;

/**
 * `total_bytes` is the running total of a workspace's lasting changes, or of its others, which lets pruning find its cut
 * in an index. A `witness` says which file a step has begun to write, for as long as its change is unfinished.
 */
export const changesDatabase = sharedDatabase('changes.db', {
  migrations: [
    `CREATE TABLE changes (
       id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL, root TEXT NOT NULL, client TEXT NOT NULL,
       tool TEXT NOT NULL, summary TEXT, undoes INTEGER, undone_by INTEGER, finished INTEGER NOT NULL,
       total_bytes INTEGER NOT NULL
     );
     CREATE INDEX unfinished_changes ON changes (root) WHERE NOT finished;
     CREATE INDEX changes_by_age ON changes (at);
     CREATE INDEX changes_by_bytes ON changes (total_bytes);
     CREATE TABLE steps (
       change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, path TEXT NOT NULL, moved_from TEXT, digest TEXT,
       before_kind TEXT, before_mode INTEGER, after_kind TEXT, after_mode INTEGER, before_bytes BLOB, after_bytes BLOB
     );
     CREATE INDEX steps_by_change ON steps (change_id)`,
    `ALTER TABLE changes ADD caller TEXT;
     ALTER TABLE changes ADD lasting INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE changes ADD bytes INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE steps ADD traits TEXT;
     UPDATE changes SET
       lasting = EXISTS (SELECT 1 FROM steps WHERE change_id = id AND before_kind = 'file' AND after_kind IS NULL),
       bytes = (SELECT total(ifnull(length(before_bytes), 0) + ifnull(length(after_bytes), 0)) FROM steps WHERE change_id = id);
     UPDATE changes SET total_bytes = running.total
       FROM (SELECT id, sum(bytes) OVER (PARTITION BY root, lasting ORDER BY id) AS total FROM changes) AS running
       WHERE running.id = changes.id;
     DROP INDEX changes_by_bytes;
     CREATE INDEX changes_by_bytes ON changes (root, lasting, total_bytes);
     CREATE TABLE witnesses (
       change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, position INTEGER NOT NULL, identity TEXT NOT NULL,
       PRIMARY KEY (change_id, position)
     ) WITHOUT ROWID`,
  ],
});

export interface ChangeOrigin {
  root: string;
  client: string;
  /** The connection that made it. */
  caller?: string;
  tool: string;
  summary?: string | null;
  /** The change that this one takes back. */
  undoes?: number | null;
}

export interface Change extends ChangeOrigin {
  id: number;
  at: string;
  undoneBy: number | null;
}

type Side = 'before' | 'after';
type StepRow = { path: string; moved_from: string | null; digest: string | null; traits: string | null } & {
  [Name in Side as `${Name}_kind`]: Entry['kind'] | null;
} & Record<`${Side}_mode`, number | null> &
  Record<`${Side}_bytes`, Buffer>;

const oldestKept = (): string => new Date(Date.now() - RETAINED_MS).toISOString();

/** A new journal counts on from here, or the Undo of an old call would name a new change. */
function lastRecordedId(): number {
  try {
    return sql<number | null>(activityDatabase(), 'SELECT max(change_id) FROM calls').pluck().get() ?? 0;
  } catch {
    // A record that cannot be read offers no Undo.
    return 0;
  }
}

function hasRoomToLast(root: string, bytes: number): boolean {
  const query = 'SELECT total(bytes) FROM changes WHERE root = ? AND lasting = 1 AND at >= ?';
  return (sql<number>(changesDatabase(), query).pluck().get(root, oldestKept()) ?? 0) + bytes <= DELETION_BUDGET;
}

/** Whether the change is to be kept for its whole time. A deletion that cannot be is refused. */
function isLasting({ root, tool, undoes }: ChangeOrigin, steps: Step[], bytes: number): boolean {
  const writes = steps.flatMap((step) => (!isMove(step) && step.before?.kind === 'file' ? step : []));
  const deletes = writes.some(({ after }) => !after);
  if (!deletes && !(tool === 'create_file' && writes.length > 0)) return false;
  if (hasRoomToLast(root, bytes)) return true;
  // What an undo removes is held by the change that it takes back.
  if (!deletes || undoes) return false;
  throw new DeckhandError(
    'undo_space_full',
    `${DELETION_BUDGET / MIB} MiB of deleted files are already kept for this workspace, so this could not be undone. Nothing was changed.`,
    'To delete it for good, use a command through terminal_exec.',
  );
}

/** Only an entry that may have to be made anew needs them. */
function storedTraits({ before, after }: Partial<Write>): string | undefined {
  return before && after ? undefined : JSON.stringify((before ?? after)?.traits);
}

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
       before_bytes, after_bytes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
  );
  const firstId = sql(database, 'SELECT 1 FROM sqlite_sequence').get() ? null : lastRecordedId() + 1;
  const bytes = steps.reduce((sum, step) => sum + sizeOf(step) + ROW_BYTES, ROW_BYTES);
  const store = database.transaction(() => {
    const { root, client, caller, tool, undoes } = origin;
    const [at, summary] = [new Date().toISOString(), origin.summary && maskSecrets(origin.summary).text];
    const lasting = Number(isLasting(origin, steps, bytes));
    const row = { id: firstId, at, root, client, caller, tool, summary, undoes, lasting, bytes };
    const id = Number(insertChange.run(row).lastInsertRowid);
    for (const step of steps) {
      const { from, digest } = isMove(step) ? step : {};
      const { before, after } = isMove(step) ? {} : step;
      const entries = [before?.kind, before?.mode, after?.kind, after?.mode, before?.bytes, after?.bytes];
      insertStep.run(id, step.path, from, digest, storedTraits({ before, after }), ...entries);
    }
    return id;
  });
  return store.immediate();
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

export function finishChange(id: number, undoes: ChangeOrigin['undoes']): void {
  const database = changesDatabase();
  const finish = database.transaction(() => {
    const update = 'UPDATE changes SET finished = 1, undoes = ? WHERE id = ? RETURNING root';
    const root = sql<string>(database, update).pluck().get(undoes, id);
    sql(database, 'DELETE FROM witnesses WHERE change_id = ?').run(id);
    if (undoes) {
      sql(database, 'UPDATE changes SET undone_by = ? WHERE id = ?').run(id, undoes);
      // Undoing an undo brings the first change back.
      sql(database, 'UPDATE changes SET undone_by = NULL WHERE undone_by = ?').run(undoes);
    }
    sql(
      database,
      `DELETE FROM changes WHERE finished AND id IN (
         SELECT id FROM changes WHERE at < @oldest UNION ALL
         SELECT id FROM changes WHERE root = @root AND lasting = 0
           AND total_bytes <= (SELECT max(total_bytes) FROM changes WHERE root = @root AND lasting = 0) - @budget)`,
    ).run({ root, oldest: oldestKept(), budget: EDIT_BUDGET });
  });
  finish.immediate();
}

/** Finishes a change as one that has only the steps at `positions`. */
export function finishPartOf(id: number, positions: number[]): void {
  const database = changesDatabase();
  const finish = database.transaction(() => {
    const rows = sql<number>(database, 'SELECT rowid FROM steps WHERE change_id = ? ORDER BY rowid').pluck().all(id);
    const kept = new Set(positions.map((position) => rows[position]));
    for (const row of rows) if (!kept.has(row)) sql(database, 'DELETE FROM steps WHERE rowid = ?').run(row);
    finishChange(id, undefined);
  });
  finish.immediate();
}

export function forgetChange(id: number): void {
  sql(changesDatabase(), 'DELETE FROM changes WHERE id = ?').run(id);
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

function entryOf(row: StepRow, side: Side): Entry | undefined {
  const kind = row[`${side}_kind`];
  const traits = row.traits ? JSON.parse(row.traits) : undefined;
  return kind ? { kind, bytes: row[`${side}_bytes`], mode: row[`${side}_mode`] ?? undefined, traits } : undefined;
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
