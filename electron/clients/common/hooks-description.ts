import type { Format } from '../editors/documents';
import type { Table } from '../editors/editor';
import type { HookEvent } from './launch';
import type { Shell } from './quoting';

/** What a client sends to a hook. */
export type Payload = Record<string, unknown>;

/** What a payload says, in no client's words. */
export interface HookFacts {
  conversation: string | undefined;
  /** The folders that the conversation works in. */
  folders: string[];
  /** The conversation goes on after a restart or a compaction. */
  isResumed: boolean;
  /** A stop hook has already kept this turn going, or the turn was cut short. */
  mustNotAsk: boolean;
}

export interface EventDescription {
  /** The client's name for the event. */
  name: string;
  /** The output that hands `text` to the agent. */
  answer(text: string): object;
}

/** How our hooks are written into the client's file. */
export interface HookFile {
  format: Format;
  /** Whether handlers sit in groups, as in Claude Code. */
  grouped: boolean;
  /** Top-level values without which the client rejects the file. */
  required?: Table;
  handler(command: string, shell: Shell): Table;
}

/** For a client that also runs the hooks in other clients' files. */
export interface Guest {
  /** The ids of those clients. */
  hosts: string[];
  /** Whether it may have sent `payload`. If several may have, each gets its fields and skips the others'. */
  recognises(payload: Payload): boolean;
  /** Other clients' entries that give it our tools too: in every scope, or in the one that is named. */
  readsEntriesOf?: { id: string; scope?: 'project' }[];
}

export interface HooksDescription {
  /** Absent if only the user installs them. */
  file?: HookFile;
  /** Those that the client has. */
  events: Partial<Record<HookEvent, EventDescription>>;
  /** Corrects the `usual` reading of a payload, where the client has fields of its own. */
  read?(payload: Payload, usual: HookFacts): HookFacts;
  guest?: Guest;
  /** The client's name in hooks that Handoff installed. */
  handoffName?: string;
}

export const HOOK_TIMEOUT_SECONDS = 20;

export const commandHandler = (command: string): Table => ({ type: 'command', command, timeout: HOOK_TIMEOUT_SECONDS });

/** Those of a payload's values, or of their items, that are text. */
export const texts = (...values: unknown[]): string[] =>
  values.flat().filter((value): value is string => typeof value === 'string' && value !== '');

/** The events and answers that most clients have in common. */
export const USUAL_EVENTS = {
  'session-start': {
    name: 'SessionStart',
    answer: (additionalContext) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
  },
  stop: { name: 'Stop', answer: (reason) => ({ decision: 'block', reason }) },
} satisfies HooksDescription['events'];
