import { opencodeHooks } from '../client-hooks/opencode';
import { bearer, type ClientDescription, type InstructionsFile } from '../common/client-description';
import { inXdgConfig, pathInUse } from '../common/machine';

/** A new AGENTS.md would hide the CLAUDE.md that opencode falls back on, so without one we have a file of our own. */
function instructions(agentsFile: string, ownFile: string): InstructionsFile[] {
  const own = { path: ownFile, listed: { key: 'instructions', item: ownFile } };
  return [{ ...own, onlyIfPresent: true }, { path: agentsFile, onlyIfPresent: true }, own];
}

export const opencode: ClientDescription = {
  id: 'opencode',
  name: 'opencode',
  guardedNames: ['.opencode', 'opencode.{json,jsonc}'],
  user: (machine) => ({
    config: pathInUse(inXdgConfig(machine, 'opencode/opencode.json'), inXdgConfig(machine, 'opencode/opencode.jsonc')),
    hooks: inXdgConfig(machine, 'opencode/plugins/deckhand.js'),
    instructions: instructions(
      inXdgConfig(machine, 'opencode/AGENTS.md'),
      inXdgConfig(machine, 'opencode/deckhand.md'),
    ),
  }),
  project: {
    config: 'opencode.json',
    otherConfig: 'opencode.jsonc',
    hooks: '.opencode/plugins/deckhand.js',
    instructions: instructions('AGENTS.md', '.opencode/deckhand.md'),
  },
  markers: (machine) => [inXdgConfig(machine, 'opencode')],
  program: 'opencode',
  terminal: { args: (prompt) => [`--prompt=${prompt}`] },
  tellsProject: 'yes',
  format: 'jsonc',
  serversKey: 'mcp',
  required: { $schema: 'https://opencode.ai/config.json' },
  toolTimeout: { key: 'timeout', unit: 'milliseconds' },
  entryKeys: { env: 'environment' },
  stdio: ({ command, args, env }) => ({ type: 'local', command: [command, ...args], ...(env && { environment: env }) }),
  http: ({ url, tokenVariable }) => ({ type: 'remote', url, oauth: false, ...bearer(`{env:${tokenVariable}}`) }),
  hooks: opencodeHooks,
  advice: 'Start a new opencode session to use it.',
};
