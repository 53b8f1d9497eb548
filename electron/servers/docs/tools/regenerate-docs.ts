import * as z from 'zod';
import { defineTool } from '../../host/tool';
import { POLL_AGAIN, resolveTarget } from './targets';

export const regenerateDocs = defineTool({
  name: 'regenerate_docs',
  description: 'Start a job that updates the project docs and search index. Poll it with regenerate_docs_status.',
  input: z.object({
    target: z.string().max(100).default('full-project').describe('full-project, docs or search-index'),
    cancel: z.string().min(1).max(100).optional().describe('A jobId to cancel instead'),
  }),
  effect: 'edit',
  intent: ({ target, cancel }) => ({ effect: cancel || resolveTarget(target) === 'search-index' ? 'record' : 'edit' }),
  invalidInputCode: 'REGENERATION_INVALID_INPUT',
  async run({ target: requested, cancel }, context) {
    const { root } = await context.workspace();
    const requestedBy = context.session.client.name();
    if (cancel) {
      const { cancelJob, requireJob } = await import('../../host/jobs/job-store');
      cancelJob(requireJob(root, cancel).id, requestedBy);
      const { state, error } = requireJob(root, cancel);
      return { jobId: cancel, state, cancelled: error?.code === 'JOB_CANCELLED' };
    }
    const target = resolveTarget(requested);
    const { startJob } = await import('../../host/jobs/start-job');
    const { inProgram } = await import('../../host/jobs/job-process');
    const { job, joined } = startJob({ root, target, requestedBy }, inProgram('docs-job'));
    return {
      jobId: job.id,
      state: job.state,
      target: { key: target, requested, canonical: target },
      createdAt: job.createdAt,
      dedupe: { joined, key: target, reason: joined ? 'in_flight_target' : 'none' },
      next: POLL_AGAIN,
    };
  },
});
