import { inCopilot } from '../client-hooks/copilot-cli';
import { vscodeHooks } from '../client-hooks/vscode';
import { type ClientDescription } from '../common/client-description';
import { inAppData, inHome, joinOn, type Machine, pathInUse } from '../common/machine';
import { COPILOT_ENTRY, copilotInstructions } from './copilot-cli';

const dataFolder = (machine: Machine): string =>
  pathInUse(inAppData(machine, 'Code'), inAppData(machine, 'Code - Insiders'));

const ownConfig = (path: string) => ({
  path,
  serversKey: 'servers',
  // Copilot's files write `${env:NAME}` as `${NAME}`.
  convert: (entry: unknown): unknown => JSON.parse(JSON.stringify(entry).replaceAll('${env:', '${')),
});

/** Copilot CLI runs these hooks and reads these instructions, so the entry goes where it finds that too. */
export const vscode: ClientDescription = {
  id: 'vscode',
  name: 'VS Code',
  agentAliases: ['vs-code', 'visual-studio-code'],
  guardedNames: ['.vscode', '*.code-workspace'],
  user: (machine) => ({
    config: inCopilot(machine, 'mcp-config.json'),
    formerConfig: ownConfig(joinOn(machine, dataFolder(machine), 'User/mcp.json')),
    hooks: inHome(machine, '.copilot/hooks/deckhand-vscode.json'),
    instructions: copilotInstructions(inHome(machine, '.copilot')),
  }),
  project: {
    config: '.mcp.json',
    formerConfig: ownConfig('.vscode/mcp.json'),
    hooks: '.github/hooks/deckhand-vscode.json',
    instructions: copilotInstructions('.github'),
  },
  markers: (machine) => [dataFolder(machine)],
  borrowsConfig: true,
  tellsProject: 'yes',
  ...COPILOT_ENTRY,
  hooks: vscodeHooks,
  advice: 'Start a new chat in VS Code to use it.',
};
