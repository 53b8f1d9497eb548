import type { ToolOutcome, ToolUse } from '@shared/session-events';
import { fieldsOf } from '@/history/transcripts/fields';
import { geminiShellOutcome } from '@/history/transcripts/gemini-cli';
import {
  afterTool,
  anyOf,
  beforeTool,
  editsFileIn,
  exactly,
  planned,
  prompted,
  question,
  runsCommand,
  type Tools,
  toolUse,
  USUAL_READERS,
} from '../common/happenings';
import { commandHandler, type HooksDescription, type Payload, textOf, USUAL_EVENTS } from '../common/hooks-description';

const TOOLS: Tools = {
  run_shell_command: runsCommand,
  write_file: editsFileIn('file_path'),
  replace: editsFileIn('file_path'),
};

/** What the start hooks said comes before the user's words, and the files that those name come after. */
const ADDED_TO_PROMPT = /^<hook_context>[^]*?<\/hook_context>\s*|\n--- Content from referenced files ---[^]*/g;

function outcome({ tool_response }: Payload, { command }: ToolUse): ToolOutcome {
  const { llmContent, error } = fieldsOf(tool_response);
  if (error) return { failed: true, output: textOf(fieldsOf(error).message, error) };
  if (command === undefined) return { failed: false };
  const answer = textOf(llmContent) ?? '';
  const isCancelled = /^(<untrusted_context.*\n)?Command was (automatically )?cancelled/.test(answer);
  return isCancelled ? { failed: true, output: answer } : (geminiShellOutcome(answer) ?? {});
}

export const geminiCliHooks: HooksDescription = {
  file: {
    format: 'json-with-comments',
    grouped: true,
    handler: (command, seconds) => ({ name: 'deckhand', ...commandHandler(command, seconds * 1000) }),
  },
  events: {
    'session-start': USUAL_EVENTS['session-start'],
    prompt: { name: 'BeforeAgent' },
    'before-tool': { name: 'BeforeTool', matcher: exactly(anyOf(TOOLS)) },
    'after-tool': { name: 'AfterTool', matcher: exactly(anyOf(TOOLS, 'write_todos', 'ask_user')) },
    question: { name: 'Notification' },
    stop: { name: 'AfterAgent', answer: (reason) => ({ decision: 'deny', reason }) },
    'session-end': { name: 'SessionEnd' },
  },
  readers: {
    ...USUAL_READERS,
    prompt: ({ prompt }) => prompted(textOf(prompt)?.replace(ADDED_TO_PROMPT, '')),
    'before-tool': (payload) => beforeTool(toolUse(TOOLS, payload)),
    'after-tool'(payload) {
      if (payload.tool_name === 'write_todos') return planned(fieldsOf(payload.tool_input).todos, 'description');
      if (payload.tool_name === 'ask_user') return { kind: 'progress' };
      return afterTool(toolUse(TOOLS, payload), (use) => outcome(payload, use));
    },
    question({ notification_type, details }) {
      const { command, filePath, toolName } = fieldsOf(details);
      const action = textOf(command, textOf(filePath) && `an edit of ${filePath}`, toolName);
      return notification_type === 'ToolPermission' ? question([], action) : undefined;
    },
    // It joins all that the agent said in the turn, so the transcript knows the last words better.
    stop: ({ prompt_response, transcript_path }) => ({
      kind: 'stop',
      words: transcript_path || prompt_response === '[no response text]' ? undefined : textOf(prompt_response),
    }),
  },
  transcriptFormat: 'gemini-cli',
  handoffName: 'gemini',
};
