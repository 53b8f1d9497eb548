/**
 * How to run a language server. In every text, `{cache}` stands for a folder of its own outside the project, and
 * `{interpreter}` for the program of that name. The values keep it from writing to the project and from downloading.
 */
export interface ServerRules {
  name: string;
  /** Looked for among the project's own tools, then on PATH. */
  programs: string[];
  args?: string[];
  /** The program is a server only from this version of its npm package. */
  since?: { package: string; major: number };
  /** The program that tells it where the project's libraries are. */
  interpreter?: string[];
  env?: Record<string, string>;
  /** Sent with `initialize`. */
  options?: object;
  /** The answers to `workspace/configuration`. */
  settings?: object;
  /** For one that reports no progress from the start: the notification, and its field, that say whether it has loaded. */
  loaded?: {
    method: string;
    field: string;
    is: unknown;
    isNot?: unknown;
    /** The field, and its values, with which the notification's `message` says what could not be loaded. */
    trouble?: { field: string; is: unknown[] };
  };
  /** It knows a file only once it has been asked about it. */
  readsOnDemand?: boolean;
  /** It takes a method and its overrides for unrelated, so the bases in `class Name(Base):` are followed for it. */
  ignoresOverrides?: boolean;
  /** As the definition of a call on `Ok | Err` it gives the method of only one of them. */
  namesOneOfUnion?: boolean;
}

/** Languages that one server reads together share this object. */
export interface ServerChoice {
  /** As the user is told. */
  languages: string;
  /** The first that is installed is used. */
  servers: ServerRules[];
  install: string;
  /** The outermost folder with one of these is the server's project. Otherwise the workspace is. */
  projectFiles?: string[];
  /** Methods are often called by a name that is built at run time, as in `visit_${kind}`. */
  callsByBuiltNames?: boolean;
  /** By extension, where the protocol's name for a language is not its `id`. */
  documentIds?: Record<string, string>;
}
