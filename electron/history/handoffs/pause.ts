import { existsSync } from 'node:fs';
import { dataPath } from '@/platform/files/paths';
import { sql } from '@/platform/storage/sqlite';
import { memoryDatabase } from './database';

export function isAnyProjectPaused(): boolean {
  return (
    existsSync(dataPath('memory.db')) &&
    sql(memoryDatabase(), 'SELECT 1 FROM projects WHERE paused').get() !== undefined
  );
}

/** Goes by what memory has already seen of the repository with this stamp, or of the plain folder. It starts no git. */
export function isPaused(root: string, repository: string | null): boolean {
  if (!existsSync(dataPath('memory.db'))) return false;
  const query = `SELECT 1 FROM projects WHERE paused
    AND (key = 'path:' || ? OR id IN (SELECT project_id FROM repositories WHERE stamp = ?))`;
  return sql(memoryDatabase(), query).get(root, repository) !== undefined;
}
