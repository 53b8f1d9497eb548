import type { ToolOutcome, ToolUse } from '@shared/session-events';
import { fieldsOf, parseFields } from '@/history/transcripts/fields';
import { exited } from '@/history/transcripts/turn';
import {
  afterTool,
  anyOf,
  appliesPatchIn,
  beforeTool,
  editsFileIn,
  runsCommand,
  type Tools,
  toolUse,
  UNKNOWN_FAILURE,
  USUAL_READERS,
} from '../common/happenings';
import {
  type HookFacts,
  type HooksDescription,
  type Payload,
  type Readers,
  textOf,
  USUAL_EVENTS,
} from '../common/hooks-description';
import { movableFolder, thisMachine } from '../common/machine';

export const inCopilot = movableFolder('COPILOT_HOME', '.copilot');

export const COPILOT_TOOLS: Tools = {
  bash: runsCommand,
  powershell: runsCommand,
  create: editsFileIn('path'),
  edit: editsFileIn('path'),
  str_replace_editor: editsFileIn('path'),
  apply_patch: appliesPatchIn('input', 'patch'),
};

/** To an event with a capitalised name, it gives its tools Claude Code's names. */
const OWN_NAMES = new Map<unknown, string>([
  ['Bash', process.platform === 'win32' ? 'powershell' : 'bash'],
  ['Write', 'create'],
  ['Edit', 'edit'],
]);

/** A patch comes as bare text, and earlier versions gave all arguments as JSON text. */
function argumentsOf(given: unknown): Payload {
  if (typeof given !== 'string') return fieldsOf(given);
  return given.startsWith('{') ? parseFields(given) : { input: given };
}

function callIn(payload: Payload): ToolUse | undefined {
  const tool_input = argumentsOf(payload.toolArgs ?? payload.tool_input);
  const name = payload.toolName ?? OWN_NAMES.get(payload.tool_name);
  if (name === 'str_replace_editor' && tool_input.command === 'view') return undefined;
  return toolUse(COPILOT_TOOLS, { tool_name: name === 'edit' && tool_input.input ? 'apply_patch' : name, tool_input });
}

function outcome({ toolResult, tool_result }: Payload, { command }: ToolUse): ToolOutcome {
  const result = fieldsOf(toolResult ?? tool_result);
  const output = textOf(result.textResultForLlm, result.text_result_for_llm) ?? '';
  if ((result.resultType ?? result.result_type ?? 'success') !== 'success') return { failed: true, output };
  if (command === undefined) return { failed: false };
  // Without this line, the command is still running.
  const ending = /\n?<[^<>\n]*with exit code (-?\d+)>\s*$/.exec(output);
  return ending ? exited(Number(ending[1]), output.slice(0, ending.index)) : {};
}

const QUESTIONS = ['permission_prompt', 'elicitation_dialog'];

export const COPILOT_READERS = {
  ...USUAL_READERS,
  'before-tool': (payload) => beforeTool(callIn(payload)),
  'after-tool': (payload) =>
    payload.toolName === 'ask_user' ? { kind: 'progress' } : afterTool(callIn(payload), (use) => outcome(payload, use)),
  'tool-failed': (payload) => afterTool(callIn(payload), () => ({ failed: true, output: textOf(payload.error) })),
  // Its permissionRequest is no question: that also comes for what is allowed without asking.
  question: ({ notification_type, message }) =>
    QUESTIONS.some((type) => type === notification_type) ? { kind: 'question', text: textOf(message) } : undefined,
  'stop-failed': ({ recoverable, error }) =>
    recoverable === false ? { kind: 'stop', failure: textOf(fieldsOf(error).message) ?? UNKNOWN_FAILURE } : undefined,
} satisfies Readers;

function readPayload({ parentAgentId, parent_agent_id }: Payload, usual: HookFacts): HookFacts {
  const conversation = textOf(parentAgentId, parent_agent_id) ?? usual.conversation;
  const isName = conversation !== undefined && /^[\w-]+$/.test(conversation);
  return {
    ...usual,
    conversation,
    isSubagent: conversation !== usual.conversation,
    transcriptPath:
      usual.transcriptPath ??
      (isName ? inCopilot(thisMachine(), 'session-state', conversation, 'events.jsonl') : undefined),
  };
}

export const copilotCliHooks: HooksDescription = {
  file: {
    format: 'json',
    grouped: false,
    required: { version: 1 },
    handler: (command, timeoutSec, shell) => ({
      type: 'command',
      [shell === 'sh' ? 'bash' : 'powershell']: command,
      timeoutSec,
    }),
  },
  events: {
    'session-start': { name: 'sessionStart', answer: (additionalContext) => ({ additionalContext }) },
    prompt: { name: 'userPromptSubmitted' },
    'before-tool': { name: 'preToolUse', matcher: anyOf(COPILOT_TOOLS) },
    'after-tool': { name: 'postToolUse', matcher: anyOf(COPILOT_TOOLS, 'ask_user') },
    'tool-failed': { name: 'postToolUseFailure', matcher: anyOf(COPILOT_TOOLS) },
    question: { name: 'notification', matcher: QUESTIONS.join('|') },
    stop: { ...USUAL_EVENTS.stop, name: 'agentStop' },
    'stop-failed': { name: 'errorOccurred' },
    'session-end': { name: 'sessionEnd' },
  },
  readers: COPILOT_READERS,
  transcriptFormat: 'copilot',
  read: readPayload,
  guest: {
    hosts: ['claude-code', 'vscode'],
    // To an event with a capitalised name it sends the time as text, as VS Code does.
    recognises: ({ timestamp }) => typeof timestamp === 'number' || typeof timestamp === 'string',
    readsEntriesOf: [{ id: 'vscode' }, { id: 'claude-code', scope: 'project' }],
  },
  handoffName: 'copilot',
};
