export type Payload = Record<string, unknown>;

/** How a client wants to be answered. */
interface Format {
  inject(context: string): object;
  ask(reason: string): object;
}

const claude: Format = {
  inject: (additionalContext) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
  ask: (reason) => ({ decision: 'block', reason }),
};
const copilot: Format = { inject: (additionalContext) => ({ additionalContext }), ask: claude.ask };
const cursor: Format = {
  inject: (additional_context) => ({ additional_context }),
  ask: (followup_message) => ({ followup_message }),
};
const vscode: Format = {
  inject: claude.inject,
  ask: (reason) => ({ hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason } }),
};
/** For a payload that either of the two may have sent. Each skips the other's fields. */
const vscodeOrCopilot: Format = {
  inject: (context) => ({ ...copilot.inject(context), ...vscode.inject(context) }),
  ask: (reason) => ({ ...copilot.ask(reason), ...vscode.ask(reason) }),
};

const FORMATS = new Map<string, Format>([
  ['claude-code', claude],
  ['codex', claude],
  ['gemini-cli', { inject: claude.inject, ask: (reason) => ({ decision: 'deny', reason }) }],
  ['copilot-cli', copilot],
  ['vscode', vscode],
  ['cursor', cursor],
  ['junie', claude],
]);

/** The names in hooks that Handoff installed. */
const ALIASES = new Map([
  ['claude', 'claude-code'],
  ['gemini', 'gemini-cli'],
  ['copilot', 'copilot-cli'],
]);

/** VS Code, Cursor and Copilot CLI also run the hooks in each other's and Claude Code's files. */
const SHARED_FILES = ['claude-code', 'copilot-cli', 'vscode'];

export interface HookCall {
  format: Format;
  conversation: string;
  /** The folders that the conversation works in. */
  folders: string[];
  /** The conversation goes on after a restart or a compaction. */
  isResumed: boolean;
  /** A stop hook has already kept this turn going, or the turn was cut short. */
  mustNotAsk: boolean;
}

function runnerFormat(payload: Payload): Format | undefined {
  if ('cursor_version' in payload || 'workspace_roots' in payload) return cursor;
  if (typeof payload.timestamp === 'number') return copilot;
  return typeof payload.timestamp === 'string' ? vscodeOrCopilot : undefined;
}

/** The clients that may have sent `payload`, if the hook's own is not among them. */
export function strangersRunning(client: string, payload: Payload): string[] | undefined {
  const format = SHARED_FILES.includes(client) && runnerFormat(payload);
  if (!format) return undefined;
  const runners = format === cursor ? ['cursor'] : ['copilot-cli', 'vscode'];
  return runners.includes(client) ? undefined : runners;
}

function chooseFormat(name: string, payload: Payload): Format {
  const client = ALIASES.get(name) ?? name;
  const own = FORMATS.get(client);
  if (!own) throw new Error(`${name} has no hooks. The clients with hooks are ${[...FORMATS.keys()].join(', ')}.`);
  return (SHARED_FILES.includes(client) && runnerFormat(payload)) || own;
}

const texts = (...values: unknown[]): string[] =>
  values.flat().filter((value): value is string => typeof value === 'string' && value !== '');

/** On Windows, Cursor writes a root as `/c:/work`, and PowerShell garbles its accents. The variable arrives whole. */
function cursorFolders(roots: string[]): string[] {
  const { CURSOR_PROJECT_DIR } = process.env;
  const folders = roots.length === 1 && CURSOR_PROJECT_DIR ? [CURSOR_PROJECT_DIR] : roots;
  return folders.map((folder) => folder.replace(/^\/(?=[a-z]:)/i, ''));
}

export function understand(client: string, payload: Payload): HookCall {
  const { session_id, sessionId, conversation_id, project_path, cwd, workspace_roots, source, status } = payload;
  // Cursor starts user hooks in its own folder, so no workspace must mean no project.
  const fallback = Array.isArray(workspace_roots) ? cursorFolders(texts(workspace_roots)) : [process.cwd()];
  const named = texts(project_path, cwd).slice(0, 1);
  return {
    format: chooseFormat(client, payload),
    conversation: texts(conversation_id, session_id, sessionId)[0] ?? client,
    folders: named.length > 0 ? named : fallback,
    isResumed: source === 'resume' || source === 'compact',
    mustNotAsk: Boolean(payload.stop_hook_active || payload.loop_count) || status === 'aborted' || status === 'error',
  };
}
