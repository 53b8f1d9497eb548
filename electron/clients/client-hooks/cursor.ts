import type { ToolOutcome } from '@shared/session-events';
import { numberOf, parseFields } from '@/history/transcripts/fields';
import { exited, INTERRUPTED } from '@/history/transcripts/turn';
import {
  afterTool,
  anyOf,
  beforeTool,
  editsFileIn,
  exactly,
  runsCommand,
  type Tools,
  toolUse,
  UNKNOWN_FAILURE,
  USUAL_READERS,
} from '../common/happenings';
import { type HookFacts, type HooksDescription, type Payload, textOf, texts } from '../common/hooks-description';

/** Every kind of edit reaches a hook as a Write. */
const TOOLS: Tools = { Shell: runsCommand, Write: editsFileIn('file_path'), Delete: editsFileIn('file_path') };
const matcher = exactly(anyOf(TOOLS));

const FAILURES = new Map<unknown, string>([
  ['aborted', INTERRUPTED],
  ['error', UNKNOWN_FAILURE],
]);

/** On Windows, Cursor writes a root as `/c:/work`, and PowerShell garbles its accents. The variable arrives whole. */
function rootFolders(roots: string[]): string[] {
  const { CURSOR_PROJECT_DIR } = process.env;
  const folders = roots.length === 1 && CURSOR_PROJECT_DIR ? [CURSOR_PROJECT_DIR] : roots;
  return folders.map((folder) => folder.replace(/^\/(?=[a-z]:)/i, ''));
}

function readPayload(
  { conversation_id, cwd, workspace_roots, loop_count, status }: Payload,
  usual: HookFacts,
): HookFacts {
  const roots = texts(workspace_roots);
  // Cursor starts user hooks in its own folder, so no workspace must mean no project. `cwd` is one command's.
  const goesByRoots = roots.length > 0 || (Array.isArray(workspace_roots) && !textOf(cwd));
  return {
    ...usual,
    conversation: textOf(conversation_id) ?? usual.conversation,
    folders: goesByRoots ? rootFolders(roots) : usual.folders,
    mustNotAsk: usual.mustNotAsk || Boolean(loop_count) || FAILURES.has(status),
  };
}

function success({ tool_output }: Payload): ToolOutcome {
  const { exitCode, output } = parseFields(tool_output);
  const code = numberOf(exitCode);
  return code === undefined ? { failed: false } : exited(code, textOf(output));
}

/** It names the exit code only of a command that printed nothing. */
function failure({ error_message }: Payload): ToolOutcome {
  const output = textOf(error_message);
  const code = /^Command failed with exit code ([1-9]\d*)$/.exec(output ?? '')?.[1];
  return code ? exited(Number(code), '') : { failed: true, output };
}

export const cursorHooks: HooksDescription = {
  file: {
    format: 'json-with-comments',
    grouped: false,
    required: { version: 1 },
    handler: (command, timeout) => ({ command, timeout }),
  },
  events: {
    'session-start': { name: 'sessionStart', answer: (additional_context) => ({ additional_context }) },
    prompt: { name: 'beforeSubmitPrompt' },
    'before-tool': { name: 'preToolUse', matcher },
    'after-tool': { name: 'postToolUse', matcher },
    'tool-failed': { name: 'postToolUseFailure', matcher },
    progress: { name: 'afterAgentResponse' },
    stop: { name: 'stop', answer: (followup_message) => ({ followup_message }) },
    'session-end': { name: 'sessionEnd' },
  },
  readers: {
    ...USUAL_READERS,
    'before-tool': (payload) => beforeTool(toolUse(TOOLS, payload)),
    'after-tool': (payload) => afterTool(toolUse(TOOLS, payload), () => success(payload)),
    'tool-failed': (payload) => afterTool(toolUse(TOOLS, payload), () => failure(payload)),
    progress: ({ text }) => ({ kind: 'progress', words: textOf(text) }),
    stop: ({ status }) => ({ kind: 'stop', failure: FAILURES.get(status) }),
  },
  transcriptFormat: 'cursor',
  // Some versions are reported to refuse a tool whose hook printed nothing.
  needsAnswer: true,
  read: readPayload,
  guest: {
    hosts: ['claude-code', 'copilot-cli', 'vscode'],
    recognises: (payload) => 'cursor_version' in payload || 'workspace_roots' in payload,
  },
};
