import type * as z from 'zod';
import type { ErrorCode } from '@shared/error-codes';
import type { Shortfall } from '@shared/shortfall';
import type { Session, Workspace } from './session';

/**
 * What a call does, which decides who may make it:
 * - `read` changes nothing, and `record` writes only Deckhand's own data: allowed at every level.
 * - `reveal` shows secrets unmasked: needs approval below `full`.
 * - `edit` changes workspace files: refused at `read`.
 * - `guarded` runs code, reaches the network or discards work: needs approval at `ask`.
 * - `delegate` only passes the call on to another tool, which is checked in its turn.
 */
export type Effect = 'read' | 'record' | 'reveal' | 'edit' | 'guarded' | 'delegate';

export interface Intent {
  effect: Effect;
  /** The exact command or change, for the person asked to approve it. Defaults to the arguments. */
  detail?: string;
  /** Needs approval at `full` too. */
  isAlwaysAsked?: boolean;
}

export interface Availability {
  available: boolean;
  /** What was found, or what is missing and how to get it. */
  note: string;
}

export type ToolResult = object;

/** Tools load on first use, which keeps `initialize` fast. */
export interface ToolSource {
  /** Published by `tools/list`. */
  tools(): Promise<Tool[]>;
  /** Reached through the router. Given a name, it may leave out every other tool. */
  routedTools?(wanted?: string): Promise<Tool[]>;
}

export interface ToolCatalog {
  parts: ToolSource[];
}

/** A connection, and the tools that it can reach. */
export interface Caller {
  session: Session;
  catalog: ToolCatalog;
}

export interface ToolContext extends Caller {
  signal: AbortSignal;
  /** The workspace of this call. Throws, saying how to choose one, if there is none. */
  workspace(): Promise<Workspace>;
  /** Files this call's activity under `root`, for tools that do not go by the workspace. Throws if the tool is off there. */
  attributeTo(root: string): void;
  /** Checks access again, for a call that learns only while running that it does more than it declared. */
  authorize(intent: Intent): Promise<void>;
  /** The call came through a router that only reads, so it may put no question to the user. */
  onlyReads: boolean;
  /** Runs `work` between two checkpoints, so that its changes to `locations`, or to any file, can be rewound. */
  checkpointed<Result>(work: () => Result | Promise<Result>, locations?: string[]): Promise<Result>;
  /** Links this call's activity to an entry of the change journal. */
  linkChange(changeId: number): void;
  /** Records this call as failed, though it answers with `ok`. */
  reportShortfall(shortfall: Shortfall): void;
  /** Keeps this call's activity running after its answer, until `work` gives the outcome. */
  continuesAs(work: Promise<Shortfall | undefined>): void;
  /** Tells a client that asked for progress. The host itself reports that a long call is alive. */
  progress(step: number, message: string): void;
  /** Calls another tool through the same validation, access check and activity record. */
  dispatch(tool: Tool, rawArguments: unknown): Promise<ToolResult>;
}

export interface Tool<Input extends z.ZodObject = z.ZodObject> {
  name: string;
  description: string;
  /** Everyday words and phrases for the job, which `discover_tools` matches but does not show. */
  keywords?: string[];
  input: Input;
  example?: z.input<Input>;
  /** The most that any call does. */
  effect: Effect;
  /** For a tool that starts programs, which may change any file. */
  runsPrograms?: boolean;
  /** For a `delegate` that passes on only calls which change nothing. */
  onlyReads?: boolean;
  /** Narrows `effect` to what one call does. */
  intent?(input: z.output<Input>, context: ToolContext): Intent | Promise<Intent>;
  /** What is left of a tool that can edit or run things at access level `read`, such as `dry runs`. */
  readOnlyUse?: string;
  /** For a tool that needs something this machine or project may lack. */
  availability?(workspace: Workspace, session: Session): Availability | Promise<Availability>;
  /** The only arguments that the activity record may keep, for a tool whose text the user must be able to erase. */
  recordedArguments?: string[];
  /** Replaces the code `invalid_arguments`. */
  invalidInputCode?: ErrorCode;
  run(input: z.output<Input>, context: ToolContext): ToolResult | Promise<ToolResult>;
}

export function defineTool<Input extends z.ZodObject>(tool: Tool<Input>): Tool<Input> {
  return tool;
}
