import type { PlanStep } from './sessions';

// What a client tells of a session, in no client's words. Texts are as they came; the record masks them.

export const TRANSCRIPT_FORMATS = ['claude-code', 'codex', 'gemini-cli', 'copilot', 'cursor'] as const;

export interface Transcript {
  format: (typeof TRANSCRIPT_FORMATS)[number];
  /** It need not exist yet. */
  path: string;
}

/** One use of a tool that can change files. */
export interface ToolUse {
  /** Pairs the end with the start, where the client has such an id. */
  id?: string | undefined;
  /** The client's name for the tool. */
  tool: string;
  command?: string | undefined;
  /** The only files that it changes, absolute or from the first of the event's folders. Absent if it can change any. */
  paths?: string[] | undefined;
}

export interface ToolOutcome {
  /** Undefined if the client does not say. */
  failed?: boolean | undefined;
  exitCode?: number | undefined;
  output?: string | undefined;
  /** Without the wait for the user's permission. */
  durationMs?: number | undefined;
}

export type Happening =
  | { kind: 'start' }
  | { kind: 'prompt'; text: string }
  | { kind: 'before-tool'; use: ToolUse }
  | { kind: 'after-tool'; use: ToolUse; outcome: ToolOutcome }
  /** The agent said something, or changed its plan. The turn goes on. */
  | { kind: 'progress'; words?: string | undefined; plan?: PlanStep[] | undefined }
  /** The agent asks the user something in the middle of a turn. */
  | { kind: 'question'; text?: string | undefined }
  /** The turn is over. With `failure` it was cut short, by a usage limit or the user. */
  | { kind: 'stop'; words?: string | undefined; failure?: string | undefined }
  | { kind: 'end' };

export type SessionEvent = Happening & {
  /** The id of the client that runs the agent. */
  client: string;
  /** The client's own id of the session. */
  conversation: string;
  /** Its working folder, or each folder that it has open. */
  folders: string[];
  transcript?: Transcript | undefined;
};

/** What a transcript says of the turn at its end. */
export interface TurnDetails {
  request?: string | undefined;
  /** The last that the agent said. */
  words?: string | undefined;
  plan?: PlanStep[] | undefined;
  /** Set if the turn ends in an error that the client has given up on, or in the user's interruption. */
  failure?: string | undefined;
  /** Each shell command of the turn that has ended, in order. */
  commands: (ToolOutcome & { id?: string | undefined; command: string })[];
}
