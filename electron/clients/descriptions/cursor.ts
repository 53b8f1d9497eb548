import { cursorHooks } from '../client-hooks/cursor';
import { bearer, type ClientDescription, typedStdio } from '../common/client-description';
import { inHome } from '../common/machine';

export const cursor: ClientDescription = {
  id: 'cursor',
  name: 'Cursor',
  agentAliases: ['cursor-vscode'],
  guardedNames: ['.cursor'],
  skills: { project: '.cursor', user: '.cursor' },
  user: (machine) => ({ config: inHome(machine, '.cursor/mcp.json'), hooks: inHome(machine, '.cursor/hooks.json') }),
  project: {
    config: '.cursor/mcp.json',
    hooks: '.cursor/hooks.json',
    instructions: { path: '.cursor/rules/deckhand.mdc', frontMatter: 'alwaysApply: true' },
  },
  markers: (machine) => [inHome(machine, '.cursor')],
  tellsProject: 'yes',
  // It starts a user's servers in the home folder, and not every version of it answers for its roots.
  foldersVariable: 'WORKSPACE_FOLDER_PATHS',
  format: 'jsonc',
  serversKey: 'mcpServers',
  stdio: typedStdio,
  http: ({ url, tokenVariable }) => ({ url, ...bearer(`\${env:${tokenVariable}}`) }),
  hooks: cursorHooks,
  advice: 'Reload Cursor to use it.',
};
