import { readdir } from 'node:fs/promises';
import { basename, isAbsolute, sep } from 'node:path';
import type { Handlers } from '@shared/contract/channel';
import type { workspaceChannels } from '@shared/contract/workspaces';
import { readProjectConfig } from '@/platform/config/project-config';
import { readSettings } from '@/platform/config/settings';
import { addWorkspace, changeWorkspace, makeDefaultWorkspace, removeWorkspace } from '@/platform/config/workspaces';
import { expandHome } from '@/platform/files/paths';
import type { StoreClient } from '../children/store-client';
import type { Fleet } from '../servers/fleet';

const MAX_COMPLETIONS = 50;

async function completeFolder(path: string): Promise<string[]> {
  const parent = path.replace(/[^/\\]*$/, '');
  const start = path.slice(parent.length).toLowerCase();
  if (!isAbsolute(expandHome(parent))) return [];
  const entries = await readdir(expandHome(parent), { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isDirectory() && entry.name.toLowerCase().startsWith(start))
    .filter(({ name }) => start || !name.startsWith('.'))
    .slice(0, MAX_COMPLETIONS)
    .map(({ name }) => parent + name + sep);
}

function warningsOf(root: string): string[] | undefined {
  try {
    const { warnings } = readProjectConfig(root);
    return warnings.length > 0 ? warnings : undefined;
  } catch {
    // That is the workspace's `problem`.
    return undefined;
  }
}

export function workspaceHandlers(fleet: Fleet, store: StoreClient): Handlers<typeof workspaceChannels> {
  return {
    'workspaces.list'() {
      const { workspaces, defaultRoot } = readSettings();
      const views = workspaces.map(async ({ root, access, recordSessions = true }) => {
        const { problem } = await fleet.of(root);
        return {
          root,
          name: basename(root),
          access,
          isDefault: root === defaultRoot,
          recordsSessions: recordSessions,
          problem,
          warnings: warningsOf(root),
        };
      });
      return Promise.all(views);
    },
    async 'workspaces.add'({ root: path }) {
      const { root } = await addWorkspace(path);
      await fleet.sync();
      return { root };
    },
    'workspaces.complete': ({ path }) => completeFolder(path),
    async 'workspaces.remove'({ root }) {
      const removed = await removeWorkspace(root);
      await fleet.sync();
      await Promise.all([fleet.services.tokens.forget(removed), store.query('index.forget', { root: removed })]);
    },
    async 'workspaces.makeDefault'({ root }) {
      await makeDefaultWorkspace(root);
      await fleet.sync();
    },
    async 'workspaces.setAccess'({ root, access }) {
      await changeWorkspace(root, { access });
      await fleet.sync();
    },
    async 'workspaces.setRecording'({ root, enabled }) {
      await changeWorkspace(root, { recordSessions: enabled });
      await fleet.sync();
    },
    'workspaces.reindex': async ({ root }) => (await fleet.of(root)).reindex(),
  };
}
