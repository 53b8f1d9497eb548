import { randomUUID } from 'node:crypto';
import type { ErrorInfo } from '@shared/errors';
import { isInFlight, type Job, type JobLogLine, type JobProgress } from '@shared/jobs';
import { type Release, tryLockOnce } from '@/platform/storage/process-lock';
import { type Database, sql } from '@/platform/storage/sqlite';

const IN_FLIGHT = "state IN ('queued', 'running')";

/** The tables that a store works on. Released migrations hold this text, so it never changes. */
export const JOB_TABLES = `CREATE TABLE jobs (
       id TEXT PRIMARY KEY, root TEXT NOT NULL, target TEXT NOT NULL, state TEXT NOT NULL,
       requested_by TEXT NOT NULL, percent INTEGER NOT NULL, summary TEXT NOT NULL, error TEXT,
       created_at TEXT NOT NULL, updated_at TEXT NOT NULL, started_at TEXT, terminal_at TEXT
     );
     CREATE INDEX jobs_by_root ON jobs (root, created_at);
     CREATE TABLE job_logs (
       job_id TEXT NOT NULL REFERENCES jobs ON DELETE CASCADE, number INTEGER NOT NULL, at TEXT NOT NULL,
       text TEXT NOT NULL, PRIMARY KEY (job_id, number)
     ) WITHOUT ROWID;`;

export interface JobEnding {
  /** The last line of the log. */
  line: string;
  /** Set if the job failed. */
  error?: ErrorInfo | undefined;
  /** Without one, the job keeps the summary that it has. */
  summary?: string;
}

/** What sets one kind of job apart. */
export interface JobKind {
  database(): Database;
  lockPrefix: string;
  retentionMs: number;
  /** Older lines are dropped. */
  maxLines: number;
  /** Whether a request joins a job that has ended, instead of starting another. */
  runsOnce: boolean;
  /** For a job whose process has died. */
  interrupted(): JobEnding;
}

export type JobRequest = Pick<Job, 'root' | 'target' | 'requestedBy'>;
export type NumberedLine = JobLogLine & { number: number };

const now = (): string => new Date().toISOString();

/** Work that one process owns and any process can follow or end, with a log of numbered lines. */
export function createJobStore({ database, lockPrefix, retentionMs, maxLines, runsOnce, interrupted }: JobKind) {
  /** The process that owns a job holds its lock, so a free lock means that the owner has died. */
  const ownedLocks = new Map<string, Release>();
  const takeLock = (id: string): Release | undefined => tryLockOnce(`${lockPrefix}-${id}`);
  const writing = <Result>(work: () => Result): Result => database().transaction(work).immediate();

  function selectRows(condition: string, ...values: unknown[]): Job[] {
    const rows = sql<Omit<Job, 'error'> & { error: string | null }>(
      database(),
      `SELECT id, root, target, state, requested_by AS requestedBy, percent, summary, error, created_at AS createdAt,
              updated_at AS updatedAt, started_at AS startedAt, terminal_at AS terminalAt
       FROM jobs WHERE ${condition}`,
    ).all(...values);
    return rows.map((row) => ({ ...row, error: row.error ? JSON.parse(row.error) : null }));
  }

  function failIfAbandoned(job: Job): Job {
    const release = isInFlight(job) && takeLock(job.id);
    if (!release) return job;
    try {
      finish(job.id, interrupted());
    } finally {
      release();
    }
    return selectRows('id = ?', job.id)[0] ?? job;
  }

  const select = (condition: string, ...values: unknown[]): Job[] =>
    selectRows(condition, ...values).map(failIfAbandoned);

  /** Joins the same job if any process has it. Otherwise queues one, which the caller must finish and release. */
  function claim({ root, target, requestedBy }: JobRequest, summary: string): { job: Job; joined: boolean } {
    return writing(() => {
      const expiry = new Date(Date.now() - retentionMs).toISOString();
      sql(database(), 'DELETE FROM jobs WHERE updated_at < ?').run(expiry);
      const candidates = select(`root = ? AND target = ? AND ${runsOnce ? 'TRUE' : IN_FLIGHT}`, root, target);
      const same = candidates.find((job) => runsOnce || isInFlight(job));
      if (same) return { job: same, joined: true };

      const id = randomUUID();
      sql(
        database(),
        `INSERT INTO jobs (id, root, target, state, requested_by, percent, summary, created_at, updated_at)
         VALUES (@id, @root, @target, 'queued', @requestedBy, 0, @summary, @now, @now)`,
      ).run({ id, root, target, requestedBy, summary, now: now() });
      ownedLocks.set(id, takeLock(id) as Release);
      return { job: selectRows('id = ?', id)[0] as Job, joined: false };
    });
  }

  function release(id: string): void {
    ownedLocks.get(id)?.();
    ownedLocks.delete(id);
  }

  function reportProgress(id: string, { percent, summary }: JobProgress): void {
    sql(
      database(),
      `UPDATE jobs SET state = 'running', percent = max(percent, @percent), summary = @summary, updated_at = @now,
         started_at = coalesce(started_at, @now) WHERE id = @id AND ${IN_FLIGHT}`,
    ).run({ id, percent: Math.min(99, Math.round(percent)), summary, now: now() });
  }

  /** Does nothing once the job has ended, so that its ending stays the last line. */
  function append(id: string, text: string): void {
    const added = sql<{ number: number }>(
      database(),
      `INSERT INTO job_logs (job_id, number, at, text)
       SELECT id, (SELECT coalesce(max(number), 0) + 1 FROM job_logs WHERE job_id = @id), @now, @text
       FROM jobs WHERE id = @id AND ${IN_FLIGHT} RETURNING number`,
    ).all({ id, now: now(), text })[0];
    if (!added || added.number <= maxLines) return;
    sql(database(), 'DELETE FROM job_logs WHERE job_id = ? AND number <= ?').run(id, added.number - maxLines);
  }

  /** Works from any process, and only the first ending counts. The owner sees that the job has ended, and stops. */
  function finish(id: string, { line, error, summary }: JobEnding): void {
    writing(() => {
      append(id, line);
      sql(
        database(),
        `UPDATE jobs SET state = iif(@error IS NULL, 'completed', 'failed'), percent = iif(@error IS NULL, 100, percent),
           summary = coalesce(@summary, summary), error = @error, updated_at = @now, terminal_at = @now
         WHERE id = @id AND ${IN_FLIGHT}`,
      ).run({ id, summary: summary ?? null, error: error ? JSON.stringify(error) : null, now: now() });
    });
  }

  const linesAfter = (id: string, number: number): NumberedLine[] =>
    sql<NumberedLine>(
      database(),
      'SELECT number, at, text FROM job_logs WHERE job_id = ? AND number > ? ORDER BY number',
    ).all(id, number);

  const lastLine = (id: string): NumberedLine | undefined =>
    sql<NumberedLine>(
      database(),
      'SELECT number, at, text FROM job_logs WHERE job_id = ? ORDER BY number DESC LIMIT 1',
    ).get(id);

  return { select, claim, release, reportProgress, append, finish, linesAfter, lastLine };
}
