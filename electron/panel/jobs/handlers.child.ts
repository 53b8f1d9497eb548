import type { Handlers } from '@shared/contract/channel';
import type { jobChannels } from '@shared/contract/jobs';
import { isInFlight, type Job } from '@shared/jobs';
import { requireWorkspace } from '@/platform/config/workspaces';
import { sql } from '@/platform/storage/sqlite';
import { resolveTarget } from '@/servers/docs/tools/targets';
import { inProgram } from '@/servers/host/jobs/job-process';
import { cancelJob, findJob, jobLog, jobsDatabase, requireJob } from '@/servers/host/jobs/job-store';
import { startJob } from '@/servers/host/jobs/start-job';

const PANEL = 'panel';

function jobsWhere(clause: string, ...values: unknown[]): Job[] {
  const ids = sql<string>(jobsDatabase(), `SELECT id FROM jobs WHERE ${clause}`).pluck();
  return ids.all(...values).flatMap((id) => findJob(id) ?? []);
}

/** The newest job that works on the index. A subagent's task is a job too, but says nothing about it. */
export function latestIndexingJob(root: string): Job | undefined {
  return jobsWhere("root = ? AND target NOT LIKE 'subagent:%' ORDER BY created_at DESC LIMIT 1", root)[0];
}

/** Reading a job whose process has died records it as failed. */
export function jobsInFlight(): Job[] {
  return jobsWhere("state IN ('queued', 'running') ORDER BY created_at DESC").filter(isInFlight);
}

export const jobHandlers: Handlers<typeof jobChannels> = {
  'jobs.page': ({ root, offset, limit }) => ({
    total: sql<number>(jobsDatabase(), 'SELECT count(*) FROM jobs WHERE root = ?').pluck().get(root) ?? 0,
    rows: jobsWhere('root = ? ORDER BY created_at DESC LIMIT ? OFFSET ?', root, limit, offset),
  }),
  'jobs.running': ({ root }) => jobsInFlight().filter((job) => job.root === root),
  'jobs.get': ({ root, id }) => ({ job: requireJob(root, id), log: jobLog(id) }),
  // The user's own job, so neither the access level nor a tool's switch applies.
  'jobs.start'({ root, target }) {
    const request = { root: requireWorkspace(root).root, target: resolveTarget(target), requestedBy: PANEL };
    return startJob(request, inProgram('docs-job')).job;
  },
  'jobs.cancel': ({ id }) => cancelJob(id, `the ${PANEL}`),
};
