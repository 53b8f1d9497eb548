import { codexHooks } from '../client-hooks/codex';
import { type ClientDescription, plainStdio } from '../common/client-description';
import { movableFolder } from '../common/machine';

const inCodex = movableFolder('CODEX_HOME', '.codex');
const hiddenBy = 'AGENTS.override.md';

export const codex: ClientDescription = {
  id: 'codex',
  name: 'Codex',
  agentAliases: ['codex-cli', 'codex-mcp-client'],
  guardedNames: ['.codex'],
  skills: { project: '.codex', user: '.codex' },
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
  terminal: { args: (prompt) => ['--', prompt] },
  tellsProject: 'yes',
  format: 'toml',
  serversKey: 'mcp_servers',
  toolTimeout: { key: 'tool_timeout_sec', unit: 'seconds' },
  stdio: plainStdio,
  http: ({ url, headersCommand }) => ({ url, http_headers_helper: headersCommand }),
  hooks: codexHooks,
  advice: 'Start a new Codex session. It skips new hooks until you approve them with /hooks.',
};
