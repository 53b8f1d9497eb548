import { DeckhandError } from '@shared/errors';
import { sql } from '@/platform/storage/sqlite';
import { changesDatabase } from './database';
import { type ChangeOrigin, isMove, sizeOf, type Step } from './step';

const MIB = 1024 * 1024;
const RETAINED_MS = 30 * 24 * 60 * 60 * 1000;
/** For each workspace. Edits make room for newer ones. */
const EDIT_BUDGET = 256 * MIB;
/** For each workspace. What was deleted may be nowhere else, so it lasts its time whatever follows. */
const DELETION_BUDGET = 2048 * MIB;
/** What a step's rows are charged besides its contents. */
const STEP_BYTES = 1024;

const oldestKept = (): string => new Date(Date.now() - RETAINED_MS).toISOString();

/** In full, even for contents that are stored already: the other change that has them may go first. */
export const chargeFor = (steps: Step[]): number => steps.reduce((sum, step) => sum + sizeOf(step) + STEP_BYTES, 0);

function hasRoomToLast(root: string, bytes: number): boolean {
  const query = 'SELECT total(bytes) FROM changes WHERE root = ? AND lasting = 1 AND at >= ?';
  return (sql<number>(changesDatabase(), query).pluck().get(root, oldestKept()) ?? 0) + bytes <= DELETION_BUDGET;
}

/** Whether the change is to be kept for its whole time. A deletion that cannot be is refused. */
export function isLasting({ root, tool, undoes }: ChangeOrigin, steps: Step[], bytes: number): boolean {
  const writes = steps.flatMap((step) => (!isMove(step) && step.before?.kind === 'file' ? step : []));
  const deletes = writes.some(({ after }) => !after);
  const replacesWhole = tool === 'create_file' || tool === 'rewind_session';
  if (!deletes && !(replacesWhole && writes.length > 0)) return false;
  if (hasRoomToLast(root, bytes)) return true;
  // What an undo removes is held by the change that it takes back.
  if (!deletes || undoes) return false;
  throw new DeckhandError(
    'undo_space_full',
    `${DELETION_BUDGET / MIB} MiB of deleted files are already kept for this workspace, so this could not be undone. Nothing was changed.`,
    'To delete it for good, use a command through terminal_exec.',
  );
}

export function dropExpiredChanges(): void {
  sql(changesDatabase(), 'DELETE FROM changes WHERE finished AND at < ?').run(oldestKept());
}

export function dropEditsOverBudget(root: string | undefined): void {
  sql(
    changesDatabase(),
    `DELETE FROM changes WHERE finished AND root = @root AND lasting = 0
       AND total_bytes <= (SELECT max(total_bytes) FROM changes WHERE root = @root AND lasting = 0) - ${EDIT_BUDGET}`,
  ).run({ root });
}

export function rootsWithChanges(): string[] {
  return sql<string>(changesDatabase(), 'SELECT DISTINCT root FROM changes').pluck().all();
}

/** Leaves all of `roots` together the budgets of one workspace. Nobody will recover their unfinished changes. */
export function shareChangeBudgets(roots: string[]): void {
  sql(
    changesDatabase(),
    `DELETE FROM changes WHERE id IN (
       SELECT id FROM (
         SELECT id, at, lasting, sum(bytes) OVER (PARTITION BY lasting ORDER BY id DESC) AS with_newer
         FROM changes WHERE root IN (SELECT value FROM json_each(?)))
       WHERE at < ? OR with_newer > iif(lasting, ${DELETION_BUDGET}, ${EDIT_BUDGET}))`,
  ).run(JSON.stringify(roots), oldestKept());
}
