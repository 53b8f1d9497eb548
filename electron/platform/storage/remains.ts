import { messageOf } from '@shared/errors';
import type { Database } from './sqlite';

/** A deleted row lives on in free pages and in the write-ahead log until both are written anew. */
export function overwriteRemains(database: Database): string[] {
  try {
    database.exec('VACUUM');
  } catch (error) {
    // It needs room for two copies. The rows are gone by now, so the rest of the erasing must go on.
    return [`Traces stay in ${database.name} until the next erase, as it could not be rewritten: ${messageOf(error)}`];
  }
  return database.pragma('wal_checkpoint(TRUNCATE)', { simple: true }) === 0
    ? []
    : [`A copy stays in ${database.name}-wal until every program that has the database open is closed.`];
}
