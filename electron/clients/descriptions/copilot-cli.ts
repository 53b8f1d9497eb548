import { join } from 'node:path';
import {
  bearer,
  type ClientDescription,
  HOOK_TIMEOUT_SECONDS,
  type InstructionsFile,
  typedStdio,
} from '../client-description';
import { movableFolder } from '../machine';

export const inCopilot = movableFolder('COPILOT_HOME', '.copilot');

export function copilotInstructions(folder: string): InstructionsFile {
  return { path: join(folder, 'instructions', 'deckhand.instructions.md'), frontMatter: "applyTo: '**'" };
}

export const COPILOT_ENTRY = {
  format: 'jsonc',
  serversKey: 'mcpServers',
  toolTimeout: { key: 'timeout', unit: 'milliseconds' },
  stdio: typedStdio,
  http: ({ url, tokenVariable }) => ({ type: 'http', url, ...bearer(`\${${tokenVariable}}`) }),
} satisfies Partial<ClientDescription>;

export const copilotCli: ClientDescription = {
  id: 'copilot-cli',
  name: 'Copilot CLI',
  user: (machine) => ({
    config: inCopilot(machine, 'mcp-config.json'),
    hooks: inCopilot(machine, 'hooks/deckhand.json'),
    instructions: copilotInstructions(inCopilot(machine)),
  }),
  project: {
    config: '.github/mcp.json',
    hooks: '.github/hooks/deckhand.json',
    instructions: copilotInstructions('.github'),
  },
  // VS Code also makes the folder itself.
  markers: (machine) => [inCopilot(machine, 'config.json')],
  program: 'copilot',
  tellsProject: 'yes',
  ...COPILOT_ENTRY,
  hooks: {
    format: 'json',
    events: ['sessionStart', 'agentStop'],
    grouped: false,
    required: { version: 1 },
    handler: (command, shell) => ({
      type: 'command',
      [shell === 'sh' ? 'bash' : 'powershell']: command,
      timeoutSec: HOOK_TIMEOUT_SECONDS,
    }),
  },
  advice: 'Start a new Copilot CLI session to use it.',
};
