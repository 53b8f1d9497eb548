import type { ToolOutcome, ToolUse } from '@shared/session-events';
import { fieldsOf, itemsOf } from '@/history/transcripts/fields';
import { exited } from '@/history/transcripts/turn';
import {
  afterTool,
  anyOf,
  appliesPatchIn,
  beforeTool,
  changing,
  editsFileIn,
  planned,
  question,
  runsCommand,
  type Tools,
  toolUse,
} from '../common/happenings';
import {
  commandHandler,
  type HooksDescription,
  type Payload,
  textOf,
  texts,
  USUAL_EVENTS,
} from '../common/hooks-description';
import { COPILOT_READERS, COPILOT_TOOLS } from './copilot-cli';

// VS Code runs an agent either on Copilot CLI's runtime or on its own older one, whose tools these are.
const TOOLS: Tools = {
  run_in_terminal: runsCommand,
  run_task: () => ({}),
  create_and_run_task: () => ({}),
  run_notebook_cell: () => ({}),
  vscode_renameSymbol: () => ({}),
  create_file: editsFileIn('filePath'),
  insert_edit_into_file: editsFileIn('filePath'),
  replace_string_in_file: editsFileIn('filePath'),
  edit_notebook_file: editsFileIn('filePath'),
  multi_replace_string_in_file: ({ replacements }) =>
    changing([...new Set(texts(itemsOf(replacements).map(({ filePath }) => filePath)))]),
  apply_patch: appliesPatchIn('input'),
};
const ASKING_TOOL = 'vscode_askQuestions';

/** It words a tool's failure for the model alone, and names an exit code only at times. */
function outcome({ tool_response }: Payload, { command }: ToolUse): ToolOutcome {
  const output = textOf(tool_response);
  const ending = command === undefined ? null : /\n?Command exited with code (-?\d+)\s*$/.exec(output ?? '');
  if (ending) return exited(Number(ending[1]), output?.slice(0, ending.index));
  return command === undefined ? {} : { output };
}

/** Its own processes have these variables, and its terminals do not. */
const isInsideEditor = (): boolean => Boolean(process.env.VSCODE_PID ?? process.env.VSCODE_ESM_ENTRYPOINT);

/** The older runtime ignores matchers. */
const matcher = anyOf({ ...COPILOT_TOOLS, ...TOOLS }, ASKING_TOOL);

export const vscodeHooks: HooksDescription = {
  file: { format: 'jsonc', grouped: false, handler: commandHandler },
  events: {
    ...USUAL_EVENTS,
    'before-tool': { name: 'PreToolUse', matcher },
    'after-tool': { name: 'PostToolUse', matcher: `${matcher}|manage_todo_list` },
    stop: {
      name: 'Stop',
      answer: (reason) => ({ hookSpecificOutput: { hookEventName: 'Stop', decision: 'block', reason } }),
    },
  },
  readers: {
    ...COPILOT_READERS,
    'before-tool': (payload) =>
      payload.tool_name === ASKING_TOOL
        ? question(fieldsOf(payload.tool_input).questions, undefined)
        : (beforeTool(toolUse(TOOLS, payload)) ?? COPILOT_READERS['before-tool'](payload)),
    'after-tool'(payload) {
      if (payload.tool_name === 'manage_todo_list') return planned(fieldsOf(payload.tool_input).todoList, 'title');
      if (payload.tool_name === ASKING_TOOL) return { kind: 'progress' };
      return (
        afterTool(toolUse(TOOLS, payload), (use) => outcome(payload, use)) ?? COPILOT_READERS['after-tool'](payload)
      );
    },
  },
  transcriptFormat: 'copilot',
  guest: {
    hosts: ['claude-code', 'copilot-cli'],
    recognises: ({ timestamp }) => typeof timestamp === 'string',
    // Copilot CLI's runtime sets this variable for its hooks.
    isRunning: ({ timestamp }) =>
      isInsideEditor() ? timestamp !== undefined : typeof timestamp === 'string' && !process.env.COPILOT_CLI,
  },
};
