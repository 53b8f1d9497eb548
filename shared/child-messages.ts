import type { Reply } from './contract/channel';
import type { ChangeTopic } from './contract/topics';
import type { ErrorInfo } from './errors';
import type { HttpOptions } from './http-options';

/** Sent by the panel over a child's IPC channel, which keeps tokens out of argv and the environment. */
export type ParentMessage =
  | { type: 'serve-stdio'; root: string }
  | { type: 'serve-http'; root: string; options: HttpOptions; token: string }
  /** Whether a person can see the approvals inbox. */
  | { type: 'inbox'; open: boolean }
  | { type: 'query'; id: number; channel: string; input: unknown };

export type ChildMessage =
  | { type: 'listening'; url: string }
  /** The child cannot work until the user changes something, so restarting it is pointless. */
  | { type: 'failed'; error: ErrorInfo }
  | { type: 'origin-rejected'; origin: string }
  | { type: 'heartbeat'; mebibytes: number }
  | { type: 'store-ready' }
  | { type: 'reply'; id: number; reply: Reply<unknown> }
  | { type: 'changed'; topic: ChangeTopic };
