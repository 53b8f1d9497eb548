import { join } from 'node:path';
import { bearer, type ClientDescription, type InstructionsFile, typedStdio } from '../common/client-description';
import { HOOK_TIMEOUT_SECONDS, USUAL_EVENTS } from '../common/hooks-description';
import { movableFolder } from '../common/machine';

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
  agentName: 'copilot',
  agentAliases: ['copilot-cli', 'github-copilot', 'github-copilot-developer'],
  guardedNames: ['.copilot', '.github/{agents,hooks,skills,copilot,mcp.json}'],
  skills: { project: '.github', user: '.copilot' },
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
    file: {
      format: 'json',
      grouped: false,
      required: { version: 1 },
      handler: (command, shell) => ({
        type: 'command',
        [shell === 'sh' ? 'bash' : 'powershell']: command,
        timeoutSec: HOOK_TIMEOUT_SECONDS,
      }),
    },
    events: {
      'session-start': { name: 'sessionStart', answer: (additionalContext) => ({ additionalContext }) },
      stop: { ...USUAL_EVENTS.stop, name: 'agentStop' },
    },
    guest: {
      hosts: ['claude-code', 'vscode'],
      // To an event with a capitalised name it sends the time as text, as VS Code does.
      recognises: ({ timestamp }) => typeof timestamp === 'number' || typeof timestamp === 'string',
      readsEntriesOf: [{ id: 'vscode' }, { id: 'claude-code', scope: 'project' }],
    },
    handoffName: 'copilot',
  },
  advice: 'Start a new Copilot CLI session to use it.',
};
