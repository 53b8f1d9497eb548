import { randomUUID } from 'node:crypto';
import { DeckhandError, type ErrorInfo } from '@shared/errors';
import { isInFlight, type Job, type JobLogLine, type JobProgress } from '@shared/jobs';
import { maskSecrets } from '@shared/mask-secrets';
import { type Release, tryLockOnce } from '@/platform/storage/process-lock';
import { sharedDatabase, sql } from '@/platform/storage/sqlite';

const RETENTION_MS = 30 * 24 * 60 * 60_000;
const MAX_LOG_LINES = 1000;
const MAX_LINE_LENGTH = 2000;
const IN_FLIGHT = "state IN ('queued', 'running')";

export const jobsDatabase = sharedDatabase('jobs.db', {
  migrations: [
    `CREATE TABLE jobs (
       id TEXT PRIMARY KEY, root TEXT NOT NULL, target TEXT NOT NULL, state TEXT NOT NULL,
       requested_by TEXT NOT NULL, percent INTEGER NOT NULL, summary TEXT NOT NULL, error TEXT,
       created_at TEXT NOT NULL, updated_at TEXT NOT NULL, started_at TEXT, terminal_at TEXT
     );
     CREATE INDEX jobs_by_root ON jobs (root, created_at);
     CREATE TABLE job_logs (
       job_id TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE, number INTEGER NOT NULL, at TEXT NOT NULL,
       text TEXT NOT NULL, PRIMARY KEY (job_id, number)
     ) WITHOUT ROWID;`,
  ],
});

const now = (): string => new Date().toISOString();
const lockName = (id: string): string => `job-${id}`;

/** The process that owns a job holds its lock, so a free lock means that the owner has died. */
const ownedLocks = new Map<string, Release>();

function selectJobs(condition: string, ...values: unknown[]): Job[] {
  const rows = sql<Omit<Job, 'error'> & { error: string | null }>(
    jobsDatabase(),
    `SELECT id, root, target, state, requested_by AS requestedBy, percent, summary, error, created_at AS createdAt,
            updated_at AS updatedAt, started_at AS startedAt, terminal_at AS terminalAt
     FROM jobs WHERE ${condition}`,
  ).all(...values);
  return rows.map((row) => ({ ...row, error: row.error ? JSON.parse(row.error) : null }));
}

function failIfAbandoned(job: Job): Job {
  const release = isInFlight(job) && tryLockOnce(lockName(job.id));
  if (!release) return job;
  ownedLocks.set(job.id, release);
  finishJob(job.id, {
    error: {
      code: 'JOB_INTERRUPTED',
      message: 'The process that ran this job ended before the job did.',
      action: 'Start the job again. Earlier results are intact.',
    },
  });
  releaseJob(job.id);
  return selectJobs('id = ?', job.id)[0] ?? job;
}

export function findJob(id: string): Job | undefined {
  return selectJobs('id = ?', id).map(failIfAbandoned)[0];
}

/** A job of another workspace counts as missing. */
export function requireJob(root: string, id: string): Job {
  const job = findJob(id);
  if (job?.root === root) return job;
  throw new DeckhandError(
    'JOB_NOT_FOUND',
    `No job has the ID ${id}.`,
    'Trigger a new run with regenerate_docs and poll the returned jobId.',
  );
}

export function recentJobs(root: string, limit: number): Job[] {
  return selectJobs('root = ? ORDER BY created_at DESC LIMIT ?', root, limit).map(failIfAbandoned);
}

export type JobRequest = Pick<Job, 'root' | 'target' | 'requestedBy'>;

/** Joins the same job if any process has it in flight. Otherwise queues one, which the caller must finish and release. */
export function claimJob({ root, target, requestedBy }: JobRequest): { job: Job; joined: boolean } {
  const database = jobsDatabase();
  const claim = database.transaction(() => {
    const same = selectJobs(`root = ? AND target = ? AND ${IN_FLIGHT}`, root, target);
    const inFlight = same.map(failIfAbandoned).find(isInFlight);
    if (inFlight) return { job: inFlight, joined: true };

    const id = randomUUID();
    ownedLocks.set(id, tryLockOnce(lockName(id)) as Release);
    sql(database, 'DELETE FROM jobs WHERE terminal_at < ?').run(new Date(Date.now() - RETENTION_MS).toISOString());
    sql(
      database,
      `INSERT INTO jobs (id, root, target, state, requested_by, percent, summary, created_at, updated_at)
       VALUES (@id, @root, @target, 'queued', @requestedBy, 0, 'Waiting to start.', @now, @now)`,
    ).run({ id, root, target, requestedBy, now: now() });
    return { job: selectJobs('id = ?', id)[0] as Job, joined: false };
  });
  return claim.immediate();
}

export function reportProgress(id: string, { percent, summary }: JobProgress): void {
  sql(
    jobsDatabase(),
    `UPDATE jobs SET state = 'running', percent = max(percent, @percent), summary = @summary, updated_at = @now,
       started_at = coalesce(started_at, @now) WHERE id = @id AND ${IN_FLIGHT}`,
  ).run({ id, percent: Math.min(99, Math.round(percent)), summary, now: now() });
}

export type JobOutcome = { summary: string } | { error: ErrorInfo };

/** Only the first outcome of a job counts. */
export function finishJob(id: string, outcome: JobOutcome): void {
  const result =
    'error' in outcome
      ? { state: 'failed', summary: outcome.error.message, error: JSON.stringify(outcome.error) }
      : { state: 'completed', summary: outcome.summary, error: null };
  const { changes } = sql(
    jobsDatabase(),
    `UPDATE jobs SET state = @state, percent = iif(@error IS NULL, 100, percent), summary = @summary,
       error = @error, updated_at = @now, terminal_at = @now WHERE id = @id AND ${IN_FLIGHT}`,
  ).run({ id, ...result, now: now() });
  if (changes) appendLog(id, result.summary);
}

export function releaseJob(id: string): void {
  ownedLocks.get(id)?.();
  ownedLocks.delete(id);
}

/** Works from any process: the job's owner sees that it has ended and stops the work. An ended job stays as it is. */
export function cancelJob(id: string, cancelledBy: string): void {
  finishJob(id, {
    error: {
      code: 'JOB_CANCELLED',
      message: `The job was cancelled by ${cancelledBy}.`,
      action: 'Start the job again if it is still needed. Earlier results are intact.',
    },
  });
}

export function appendLog(id: string, text: string): void {
  const database = jobsDatabase();
  const added = sql<{ number: number }>(
    database,
    `INSERT INTO job_logs SELECT @id, coalesce(max(number), 0) + 1, @now, @text FROM job_logs WHERE job_id = @id
     RETURNING number`,
  ).get({ id, now: now(), text: maskSecrets(text).text.slice(0, MAX_LINE_LENGTH) });
  sql(database, 'DELETE FROM job_logs WHERE job_id = ? AND number <= ?').run(id, (added?.number ?? 0) - MAX_LOG_LINES);
}

export function jobLog(id: string): JobLogLine[] {
  return sql<JobLogLine>(jobsDatabase(), 'SELECT at, text FROM job_logs WHERE job_id = ? ORDER BY number').all(id);
}
