import { bearer, type ClientDescription, typedStdio } from '../common/client-description';
import { HOOK_TIMEOUT_SECONDS, type HookFacts, type Payload, texts } from '../common/hooks-description';
import { inHome } from '../common/machine';

/** On Windows, Cursor writes a root as `/c:/work`, and PowerShell garbles its accents. The variable arrives whole. */
function rootFolders(roots: string[]): string[] {
  const { CURSOR_PROJECT_DIR } = process.env;
  const folders = roots.length === 1 && CURSOR_PROJECT_DIR ? [CURSOR_PROJECT_DIR] : roots;
  return folders.map((folder) => folder.replace(/^\/(?=[a-z]:)/i, ''));
}

function readPayload(payload: Payload, usual: HookFacts): HookFacts {
  const { conversation_id, cwd, workspace_roots, loop_count, status } = payload;
  // Cursor starts user hooks in its own folder, so no workspace must mean no project.
  const goesByRoots = Array.isArray(workspace_roots) && texts(cwd).length === 0;
  return {
    ...usual,
    conversation: texts(conversation_id)[0] ?? usual.conversation,
    folders: goesByRoots ? rootFolders(texts(workspace_roots)) : usual.folders,
    mustNotAsk: usual.mustNotAsk || Boolean(loop_count) || status === 'aborted' || status === 'error',
  };
}

export const cursor: ClientDescription = {
  id: 'cursor',
  name: 'Cursor',
  agentAliases: ['cursor-vscode'],
  guardedNames: ['.cursor'],
  skills: { project: '.cursor', user: '.cursor' },
  user: (machine) => ({ config: inHome(machine, '.cursor/mcp.json'), hooks: inHome(machine, '.cursor/hooks.json') }),
  project: {
    config: '.cursor/mcp.json',
    hooks: '.cursor/hooks.json',
    instructions: { path: '.cursor/rules/deckhand.mdc', frontMatter: 'alwaysApply: true' },
  },
  markers: (machine) => [inHome(machine, '.cursor')],
  tellsProject: 'yes',
  // It starts a user's servers in the home folder, and not every version of it answers for its roots.
  foldersVariable: 'WORKSPACE_FOLDER_PATHS',
  format: 'jsonc',
  serversKey: 'mcpServers',
  stdio: typedStdio,
  http: ({ url, tokenVariable }) => ({ url, ...bearer(`\${env:${tokenVariable}}`) }),
  hooks: {
    file: {
      format: 'json-with-comments',
      grouped: false,
      required: { version: 1 },
      handler: (command) => ({ command, timeout: HOOK_TIMEOUT_SECONDS }),
    },
    events: {
      'session-start': { name: 'sessionStart', answer: (additional_context) => ({ additional_context }) },
      stop: { name: 'stop', answer: (followup_message) => ({ followup_message }) },
    },
    read: readPayload,
    guest: {
      hosts: ['claude-code', 'copilot-cli', 'vscode'],
      recognises: (payload) => 'cursor_version' in payload || 'workspace_roots' in payload,
    },
  },
  advice: 'Reload Cursor to use it.',
};
