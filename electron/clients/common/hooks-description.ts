import type { Happening, Transcript } from '@shared/session-events';
import type { Format } from '../editors/documents';
import type { Table } from '../editors/editor';
import type { HookEvent, Launch } from './launch';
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
  /** It is a subagent's doing. `conversation` is then its parent's. */
  isSubagent: boolean;
  transcriptPath: string | undefined;
}

export interface EventDescription {
  /** The client's name for the event. */
  name: string;
  /** The tools, or the kinds of notification, for which the client starts the hook. */
  matcher?: string;
  /** Where the client allows less than usual. */
  timeoutSeconds?: number;
  /** Set if no failure of the hook can block the client, and a guard against that would cost the user's approval. */
  isUnguarded?: boolean;
  /** The output that hands `text` to the agent. */
  answer?(text: string): object;
}

/** What each event's payload says of the session; undefined if nothing worth keeping. */
export type Readers = Partial<Record<HookEvent, (payload: Payload) => Happening | undefined>>;

/** How our hooks are written into the client's file. */
export interface HookFile {
  format: Format;
  /** Whether handlers sit in groups, as in Claude Code. */
  grouped: boolean;
  /** Top-level values without which the client rejects the file. */
  required?: Table;
  handler(command: string, timeoutSeconds: number, shell: Shell): Table;
}

/** For a client that also runs the hooks in other clients' files. */
export interface Guest {
  /** The ids of those clients. */
  hosts: string[];
  /** Whether it may have sent `payload`. If several may have, each gets its fields and skips the others'. */
  recognises(payload: Payload): boolean;
  /** Whether it runs the agent, where the payload alone would point to another. */
  isRunning?(payload: Payload): boolean;
  /** Other clients' entries that give it our tools too: in every scope, or in the one that is named. */
  readsEntriesOf?: { id: string; scope?: 'project' }[];
}

export interface HooksDescription {
  /** Absent if they are a plugin, or if only the user installs them. */
  file?: HookFile;
  /** The source of a plugin that runs `launch` with an event's name and `flags`. */
  plugin?(launch: Launch, flags: string[]): string;
  /** Those that the client has. */
  events: Partial<Record<HookEvent, EventDescription>>;
  /** Absent if its sessions are not recorded. */
  readers?: Readers;
  transcriptFormat?: Transcript['format'];
  /** Set if it must get JSON even from a hook that has nothing to say. */
  needsAnswer?: boolean;
  /** Corrects the `usual` reading of a payload, where the client has fields of its own. */
  read?(payload: Payload, usual: HookFacts): HookFacts;
  guest?: Guest;
  /** The client's name in hooks that Handoff installed. */
  handoffName?: string;
}

export const HOOK_TIMEOUT_SECONDS = 20;

export const commandHandler = (command: string, timeout: number): Table => ({ type: 'command', command, timeout });

export const installsHooks = (hooks: HooksDescription | undefined): boolean => Boolean(hooks?.file ?? hooks?.plugin);

/** Those of a payload's values, or of their items, that are text. */
export const texts = (...values: unknown[]): string[] =>
  values.flat().filter((value): value is string => typeof value === 'string' && value !== '');

export const textOf = (...values: unknown[]): string | undefined => texts(...values)[0];

/** The events and answers that most clients have in common. */
export const USUAL_EVENTS = {
  'session-start': {
    name: 'SessionStart',
    answer: (additionalContext) => ({ hookSpecificOutput: { hookEventName: 'SessionStart', additionalContext } }),
  },
  prompt: { name: 'UserPromptSubmit' },
  stop: { name: 'Stop', answer: (reason) => ({ decision: 'block', reason }) },
} satisfies HooksDescription['events'];
