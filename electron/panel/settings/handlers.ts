import type { Handlers } from '@shared/contract/channel';
import type { settingsChannels } from '@shared/contract/settings';
import { addCommandsToPath, pathCommands, removeCommandsFromPath } from '@/clients/path-commands';
import { readSettings, updateSettings } from '@/platform/config/settings';
import type { StoreClient } from '../children/store-client';
import type { Fleet } from '../servers/fleet';

export function settingsHandlers(fleet: Fleet, store: StoreClient): Handlers<typeof settingsChannels> {
  function setOnPath(enabled: boolean): void {
    (enabled ? addCommandsToPath : removeCommandsFromPath)();
    fleet.services.announce('settings');
  }
  return {
    'preferences.get': () => readSettings().panel,
    async 'preferences.set'(changes) {
      await updateSettings(({ panel }) => Object.assign(panel, changes));
      await fleet.sync();
    },
    'diagnostics.text': async () => (await import('./diagnostics')).diagnostics(fleet, store),
    'commands.status': () => pathCommands(),
    'commands.setOnPath': ({ enabled }) => setOnPath(enabled),
    async 'clients.removeEverything'() {
      const problems = (await import('@/clients/changes')).disconnectAll();
      setOnPath(false);
      return problems;
    },
  };
}
