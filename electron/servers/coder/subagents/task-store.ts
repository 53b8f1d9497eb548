import { DeckhandError } from '@shared/errors';
import type { Job } from '@shared/jobs';
import { maskSecrets } from '@shared/mask-secrets';
import { sharedDatabase, sql } from '@/platform/storage/sqlite';
import { findJob } from '../../host/jobs/job-store';
import type { Verification } from './claims';
import type { Work } from './loop';
import type { RoleName } from './roles';

const RETENTION_MS = 30 * 24 * 60 * 60_000;

/** What a subagent adds to its job, which holds its state, its log and its cancellation. */
export interface TaskDetails extends Partial<Work> {
  role: RoleName;
  /** A model's label, or `cooperative`. */
  backend: string;
  policy?: 'report' | 'strict' | undefined;
  verification?: Verification;
}

export interface Task {
  job: Job;
  details: TaskDetails;
  result: string | null;
}

const database = sharedDatabase('subagents.db', {
  migrations: [
    'CREATE TABLE tasks (id TEXT PRIMARY KEY, root TEXT NOT NULL, at INTEGER NOT NULL, details TEXT NOT NULL, result TEXT)',
  ],
});

export function addTask({ id, root }: Job, details: TaskDetails): void {
  sql(database(), 'DELETE FROM tasks WHERE at < ?').run(Date.now() - RETENTION_MS);
  sql(database(), 'INSERT INTO tasks (id, root, at, details) VALUES (?, ?, ?, ?)').run(
    id,
    root,
    Date.now(),
    JSON.stringify(details),
  );
}

export function updateTask(id: string, details: Partial<TaskDetails>): void {
  sql(database(), 'UPDATE tasks SET details = json_patch(details, ?) WHERE id = ?').run(JSON.stringify(details), id);
}

/** False if the task already has one. */
export function saveResult(id: string, result: string): boolean {
  return (
    sql(database(), 'UPDATE tasks SET result = ? WHERE id = ? AND result IS NULL').run(maskSecrets(result).text, id)
      .changes > 0
  );
}

function findTask(root: string, id: string): Task | undefined {
  // The job first: once it has ended, the row is final.
  const job = findJob(id);
  const row = sql<{ details: string; result: string | null }>(
    database(),
    'SELECT details, result FROM tasks WHERE id = ? AND root = ?',
  ).get(id, root);
  return job && row && { job, details: JSON.parse(row.details), result: row.result };
}

export function requireTask(root: string, id: string): Task {
  const task = findTask(root, id);
  if (task) return task;
  throw new DeckhandError(
    'task_not_found',
    `This workspace has no subagent task ${id}.`,
    'Call action status with no task_id to list the recent ones.',
  );
}

export function recentTasks(root: string, limit: number): Task[] {
  const ids = sql<string>(database(), 'SELECT id FROM tasks WHERE root = ? ORDER BY at DESC LIMIT ?')
    .pluck()
    .all(root, limit);
  return ids.flatMap((id) => findTask(root, id) ?? []);
}
