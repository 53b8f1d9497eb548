import { sql } from '@/platform/storage/sqlite';
import { activityDatabase } from './database';

/** For each workspace. The calls that had none count as one more. */
const RETAINED_CALLS = 100_000;
/** Counting reads a whole index, so it is not done for each call. */
const COUNT_EVERY = 1000;

/** `whose` is a condition on `root`. */
function keepNewest(whose: string, value: string | null): void {
  sql(
    activityDatabase(),
    `DELETE FROM calls WHERE ${whose} AND marker IS NULL
       AND id <= (SELECT id FROM calls WHERE ${whose} ORDER BY id DESC LIMIT 1 OFFSET ${RETAINED_CALLS})`,
  ).run({ value });
}

export function rootsWithCalls(): (string | null)[] {
  return sql<string | null>(activityDatabase(), 'SELECT DISTINCT root FROM calls').pluck().all();
}

export function makeRoomAfter(newId: number): void {
  if (newId <= RETAINED_CALLS || newId % COUNT_EVERY !== 0) return;
  for (const root of rootsWithCalls()) keepNewest('root IS @value', root);
}

/** Leaves all of `roots` together as many calls as one workspace has. */
export function shareCallBudget(roots: string[]): void {
  keepNewest('root IN (SELECT value FROM json_each(@value))', JSON.stringify(roots));
}
