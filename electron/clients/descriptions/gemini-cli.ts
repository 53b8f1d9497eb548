import { geminiCliHooks } from '../client-hooks/gemini-cli';
import { bearer, type ClientDescription, plainStdio } from '../common/client-description';
import { joinOn, type Machine } from '../common/machine';

function inGemini(machine: Machine, name: string): string {
  return joinOn(machine, machine.env.GEMINI_CLI_HOME || machine.home, '.gemini', name);
}

export const geminiCli: ClientDescription = {
  id: 'gemini-cli',
  name: 'Gemini CLI',
  agentAliases: ['gemini', 'gemini-cli-mcp-client'],
  guardedNames: ['.gemini'],
  skills: { project: '.gemini', user: '.gemini' },
  user: (machine) => ({
    config: inGemini(machine, 'settings.json'),
    hooks: inGemini(machine, 'settings.json'),
    instructions: { path: inGemini(machine, 'GEMINI.md') },
  }),
  project: { config: '.gemini/settings.json', hooks: '.gemini/settings.json', instructions: { path: 'GEMINI.md' } },
  // Antigravity also makes the folder itself.
  markers: (machine) => [inGemini(machine, 'installation_id')],
  program: 'gemini',
  terminal: { args: (prompt) => [`--prompt-interactive=${prompt}`], plainAt: '\\@' },
  tellsProject: 'yes',
  format: 'json-with-comments',
  serversKey: 'mcpServers',
  toolTimeout: { key: 'timeout', unit: 'milliseconds' },
  stdio: plainStdio,
  http: ({ url, tokenVariable }) => ({ type: 'http', url, ...bearer(`\${${tokenVariable}}`) }),
  hooks: geminiCliHooks,
  advice: 'Start a new Gemini CLI session. It runs servers only in folders that you have trusted.',
};
