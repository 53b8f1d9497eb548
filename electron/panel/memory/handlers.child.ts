import { join } from 'node:path';
import type { Handlers } from '@shared/contract/channel';
import type { memoryChannels } from '@shared/contract/memory';
import { findGitDirectory } from '@/platform/git/git-folder';
import { requireProject } from '@/servers/memory/projects';
import { missedBy, newestHandoff } from '@/servers/memory/store';
import { followFiles } from '../children/shown-files.child';
import { threadsOf } from '../children/threads.child';
import type { MemoryThread } from './memory-thread.program';

const reading = () => import('@/servers/memory/timeline');
const staleness = () => import('@/servers/memory/staleness');

const sharingAThread = threadsOf<MemoryThread>('memory-thread');

export const memoryHandlers: Handlers<typeof memoryChannels> = {
  ...sharingAThread('memory.timeline', 'memory.compare'),
  // These read every entry, and must not delay the list after each save.
  ...sharingAThread('memory.projects', 'memory.stats', 'memory.export'),
  ...sharingAThread(
    'memory.places',
    'memory.draft',
    'memory.save',
    'memory.restore',
    'memory.setPaused',
    'memory.erase',
    'memory.purge',
    'memory.upload',
    'memory.importUpload',
    'memory.importPath',
  ),
  async 'memory.entry'({ id }) {
    const { handoffBefore, requireHandoff } = await reading();
    const handoff = requireHandoff(id);
    return {
      handoff: { ...handoff, missed: missedBy(handoff) },
      project: requireProject(handoff.project_id),
      previousId: handoffBefore(handoff)?.id,
      latestId: newestHandoff(handoff.project_id, handoff.git_branch)?.id,
    };
  },
  async 'memory.drift'({ id }) {
    const { checkoutFolderOf, driftOf } = await staleness();
    const root = checkoutFolderOf((await reading()).requireHandoff(id));
    const gitDirectory = root && findGitDirectory(root)?.ownDirectory;
    // Git writes one of them at each commit, reset and checkout.
    if (gitDirectory) followFiles(join(gitDirectory, 'logs', 'HEAD'), join(gitDirectory, 'reftable', 'tables.list'));
    return (await driftOf(id)) ?? null;
  },
  'memory.changedSince': async ({ id }) => (await (await staleness()).changedSinceOf(id)) ?? null,
};
