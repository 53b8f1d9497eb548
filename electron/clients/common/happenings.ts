import type { Happening, ToolOutcome, ToolUse } from '@shared/session-events';
import { fieldsOf, itemsOf } from '@/history/transcripts/fields';
import { Turn } from '@/history/transcripts/turn';
import { type Payload, type Readers, textOf, texts } from './hooks-description';

// What the descriptions share in turning payloads into happenings.

/** A client's tools that can change files, by name. Each says what its input is about to do. */
export type Tools = Record<string, (input: Payload) => Pick<ToolUse, 'command' | 'paths'>>;

/** Without a path that we can read, a tool may have changed any file. */
export const changing = (paths: string[]): Pick<ToolUse, 'paths'> => (paths.length > 0 ? { paths } : {});

export const runsCommand: Tools[string] = ({ command }) => ({ command: textOf(command) });

export const editsFileIn =
  (field: string): Tools[string] =>
  (input) =>
    changing(texts(input[field]));

/** For the patch format of OpenAI's models. A move changes both of its files. */
export const appliesPatchIn =
  (...fields: string[]): Tools[string] =>
  (input) => {
    const patch = textOf(fields.map((field) => input[field])) ?? '';
    const headers = patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm);
    return changing([...new Set(texts([...headers].map(([, path]) => path?.trim())))]);
  };

export const anyOf = (tools: Tools, ...others: string[]): string => [...Object.keys(tools), ...others].join('|');

/** For a client that would also find `Write` in `TodoWrite`. */
export const exactly = (matcher: string): string => `^(${matcher})$`;

/** Undefined for a tool that is not among `tools`, such as a read or one of an MCP server. */
export function toolUse(tools: Tools, { tool_name, tool_input, tool_use_id }: Payload): ToolUse | undefined {
  const tool = textOf(tool_name);
  if (!tool || !Object.hasOwn(tools, tool)) return undefined;
  return { id: textOf(tool_use_id), tool, ...tools[tool]?.(fieldsOf(tool_input)) };
}

export const beforeTool = (use: ToolUse | undefined): Happening | undefined => use && { kind: 'before-tool', use };

export const afterTool = (use: ToolUse | undefined, outcome: (use: ToolUse) => ToolOutcome): Happening | undefined =>
  use && { kind: 'after-tool', use, outcome: outcome(use) };

export const UNKNOWN_FAILURE = 'The turn ended in an error';

/** A list of to-dos, each with its text in `field`. */
export function planned(todos: unknown, field: string): Happening | undefined {
  const turn = new Turn();
  turn.planned(todos, field);
  return Array.isArray(todos) ? { kind: 'progress', plan: turn.steps() } : undefined;
}

/** The agent's own `questions`, or else the client's question whether `action` may go ahead. */
export function question(questions: unknown, action: string | undefined): Happening {
  const asked = texts(itemsOf(questions).map((item) => item.question)).join(' ');
  return { kind: 'question', text: asked || (action && `Allow ${action}?`) };
}

export function permissionQuestion({ tool_name, tool_input }: Payload, use: ToolUse | undefined): Happening {
  const subject = use?.command ?? use?.paths?.join(', ');
  return question(fieldsOf(tool_input).questions, texts(tool_name, subject).join(': ') || undefined);
}

export const prompted = (text = ''): Happening => ({ kind: 'prompt', text });

export const USUAL_READERS = {
  'session-start': () => ({ kind: 'start' }),
  prompt: ({ prompt }) => prompted(textOf(prompt)),
  stop: ({ last_assistant_message }) => ({ kind: 'stop', words: textOf(last_assistant_message) }),
  'session-end': () => ({ kind: 'end' }),
} satisfies Readers;
