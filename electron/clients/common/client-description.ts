import type { Format } from '../editors/documents';
import type { Table } from '../editors/editor';
import type { HooksDescription } from './hooks-description';
import type { Launch } from './launch';
import type { Machine } from './machine';

/** Where our instructions go. */
export interface InstructionsFile {
  path: string;
  /** What a file of our own must start with for the client to load it. */
  frontMatter?: string;
  /** Set where creating the file would hide another that the client falls back on. */
  onlyIfPresent?: boolean;
  /** The name of a file beside it that the client reads instead, unless that is blank. */
  hiddenBy?: string;
  /** Set if the client loads it only because its config lists `item` under `key`. */
  listed?: { key: string; item: string };
}

export interface ClientFiles {
  config: string;
  hooks?: string;
  /** Of several, the first that can be used is. */
  instructions?: InstructionsFile | InstructionsFile[];
  /** A config that the client is giving up. An entry found there moves to `config`. */
  formerConfig?: { path: string; serversKey: string; convert(entry: unknown): unknown };
}

/** The key of an entry that says how long the client waits for a tool. */
export interface ToolTimeout {
  key: string;
  unit: 'seconds' | 'milliseconds';
  /** A value that earlier versions wrote, and that is too short. */
  formerly?: number;
}

export interface HttpAccess {
  url: string;
  /** A command that prints the request headers as JSON. */
  headersCommand: string;
  /** The variable that holds the token, for clients that cannot run a command. */
  tokenVariable: string;
}

export interface Terminal {
  /** The arguments that start it with `prompt`. */
  args(prompt: string): string[];
  /** How to write an `@` that must not attach the file named after it. */
  plainAt?: string;
}

/** All that Deckhand knows about one client. */
export interface ClientDescription {
  id: string;
  name: string;
  /** Its name in memory, if that is not `id`. */
  agentName?: string;
  /** What models call it and what its MCP client calls itself, in lower case with hyphens. */
  agentAliases?: string[];
  /** Lower-case globs for the files and folders of a project from which it starts programs unasked. */
  guardedNames: string[];
  /** The folders that hold its `skills` folder, from a project's root and from the home folder. */
  skills?: { project: string; user: string };
  user(machine: Machine): ClientFiles;
  /** Paths from the project's root. `otherConfig` is used if it alone exists. */
  project?: ClientFiles & { otherConfig?: string };
  /** Whether the client on Windows can be pointed at Deckhand in WSL. */
  throughWsl?: boolean;
  /** The client counts as installed if one of these, its config file, or `program` on PATH exists. */
  markers(machine: Machine): string[];
  /** Set if its config is another client's too, so that neither the file nor our entry shows that this one is there. */
  borrowsConfig?: boolean;
  program?: string;
  /** Absent if `program` cannot open a conversation in a terminal with a given first prompt. */
  terminal?: Terminal;
  /** Whether its servers learn which project is open, from their working folder or MCP roots. */
  tellsProject: 'yes' | 'unknown' | 'has-none';
  /** The variable in which it gives its servers the project. That counts before their working folder. */
  projectVariable?: string;
  /** The variable in which it lists its open folders, with commas. That counts after its MCP roots. */
  foldersVariable?: string;
  /** The name of a folder of its own in which it starts servers, and which is no project. */
  programFolder?: string;
  format: Format;
  serversKey: string;
  /** Set if the file is ours alone, with the entry as the one item of a list. */
  ownFileHeader?: Table;
  /** Top-level values that the client would otherwise add itself. */
  required?: Table;
  /** Entry values that are the user's to change. */
  entryDefaults?: Table;
  /** Absent if the client has no such setting. */
  toolTimeout?: ToolTimeout;
  /** Where an entry holds these, if not under their own names. */
  entryKeys?: { command?: string; env?: string; url?: string };
  /** Undoes what the client does to an entry when it rewrites its config. */
  restoreEntry?(entry: Table): Table;
  stdio(launch: Launch): Table;
  /** Absent if the token could only be given by writing it into the file. */
  http?(access: HttpAccess): Table;
  hooks?: HooksDescription;
  /** What the user must do for a change to take effect. */
  advice: string;
  /** What else it needs to read the token from a variable. */
  tokenAdvice?: string;
}

export const plainStdio = (launch: Launch): Table => ({ ...launch });
export const typedStdio = (launch: Launch): Table => ({ type: 'stdio', ...launch });
export const bearer = (reference: string): Table => ({ headers: { Authorization: `Bearer ${reference}` } });
