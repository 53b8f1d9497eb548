import type { Handlers } from '@shared/contract/channel';
import type { serverChannels } from '@shared/contract/servers';
import { readSettings, updateSettings } from '@/platform/config/settings';
import { changeWorkspace } from '@/platform/config/workspaces';
import type { StoreClient } from '../children/store-client';
import type { Fleet } from './fleet';

export function serverHandlers(fleet: Fleet, store: StoreClient): Handlers<typeof serverChannels> {
  return {
    'servers.list': async () => ({
      workspaces: (await fleet.all()).map(({ view }) => view),
      httpMode: readSettings().httpMode,
      store: store.supervisor.status,
    }),
    'servers.logs': async ({ root, transport }) => (await fleet.of(root))[transport].log.lines,
    'servers.restart': async ({ root, transport }) => (await fleet.of(root)).restart(transport),
    'store.restart': () => store.start(),
    async 'http.setMode'({ enabled }) {
      await updateSettings((settings) => (settings.httpMode = enabled));
      await fleet.sync();
    },
    async 'http.configure'({ root, overrides }) {
      await changeWorkspace(root, { http: overrides });
      await fleet.sync();
    },
    'http.token': async ({ root }) => (await fleet.of(root)).token(),
    'http.rotateToken': async ({ root }) => (await fleet.of(root)).rotateToken(),
  };
}
