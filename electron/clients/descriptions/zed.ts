import { type ClientDescription, plainStdio } from '../common/client-description';
import { inAppData, inHome, joinOn, type Machine, pathInUse } from '../common/machine';

function inZed(machine: Machine, ...segments: string[]): string {
  if (machine.platform === 'darwin') return inHome(machine, '.config/zed', ...segments);
  if (machine.platform === 'win32') return inAppData(machine, 'Zed', ...segments);
  const flatpak = inHome(machine, '.var/app/dev.zed.Zed/config/zed');
  return joinOn(machine, pathInUse(inAppData(machine, 'zed'), flatpak), ...segments);
}

export const zed: ClientDescription = {
  id: 'zed',
  name: 'Zed',
  guardedNames: ['.zed'],
  user: (machine) => ({ config: inZed(machine, 'settings.json'), instructions: { path: inZed(machine, 'AGENTS.md') } }),
  project: { config: '.zed/settings.json' },
  markers: (machine) => [inZed(machine)],
  tellsProject: 'yes',
  format: 'jsonc',
  serversKey: 'context_servers',
  toolTimeout: { key: 'timeout', unit: 'seconds' },
  stdio: plainStdio,
  advice: 'Zed picks the change up by itself.',
};
