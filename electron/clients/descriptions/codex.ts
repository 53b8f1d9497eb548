import { type ClientDescription, commandHandler, plainStdio } from '../client-description';
import { movableFolder } from '../machine';

const inCodex = movableFolder('CODEX_HOME', '.codex');
const hiddenBy = 'AGENTS.override.md';

export const codex: ClientDescription = {
  id: 'codex',
  name: 'Codex',
  user: (machine) => ({
    config: inCodex(machine, 'config.toml'),
    hooks: inCodex(machine, 'hooks.json'),
    instructions: { path: inCodex(machine, 'AGENTS.md'), hiddenBy },
  }),
  project: {
    config: '.codex/config.toml',
    hooks: '.codex/hooks.json',
    instructions: { path: 'AGENTS.md', onlyIfPresent: true, hiddenBy },
  },
  markers: (machine) => [inCodex(machine)],
  program: 'codex',
  tellsProject: 'yes',
  format: 'toml',
  serversKey: 'mcp_servers',
  toolTimeout: { key: 'tool_timeout_sec', unit: 'seconds' },
  stdio: plainStdio,
  http: ({ url, headersCommand }) => ({ url, http_headers_helper: headersCommand }),
  hooks: {
    format: 'json',
    events: ['SessionStart', 'Stop'],
    grouped: true,
    handler: commandHandler,
  },
  advice: 'Start a new Codex session. It skips new hooks until you approve them with /hooks.',
};
