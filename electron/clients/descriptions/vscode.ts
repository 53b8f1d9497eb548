import { type ClientDescription, commandHandler } from '../client-description';
import { inAppData, inHome, joinOn, type Machine, pathInUse } from '../machine';
import { COPILOT_ENTRY, copilotInstructions, inCopilot } from './copilot-cli';

const dataFolder = (machine: Machine): string =>
  pathInUse(inAppData(machine, 'Code'), inAppData(machine, 'Code - Insiders'));

/** Copilot CLI runs these hooks and reads these instructions, so the entry goes where it finds that too. */
export const vscode: ClientDescription = {
  id: 'vscode',
  name: 'VS Code',
  user: (machine) => ({
    config: inCopilot(machine, 'mcp-config.json'),
    formerConfig: { path: joinOn(machine, dataFolder(machine), 'User/mcp.json'), serversKey: 'servers' },
    hooks: inHome(machine, '.copilot/hooks/deckhand-vscode.json'),
    instructions: copilotInstructions(inHome(machine, '.copilot')),
  }),
  project: {
    config: '.mcp.json',
    formerConfig: { path: '.vscode/mcp.json', serversKey: 'servers' },
    hooks: '.github/hooks/deckhand-vscode.json',
    instructions: copilotInstructions('.github'),
  },
  markers: (machine) => [dataFolder(machine)],
  borrowsConfig: true,
  tellsProject: 'yes',
  ...COPILOT_ENTRY,
  hooks: {
    format: 'jsonc',
    events: ['SessionStart', 'Stop'],
    grouped: false,
    handler: commandHandler,
  },
  advice: 'Start a new chat in VS Code to use it.',
};
