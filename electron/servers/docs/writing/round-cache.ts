import { sharedDatabase, sql } from '@/platform/storage/sqlite';
import type { Statement } from './claims';

const RETENTION_MS = 90 * 24 * 60 * 60_000;

const database = sharedDatabase('rounds.db', {
  migrations: [
    'CREATE TABLE rounds (input_hash TEXT PRIMARY KEY, used_at INTEGER NOT NULL, statements TEXT NOT NULL)',
    // Rounds quote source, so they are deleted with their workspace.
    'ALTER TABLE rounds ADD root TEXT',
  ],
});

export function cachedRound(root: string, inputHash: string): Statement[] | undefined {
  const use = sql<string>(
    database(),
    'UPDATE rounds SET used_at = ?, root = ? WHERE input_hash = ? RETURNING statements',
  );
  const statements = use.pluck().get(Date.now(), root, inputHash);
  return statements === undefined ? undefined : JSON.parse(statements);
}

export function cacheRound(root: string, inputHash: string, statements: Statement[]): void {
  sql(database(), 'DELETE FROM rounds WHERE used_at < ?').run(Date.now() - RETENTION_MS);
  sql(database(), 'INSERT OR REPLACE INTO rounds (input_hash, used_at, statements, root) VALUES (?, ?, ?, ?)').run(
    inputHash,
    Date.now(),
    JSON.stringify(statements),
    root,
  );
}
