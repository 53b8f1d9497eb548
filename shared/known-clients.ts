// Generated from electron/clients/descriptions, for the layers that may not import them. Do not edit it; run
// `npm test -- known-clients --update`.

export const AGENT_ALIASES: Record<string, string[]> = {
  'claude-code': ['claude'],
  'claude-desktop': ['claude-ai'],
  codex: ['codex-cli', 'codex-mcp-client'],
  'gemini-cli': ['gemini', 'gemini-cli-mcp-client'],
  copilot: ['copilot-cli', 'github-copilot', 'github-copilot-developer'],
  vscode: ['vs-code', 'visual-studio-code'],
  cursor: ['cursor-vscode'],
  junie: ['junie-cli'],
  cline: [],
  kiro: [],
  opencode: [],
  windsurf: [],
  antigravity: [],
  zed: [],
  continue: [],
  goose: [],
};

export const CLIENT_GUARDED_NAMES = [
  '.claude',
  '.mcp.json',
  '.codex',
  '.gemini',
  '.copilot',
  '.github/{agents,hooks,skills,copilot,mcp.json}',
  '.vscode',
  '*.code-workspace',
  '.cursor',
  '.junie',
  '.cline',
  '.clinerules',
  '.kiro',
  '.opencode',
  'opencode.{json,jsonc}',
  '.windsurf',
  '.devin',
  '.agent',
  '.agents',
  '.zed',
  '.continue',
  '.goose',
];

export const CLIENT_SKILLS = [
  { project: '.claude', user: '.claude' },
  { project: '.codex', user: '.codex' },
  { project: '.cursor', user: '.cursor' },
  { project: '.gemini', user: '.gemini' },
  { project: '.github', user: '.copilot' },
];

export const PROJECT_VARIABLES = ['CLAUDE_PROJECT_DIR'];

export const FOLDERS_VARIABLES = ['WORKSPACE_FOLDER_PATHS'];

export const PROGRAM_FOLDERS = ['AnthropicClaude'];

export const CLIENTS_WITH_HOOKS = [
  'claude-code',
  'codex',
  'gemini-cli',
  'copilot-cli',
  'vscode',
  'cursor',
  'junie',
  'opencode',
];
