import { join } from 'node:path';
import { copilotCliHooks, inCopilot } from '../client-hooks/copilot-cli';
import { bearer, type ClientDescription, type InstructionsFile, typedStdio } from '../common/client-description';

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
  // It has no escape, but an invisible joiner breaks the path.
  terminal: { args: (prompt) => [`--interactive=${prompt}`], plainAt: '@\u2060' },
  tellsProject: 'yes',
  ...COPILOT_ENTRY,
  hooks: copilotCliHooks,
  advice: 'Start a new Copilot CLI session to use it.',
};
