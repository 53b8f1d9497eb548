// What a caller and the engine tell each other about language servers.
import type { ServerRules } from '@/code-index/language-kit/server-rules';

/** One server: that of some languages in one project. */
export interface ServerKey {
  languages: string;
  /** The project's absolute path. */
  folder: string;
}

export interface RunningServer extends ServerKey {
  name: string;
  pid: number | undefined;
}

/** Told of all that run, whenever one starts or ends. */
export type OnChange = (running: RunningServer[]) => void;

/** All that starts a server. The caller has found the program, and has the user's approval for it. */
export interface Launch extends Pick<
  ServerRules,
  'name' | 'options' | 'settings' | 'loaded' | 'readsOnDemand' | 'ignoresOverrides' | 'namesOneOfUnion'
> {
  file: string;
  args: string[];
  verbatim?: boolean | undefined;
  env: NodeJS.ProcessEnv;
  /** The protocol's name for the language of each extension that it reads. */
  documentIds: Record<string, string>;
}

export interface Asked {
  key: ServerKey;
  /** Without it, only a server that has been started before is used. */
  launch?: Launch | undefined;
  waitMs: number;
  /** Otherwise a server that has been loading for longer than `waitMs` is not waited for again. */
  isPatient?: boolean;
}

export type Unanswered = { state: 'stopped' | 'loading' } | { state: 'failed' | 'refused'; reason: string };
export type Outcome<Answer> = { state: 'answered'; server: string; answer: Answer } | Unanswered;

/** Lines and columns count from 1, columns in UTF-16 units. The path is absolute if it lies outside the workspace. */
export interface Place {
  path: string;
  line: number;
  column: number;
}

/** A symbol, by one place where its name stands: the `nth` time on that line, from 0. */
export interface Anchor {
  path: string;
  line: number;
  name: string;
  nth: number;
  /** For a member: the name of its class or type. */
  owner?: string | undefined;
  /** For a method: the lines of its declarations in this file, which are several if it is overloaded. */
  methodLines?: number[] | undefined;
}

/** Every place in the code of the server's languages where the name stands is in one of the lists. */
export interface Uses {
  certain: Place[];
  /** Declarations and uses of the methods that it overrides or implements, or that do so with it. */
  related?: Place[] | undefined;
  /** The server cannot tell what these mean. */
  unresolved: Place[];
  /** These mean another symbol. */
  namesakes: Place[];
  /** What the server could not load, which may be why places are unresolved. */
  trouble?: string | undefined;
  /** Why the lists are not whole. */
  gap?: string | undefined;
}

/** Offsets count in the file's text without its byte order mark, and with LF line ends. */
export interface FileEdit {
  path: string;
  /** Of the bytes that the edits were computed from. */
  hash: string;
  edits: { start: number; end: number; old: string; text: string }[];
  movesTo?: string | undefined;
}

export interface Proposal extends Uses {
  files: FileEdit[];
  /** Where the edits take the name away. */
  changed: Place[];
  /** What the server finds with the edits made, if it can tell before they are written. */
  tried?: Checked | undefined;
}

export interface Problem extends Place {
  severity: 'error' | 'warning';
  message: string;
}

export interface Checked {
  problems: Problem[];
  /** Files for which no answer came in time. */
  unchecked: string[];
}
