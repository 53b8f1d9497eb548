import { existsSync } from 'node:fs';
import { claudeCodeHooks } from '../client-hooks/claude-code';
import { type ClientDescription, typedStdio } from '../common/client-description';
import { joinOn, type Machine, movableFolder } from '../common/machine';

const inClaude = movableFolder('CLAUDE_CONFIG_DIR', '.claude');

/** The file that early versions made still wins where it exists. */
function configPath(machine: Machine): string {
  const early = inClaude(machine, '.config.json');
  return existsSync(early) ? early : joinOn(machine, machine.env.CLAUDE_CONFIG_DIR || machine.home, '.claude.json');
}

export const claudeCode: ClientDescription = {
  id: 'claude-code',
  name: 'Claude Code',
  agentAliases: ['claude'],
  guardedNames: ['.claude', '.mcp.json'],
  skills: { project: '.claude', user: '.claude' },
  user: (machine) => ({
    config: configPath(machine),
    hooks: inClaude(machine, 'settings.json'),
    instructions: { path: inClaude(machine, 'rules/deckhand.md') },
  }),
  project: {
    config: '.mcp.json',
    hooks: '.claude/settings.local.json',
    instructions: { path: '.claude/rules/deckhand.md' },
  },
  markers: (machine) => [inClaude(machine)],
  program: 'claude',
  terminal: { args: (prompt) => ['--', prompt], plainAt: '\\@' },
  tellsProject: 'yes',
  projectVariable: 'CLAUDE_PROJECT_DIR',
  format: 'json',
  serversKey: 'mcpServers',
  // Its own default is longer, but Copilot CLI and VS Code also read a project's entry.
  toolTimeout: { key: 'timeout', unit: 'milliseconds' },
  stdio: typedStdio,
  http: ({ url, headersCommand }) => ({ type: 'http', url, headersHelper: headersCommand }),
  hooks: claudeCodeHooks,
  advice: 'Start a new Claude Code session to use it.',
};
