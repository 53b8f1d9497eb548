import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { type ClientDescription, plainStdio } from '../common/client-description';
import { inAppData, type Machine } from '../common/machine';

const FILE = 'claude_desktop_config.json';

/** Claude's folders under `parent` in Windows' local application data. */
function localFolders({ platform, env }: Machine, parent: string): string[] {
  const folder = platform === 'win32' && env.LOCALAPPDATA && join(env.LOCALAPPDATA, parent);
  if (!folder || !existsSync(folder)) return [];
  return readdirSync(folder).flatMap((name) => (/^claude_/i.test(name) ? join(folder, name) : []));
}

/** Earlier MSIX builds read a private copy of the application data folder. */
const packagedPaths = (machine: Machine): string[] =>
  localFolders(machine, 'Packages').map((folder) => join(folder, 'LocalCache', 'Roaming', 'Claude', FILE));

/** Later ones move their data here, and no longer read the files that they leave behind. */
const movedPaths = (machine: Machine): string[] =>
  localFolders(machine, 'Claude-Data').map((folder) => join(folder, FILE));

function configPath(machine: Machine): string {
  const classic = inAppData(machine, 'Claude', FILE);
  const moved = movedPaths(machine);
  const packaged = moved.length > 0 ? moved : packagedPaths(machine);
  const inUse = packaged.filter((path) => existsSync(path));
  const candidates = inUse.length > 0 || (moved.length === 0 && existsSync(classic)) ? inUse : packaged;
  if (candidates.length <= 1) return candidates[0] ?? classic;
  throw new DeckhandError(
    'CLIENT_CONFIG_AMBIGUOUS',
    `Claude Desktop is installed more than once: ${candidates.join(', ')}.`,
    'Uninstall the copy you do not use, or paste the output of `deckhand setup --print-config` into the right file.',
  );
}

export const claudeDesktop: ClientDescription = {
  id: 'claude-desktop',
  name: 'Claude Desktop',
  agentAliases: ['claude-ai'],
  guardedNames: [],
  user: (machine) => ({ config: configPath(machine) }),
  markers: (machine) => [inAppData(machine, 'Claude'), ...localFolders(machine, 'Packages')],
  tellsProject: 'has-none',
  programFolder: 'AnthropicClaude',
  format: 'json',
  serversKey: 'mcpServers',
  stdio: plainStdio,
  advice: 'Quit Claude Desktop fully before this change, since it rewrites the file.',
};
