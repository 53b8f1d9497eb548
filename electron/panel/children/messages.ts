import type { ChangeTopic } from '@shared/contract/topics';
import type { ErrorInfo } from '@shared/errors';
import type { HttpOptions } from '@shared/http-options';

/** What the panel may ask of a server child. Its IPC channel keeps tokens out of argv and the environment. */
export interface ServerCalls {
  serveStdio(root: string): Promise<void>;
  /** Gives the endpoint's URL. */
  serveHttp(root: string, options: HttpOptions, token: string): Promise<string>;
}

export interface StoreCalls {
  query(channel: string, input: unknown): unknown;
  /** Whether a person can see the approvals inbox. */
  setInboxOpen(open: boolean): void;
}

/** What a child says unasked. */
export type ChildMessage =
  /** The child cannot work until the user changes something, so restarting it is pointless. */
  | { type: 'failed'; error: ErrorInfo }
  | { type: 'origin-rejected'; origin: string }
  | { type: 'heartbeat'; mebibytes: number }
  | { type: 'changed'; topic: ChangeTopic };
