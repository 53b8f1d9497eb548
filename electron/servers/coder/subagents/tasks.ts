import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { DeckhandError } from '@shared/errors';
import { isInFlight, type Job } from '@shared/jobs';
import { maskSecrets } from '@shared/mask-secrets';
import type { LanguageModel } from '@/models/language/types';
import { oneLine } from '@/platform/text/strings';
import { findJob } from '../../host/jobs/job-store';
import { type JobContext, startJob } from '../../host/jobs/start-job';
import type { Caller } from '../../host/tool';
import { verifyClaims } from './claims';
import { runLoop } from './loop';
import { ROLES } from './roles';
import { addTask, saveResult, type TaskDetails, updateTask } from './task-store';
import { openToolbox } from './toolbox';

export const COOPERATIVE = 'cooperative';
const MAX_RUNNING = 8;

export interface Assignment extends Caller, Pick<TaskDetails, 'role' | 'policy'> {
  root: string;
  brief: string;
}

const started = new Set<string>();

/** By their records: a task's own work notices only a moment later that it was completed or cancelled. */
const countRunning = (): number => [...started].map(findJob).filter((job) => job && isInFlight(job)).length;

const excerpt = (text: string): string => oneLine(maskSecrets(text).text).slice(0, 200);

/** Keeps the report whatever its check finds, and returns the job's summary. */
export function acceptReport({ id, root }: Job, policy: TaskDetails['policy'], report: string): string {
  if (!saveResult(id, report))
    throw new DeckhandError('task_ended', 'The task already has a result.', 'Read it with action result.');
  const verification = policy && verifyClaims(root, report);
  if (verification) updateTask(id, { verification });
  if (policy !== 'strict' || !verification?.unsupported.length) return excerpt(report);
  throw new DeckhandError(
    'verification_failed',
    `The report cites what does not exist: ${verification.unsupported.slice(0, 10).join(', ')}.`,
    'Do not rely on it. Check those places yourself, or run the task again.',
  );
}

/** Runs `work` as a job that also ends with its client's connection, or at the role's time limit. */
function startTask(
  assignment: Assignment,
  backend: string,
  work: (job: Job, context: JobContext, signal: AbortSignal) => Promise<string>,
): Job {
  const { root, session, role, policy, brief } = assignment;
  if (countRunning() >= MAX_RUNNING) {
    throw new DeckhandError(
      'too_many_subagents',
      `${MAX_RUNNING} subagents are already at work.`,
      'Wait for one, or complete or cancel it.',
    );
  }
  // Jobs with one target are joined, and no two tasks are the same job.
  const target = `subagent:${role}:${randomBytes(4).toString('hex')}`;
  const { minutes } = ROLES[role].budget;
  const { job } = startJob({ root, target, requestedBy: session.client.name() }, async (context, cancelled) => {
    const own = new AbortController();
    const timer = setTimeout(
      () =>
        own.abort(
          new DeckhandError(
            'task_expired',
            `The task took more than ${minutes} minutes.`,
            'Split it into smaller ones.',
          ),
        ),
      minutes * 60_000,
    );
    const signal = AbortSignal.any([cancelled, session.closed, own.signal]);
    try {
      context.log(`Task for ${backend}: ${brief}`);
      context.progress({ percent: 0, summary: excerpt(brief) });
      await nextTurn();
      signal.throwIfAborted();
      return await work(job, context, signal);
    } catch (error) {
      throw session.closed.aborted
        ? new DeckhandError('JOB_INTERRUPTED', 'The client that started the task has gone.', 'Run it again.')
        : error;
    } finally {
      started.delete(job.id);
      clearTimeout(timer);
      own.abort();
    }
  });
  started.add(job.id);
  addTask(job, { role, backend, policy });
  return job;
}

export function startWithModel(assignment: Assignment, model: LanguageModel): Job {
  const { root, policy } = assignment;
  const role = ROLES[assignment.role];
  const brief = maskSecrets(assignment.brief).text;
  return startTask(assignment, model.label, async (job, { progress, log }, signal) => {
    const toolbox = await openToolbox(assignment, root, assignment.role, role, signal);
    const report = await runLoop(brief, {
      model,
      role,
      toolbox,
      signal,
      onStep(work, step) {
        updateTask(job.id, work);
        log(step);
        progress({ percent: (100 * work.tool_calls) / role.budget.tool_calls, summary: excerpt(brief) });
      },
    });
    return acceptReport(job, policy, report);
  });
}

/** The caller does the work, so the job only waits for `complete` to end it. */
export function startCooperative(assignment: Assignment): Job {
  return startTask(assignment, COOPERATIVE, async (_job, _context, signal) => {
    await once(signal, 'abort');
    throw signal.reason;
  });
}
