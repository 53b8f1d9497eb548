import { DeckhandError, type ErrorInfo } from '@shared/errors';
import type { Job, JobLogLine } from '@shared/jobs';
import { maskSecrets } from '@shared/mask-secrets';
import { sharedDatabase } from '@/platform/storage/sqlite';
import { createJobStore, JOB_TABLES, type JobEnding, type JobRequest } from './create-job-store';

const MAX_LINE_LENGTH = 2000;

type JobOutcome = { summary: string } | { error: ErrorInfo };

const logLine = (text: string): string => maskSecrets(text).text.slice(0, MAX_LINE_LENGTH);

function endingOf(outcome: JobOutcome): JobEnding {
  const summary = 'error' in outcome ? outcome.error.message : outcome.summary;
  return { ...outcome, summary, line: logLine(summary) };
}

export const jobsDatabase = sharedDatabase('jobs.db', { migrations: [JOB_TABLES] });

/** The jobs that the user sees: indexing, documents and subagents' tasks. */
const jobs = createJobStore({
  database: jobsDatabase,
  lockPrefix: 'job',
  retentionMs: 30 * 24 * 60 * 60_000,
  maxLines: 1000,
  runsOnce: false,
  interrupted: () =>
    endingOf({
      error: {
        code: 'JOB_INTERRUPTED',
        message: 'The process that ran this job ended before the job did.',
        action: 'Start the job again. Earlier results are intact.',
      },
    }),
});

export const { reportProgress, release: releaseJob } = jobs;

export function findJob(id: string): Job | undefined {
  return jobs.select('id = ?', id)[0];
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
  return jobs.select('root = ? ORDER BY created_at DESC LIMIT ?', root, limit);
}

export function claimJob(request: JobRequest): { job: Job; joined: boolean } {
  return jobs.claim(request, 'Waiting to start.');
}

export function finishJob(id: string, outcome: JobOutcome): void {
  jobs.finish(id, endingOf(outcome));
}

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
  jobs.append(id, logLine(text));
}

export function jobLog(id: string): JobLogLine[] {
  return jobs.linesAfter(id, 0).map(({ at, text }) => ({ at, text }));
}
