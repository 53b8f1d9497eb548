import { type ClientDescription, plainStdio } from '../common/client-description';
import { texts, USUAL_EVENTS } from '../common/hooks-description';
import { movableFolder } from '../common/machine';

const inJunie = movableFolder('JUNIE_HOME', '.junie');

export const junie: ClientDescription = {
  id: 'junie',
  name: 'Junie',
  agentAliases: ['junie-cli'],
  guardedNames: ['.junie'],
  user: (machine) => ({
    config: inJunie(machine, 'mcp/mcp.json'),
    instructions: { path: inJunie(machine, 'AGENTS.md') },
  }),
  project: { config: '.junie/mcp/mcp.json', instructions: { path: 'AGENTS.md', onlyIfPresent: true } },
  markers: (machine) => [inJunie(machine)],
  program: 'junie',
  tellsProject: 'unknown',
  format: 'json',
  serversKey: 'mcpServers',
  stdio: plainStdio,
  hooks: {
    events: USUAL_EVENTS,
    // Its `cwd` is its own folder.
    read: ({ project_path }, usual) => ({ ...usual, folders: texts(project_path, usual.folders).slice(0, 1) }),
  },
  advice: 'Start a new Junie task to use it.',
};
