import { bearer, type ClientDescription, plainStdio } from '../common/client-description';
import { movableFolder } from '../common/machine';

const inKiro = movableFolder('KIRO_HOME', '.kiro');

export const kiro: ClientDescription = {
  id: 'kiro',
  name: 'Kiro',
  guardedNames: ['.kiro'],
  user: (machine) => ({
    config: inKiro(machine, 'settings/mcp.json'),
    instructions: { path: inKiro(machine, 'steering/deckhand.md') },
  }),
  project: { config: '.kiro/settings/mcp.json', instructions: { path: '.kiro/steering/deckhand.md' } },
  markers: (machine) => [inKiro(machine)],
  program: 'kiro-cli',
  tellsProject: 'unknown',
  format: 'jsonc',
  serversKey: 'mcpServers',
  toolTimeout: { key: 'timeout', unit: 'milliseconds' },
  stdio: plainStdio,
  http: ({ url, tokenVariable }) => ({ url, ...bearer(`\${${tokenVariable}}`) }),
  advice: 'Start a new Kiro chat to use it.',
  tokenAdvice:
    "Kiro's editor reportedly reads the variable only once you approve it, under Mcp Approved Env Vars in its settings.",
};
