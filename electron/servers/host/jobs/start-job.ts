import { describeError, messageOf } from '@shared/errors';
import { isInFlight, type Job, type JobProgress } from '@shared/jobs';
import type { JobRequest } from './create-job-store';
import { appendLog, claimJob, findJob, finishJob, releaseJob, reportProgress } from './job-store';

const CANCEL_CHECK_MS = 100;

export interface JobContext extends Pick<Job, 'root' | 'target'> {
  progress(progress: JobProgress): void;
  log(line: string): void;
}

/** Does a job and returns a one-line summary of the result. `cancelled` aborts when any process cancels it. */
export type JobWork = (context: JobContext, cancelled: AbortSignal) => Promise<string>;

async function runJob({ id, root, target }: Job, work: JobWork): Promise<void> {
  // A job record that cannot be written must not take the server down with it.
  function safely(access: () => void): void {
    try {
      access();
    } catch (error) {
      console.error(`Job ${id} could not be updated: ${messageOf(error)}`);
    }
  }
  const cancellation = new AbortController();
  function abortIfEnded(): void {
    const job = findJob(id);
    if (!job || !isInFlight(job)) cancellation.abort();
  }
  const watch = setInterval(() => safely(abortIfEnded), CANCEL_CHECK_MS);
  const context: JobContext = {
    root,
    target,
    progress: (progress) => safely(() => reportProgress(id, progress)),
    log: (line) => safely(() => appendLog(id, line)),
  };
  try {
    const summary = await work(context, cancellation.signal);
    safely(() => finishJob(id, { summary }));
  } catch (error) {
    safely(() => finishJob(id, { error: describeError(error) }));
  }
  clearInterval(watch);
  safely(() => releaseJob(id));
}

/** Starts `work` unless a process already runs the same job. Work that needs the CPU goes through `inProgram`. */
export function startJob(request: JobRequest, work: JobWork): { job: Job; joined: boolean } {
  const claimed = claimJob(request);
  if (!claimed.joined) void runJob(claimed.job, work);
  return claimed;
}
