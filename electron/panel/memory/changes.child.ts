import { PERSON } from '@shared/agent-names';
import type { Handlers } from '@shared/contract/channel';
import type { memoryChannels } from '@shared/contract/memory';
import { briefWithoutFiles } from '@/servers/memory/briefing';
import { findHandoff } from '@/servers/memory/store';
import { requireHandoff } from '@/servers/memory/timeline';

const saving = () => import('@/servers/memory/save');
const erasing = () => import('@/servers/memory/erase');
const places = () => import('./places.child');

export const memoryChanges = {
  'memory.places': async ({ handoffId }) => ({
    places: await (await places()).listPlaces(),
    projectOfHandoff: handoffId && findHandoff(handoffId)?.project_id,
  }),
  async 'memory.draft'({ target }) {
    const { checkout, head } = await (await places()).resolveTarget(target);
    const briefing = checkout.project && (await briefWithoutFiles(checkout.project.id, checkout.root, head));
    return { stack: briefing?.handoff.stack ?? '', based_on: briefing?.based_on ?? 0 };
  },
  async 'memory.save'({ target, ...input }) {
    const { checkout, head } = await (await places()).resolveTarget(target);
    return (await saving()).saveHandoff(checkout, { ...input, agent: PERSON, branch: head.branch });
  },
  async 'memory.restore'({ id, branch }) {
    const { head } = await (await places()).resolveTarget({ projectId: requireHandoff(id).project_id });
    return (await saving()).restoreHandoff(id, { branch: branch ?? head.branch });
  },
  'memory.setPaused': async ({ projectId, paused }) =>
    (await import('@/servers/memory/pause')).setPaused(projectId, paused),
  'memory.erase': async ({ id }) => (await erasing()).eraseHandoff(id),
  'memory.purge': async ({ projectId }) => (await erasing()).purgeProject(projectId),
} satisfies Partial<Handlers<typeof memoryChannels>>;
