import { existsSync } from 'node:fs';
import type { Handlers } from '@shared/contract/channel';
import type { workspaceStoreChannels } from '@shared/contract/workspaces';
import { indexStatus } from '@/code-index/index-store';
import { requireWorkspace } from '@/platform/config/workspaces';
import { readHead } from '@/platform/git/head';
import { forgetSource, sweepDerivedData } from '@/servers/host/derived-data';
import { brief } from '@/servers/memory/briefing';
import { identify, locate } from '@/servers/memory/checkout';
import { latestIndexingJob } from '../jobs/handlers.child';

export const workspaceHandlers: Handlers<typeof workspaceStoreChannels> = {
  'index.status'(input) {
    const { root } = requireWorkspace(input.root);
    if (!existsSync(root)) sweepDerivedData();
    return { index: indexStatus(root), job: latestIndexingJob(root) ?? null };
  },
  'index.forget': ({ root }) => forgetSource(root),
  async 'workspaces.briefing'({ root }) {
    const place = locate(requireWorkspace(root).root);
    const { project } = await identify(place, { readOnly: true });
    const briefing = project && (await brief(project.id, place.root, await readHead(place.root)));
    return { briefing: briefing ?? null, paused: project?.paused ?? false };
  },
};
