import type { ToolOutcome, ToolUse } from '@shared/session-events';
import { fieldsOf, numberOf } from '@/history/transcripts/fields';
import { exited, INTERRUPTED } from '@/history/transcripts/turn';
import {
  afterTool,
  appliesPatchIn,
  beforeTool,
  editsFileIn,
  planned,
  question,
  runsCommand,
  type Tools,
  toolUse,
  UNKNOWN_FAILURE,
  USUAL_READERS,
} from '../common/happenings';
import { type HooksDescription, type Payload, textOf, texts } from '../common/hooks-description';
import { pluginSource } from './opencode-plugin';

const TOOLS: Tools = {
  bash: runsCommand,
  edit: editsFileIn('filePath'),
  multiedit: editsFileIn('filePath'),
  write: editsFileIn('filePath'),
  apply_patch: appliesPatchIn('patchText'),
};

/** The end of the turn marks such a command as interrupted, which is no failure. */
const wasAborted = ({ exit, output }: Payload): boolean =>
  numberOf(exit) === undefined && (textOf(output) ?? '').includes('User aborted the command');

/** A command has no exit code if its timeout ended it. */
function outcome({ exit, output }: Payload, { command }: ToolUse): ToolOutcome {
  const code = numberOf(exit);
  if (code !== undefined) return exited(code, textOf(output));
  return command === undefined ? { failed: false } : { failed: true, output: textOf(output) };
}

function failureOf({ name, data }: Payload): string {
  if (name === 'MessageAbortedError') return INTERRUPTED;
  const { message, statusCode } = fieldsOf(data);
  const text = textOf(message, name) ?? UNKNOWN_FAILURE;
  return numberOf(statusCode) ? `${text} (${statusCode})` : text;
}

export const opencodeHooks: HooksDescription = {
  plugin: (launch, flags) => pluginSource(launch, flags, Object.keys(TOOLS)),
  // It has no reminder: a plugin could only send one as a request of the user's, which `opencode run` does not wait for.
  events: { 'session-start': { name: 'chat.message', answer: (briefing) => ({ briefing }) } },
  readers: {
    ...USUAL_READERS,
    'before-tool': (payload) => beforeTool(toolUse(TOOLS, payload)),
    'after-tool': (payload) =>
      wasAborted(payload) ? undefined : afterTool(toolUse(TOOLS, payload), (use) => outcome(payload, use)),
    'tool-failed': (payload) =>
      afterTool(toolUse(TOOLS, payload), () => ({ failed: true, output: textOf(payload.error) })),
    question: ({ questions, permission, patterns, retry }) =>
      retry
        ? { kind: 'question', text: `Waiting to try again: ${textOf(fieldsOf(retry).message) ?? UNKNOWN_FAILURE}` }
        : question(questions, texts(permission, texts(patterns).join(', ')).join(': ') || undefined),
    progress: ({ todos, words }) => planned(todos, 'content') ?? { kind: 'progress', words: textOf(words) },
    stop: ({ error }) => ({ kind: 'stop', failure: error ? failureOf(fieldsOf(error)) : undefined }),
  },
};
