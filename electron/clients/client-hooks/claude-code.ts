import type { ToolOutcome, ToolUse } from '@shared/session-events';
import { fieldsOf, numberOf } from '@/history/transcripts/fields';
import {
  afterTool,
  anyOf,
  beforeTool,
  editsFileIn,
  permissionQuestion,
  planned,
  prompted,
  runsCommand,
  type Tools,
  toolUse,
  UNKNOWN_FAILURE,
  USUAL_READERS,
} from '../common/happenings';
import { commandHandler, type HooksDescription, type Payload, textOf, USUAL_EVENTS } from '../common/hooks-description';

const TOOLS: Tools = {
  Bash: runsCommand,
  PowerShell: runsCommand,
  Edit: editsFileIn('file_path'),
  MultiEdit: editsFileIn('file_path'),
  Write: editsFileIn('file_path'),
  NotebookEdit: editsFileIn('notebook_path'),
};

/** Their end means that the user has answered. */
const ASKING_TOOLS = ['AskUserQuestion', 'ExitPlanMode'];

function success({ tool_response, duration_ms }: Payload, { command }: ToolUse): ToolOutcome {
  const { backgroundTaskId, interrupted, returnCodeInterpretation } = fieldsOf(tool_response);
  if (backgroundTaskId) return {};
  // It passes some other exit codes as a success, such as that of a grep which found nothing.
  const isZero = command !== undefined && !interrupted && !returnCodeInterpretation;
  return { failed: interrupted === true, exitCode: isZero ? 0 : undefined, durationMs: numberOf(duration_ms) };
}

function failure({ error, duration_ms }: Payload): ToolOutcome {
  const text = textOf(error) ?? '';
  const [heading = '', code] = /^Exit code (\d+)\n?/.exec(text) ?? [];
  const exitCode = code === undefined ? undefined : Number(code);
  return { failed: true, exitCode, output: text.slice(heading.length), durationMs: numberOf(duration_ms) };
}

export const claudeCodeHooks: HooksDescription = {
  file: {
    format: 'json',
    grouped: true,
    // On Windows the default is Git Bash if that is installed, while editors that share this file use PowerShell.
    handler: (command, timeout, shell) => ({
      ...commandHandler(command, timeout),
      ...(shell === 'powershell' && { shell }),
    }),
  },
  events: {
    ...USUAL_EVENTS,
    'before-tool': { name: 'PreToolUse', matcher: anyOf(TOOLS) },
    'after-tool': { name: 'PostToolUse', matcher: anyOf(TOOLS, 'TodoWrite', ...ASKING_TOOLS) },
    'tool-failed': { name: 'PostToolUseFailure', matcher: anyOf(TOOLS) },
    question: { name: 'PermissionRequest' },
    'stop-failed': { name: 'StopFailure' },
    'session-end': { name: 'SessionEnd' },
  },
  readers: {
    ...USUAL_READERS,
    prompt({ prompt }) {
      const text = textOf(prompt);
      // The end of a background task wakes the agent with a prompt that nobody typed.
      return text?.startsWith('<task-notification>') ? { kind: 'progress' } : prompted(text);
    },
    'before-tool': (payload) => beforeTool(toolUse(TOOLS, payload)),
    'after-tool'(payload) {
      if (payload.tool_name === 'TodoWrite') return planned(fieldsOf(payload.tool_input).todos, 'content');
      if (ASKING_TOOLS.some((tool) => tool === payload.tool_name)) return { kind: 'progress' };
      return afterTool(toolUse(TOOLS, payload), (use) => success(payload, use));
    },
    'tool-failed': (payload) => afterTool(toolUse(TOOLS, payload), () => failure(payload)),
    question: (payload) => permissionQuestion(payload, toolUse(TOOLS, payload)),
    'stop-failed': ({ last_assistant_message, error_details, error }) => ({
      kind: 'stop',
      failure: textOf(last_assistant_message, error_details, error) ?? UNKNOWN_FAILURE,
    }),
  },
  transcriptFormat: 'claude-code',
  handoffName: 'claude',
};
