import * as z from 'zod';
import { DeckhandError, type ErrorInfo } from '@shared/errors';
import { isInFlight } from '@shared/jobs';
import { defineTool } from '../../host/tool';
import { POLL_AGAIN } from './targets';

/** Clients know a failed step by these words. The job keeps the fault itself, which is what people need to see. */
function asReported({ step, ...cause }: ErrorInfo): ErrorInfo {
  if (typeof step !== 'string') return cause;
  return {
    code: step === 'generate' ? 'REGENERATION_GENERATE_FAILED' : 'REGENERATION_REINDEX_FAILED',
    message: `Regeneration subcommand failed: ${step}`,
    action: `Resolve the ${step} failure and retry regenerate_docs.`,
    cause,
  };
}

export const regenerateDocsStatus = defineTool({
  name: 'regenerate_docs_status',
  description: 'Get the state and progress of a regenerate_docs job.',
  input: z.object({ jobId: z.string().min(1).max(100), log: z.boolean().optional() }),
  effect: 'read',
  invalidInputCode: 'REGENERATION_INVALID_INPUT',
  async run({ jobId, log: withLog }, context) {
    const { root } = await context.workspace();
    const { jobLog, requireJob } = await import('../../host/jobs/job-store');
    const job = requireJob(root, jobId);
    const log = withLog ? jobLog(jobId) : undefined;
    const { state, target, createdAt, updatedAt, startedAt, terminalAt } = job;
    if (job.error) throw DeckhandError.from({ ...asReported(job.error), jobId, state, log });
    return {
      jobId,
      state,
      target: { key: target, requested: target, canonical: target },
      lifecycle: { stage: state, progressPercent: job.percent, summary: job.summary },
      createdAt,
      updatedAt,
      startedAt: startedAt ?? undefined,
      terminalAt: terminalAt ?? undefined,
      log,
      next: isInFlight(job) ? POLL_AGAIN : { tool: 'regenerate_docs', message: 'Call it again after further changes.' },
    };
  },
});
