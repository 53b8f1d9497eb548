import type { Handlers } from '@shared/contract/channel';
import type { memoryChannels } from '@shared/contract/memory';
import { listProjects } from '@/servers/memory/projects';
import { memoryStats } from '@/servers/memory/stats';
import { requireHandoff, timelineRows } from '@/servers/memory/timeline';

export const memoryQueries = {
  'memory.projects': () => listProjects(),
  'memory.stats': ({ projectId }) => memoryStats(projectId),
  'memory.timeline': ({ offset, limit, ...filter }) => timelineRows(filter, offset, limit),
  async 'memory.compare'({ ids }) {
    const [first, second] = [requireHandoff(ids[0]), requireHandoff(ids[1])];
    const isInOrder = (first.created_at.localeCompare(second.created_at) || first.id - second.id) < 0;
    const [older, newer] = isInOrder ? [first, second] : [second, first];
    return { older, newer, diff: (await import('@shared/handoff-diff')).diffHandoffs(older, newer) };
  },
} satisfies Partial<Handlers<typeof memoryChannels>>;
