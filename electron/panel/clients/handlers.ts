import { mkdirSync, watch } from 'node:fs';
import type { Handlers } from '@shared/contract/channel';
import type { clientChannels } from '@shared/contract/clients';
import { lazy } from '@shared/lazy';
import { installs } from '@/clients/records';
import { watchable } from '@/platform/files/windows-files';
import { PathWatch } from './path-watch';

export function clientHandlers(changed: () => void): Handlers<typeof clientChannels> {
  const configs = new PathWatch(changed);
  // Every change by any Deckhand process ends with a write to this folder.
  const watchInstalls = lazy(async () => {
    mkdirSync(installs.folder, { recursive: true, mode: 0o700 });
    watch(watchable(installs.folder), { persistent: false }, changed).on('error', () => {});
  });
  return {
    async 'clients.list'() {
      // Without the watcher the list is still right; it is only less prompt.
      await watchInstalls().catch(() => {});
      const [{ clientStatuses }, { allParts, partsAt }] = await Promise.all([
        import('@/clients/status'),
        import('@/clients/sites'),
      ]);
      const clients = clientStatuses();
      configs.follow(
        clients.flatMap((client) => (client.configPath ? allParts(partsAt(client)).map(({ path }) => path) : [])),
      );
      return clients;
    },
    'clients.preview': async ({ changes }) => (await import('@/clients/changes')).previewChanges(changes),
    async 'clients.apply'({ fingerprint, ...request }) {
      (await import('@/clients/changes')).applyChange(request, fingerprint);
      changed();
    },
    'clients.verify': async (site) => (await import('@/clients/verify')).verifyClient(site),
  };
}
