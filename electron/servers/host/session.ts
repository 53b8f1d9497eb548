import type { AccessLevel } from '@shared/access';
import type { Sampler } from '@/models/language/types';

/** What sets a server apart, other than what it offers. */
export interface ServerTraits {
  name: string;
  /** The access level in a project that was never added as a workspace. */
  unaddedAccess: AccessLevel;
  /** Whether the folder the server starts in is its root, even inside a larger repository. */
  rootIsWorkingFolder?: boolean;
}

export interface ServeOptions {
  root?: string;
  shell?: string;
}

export interface Workspace {
  /** A real path. */
  root: string;
  access: AccessLevel;
  /** Whether the user added it, in the panel or with `deckhand workspace add`. */
  added: boolean;
}

/** What a server can learn from, or ask of, the client at the other end. */
export interface ClientPeer {
  name(): string;
  /** The folders that the client has open; empty if it does not say. */
  roots(): Promise<string[]>;
  /** The way to the client's own model, if it offers sampling. */
  sampler(): Sampler | undefined;
  /** Has the client put a question to its user. Undefined if it cannot, and `declined` if it gets no choice. */
  choose<Choice extends string>(
    question: string,
    labels: Record<Choice, string>,
    signal: AbortSignal,
  ): Promise<Choice | 'declined' | undefined>;
}

/** One client's connection. Tools keep what belongs to it with `perCaller`. */
export interface Session {
  /** Tells this caller from every other, also from a second window of the same client. */
  id: string;
  definition: ServerTraits;
  options: ServeOptions;
  client: ClientPeer;
  /** Aborts when the connection ends. */
  closed: AbortSignal;
  /** Aborts when the client closes stdin. Its calls get a moment to finish, but none is approved any more. */
  inputEnded?: AbortSignal;
  /** Its answers go to a model's provider, so they are masked at every level, and nobody is asked. */
  alwaysMasked?: boolean;
}
