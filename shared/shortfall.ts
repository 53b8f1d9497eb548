import type { ErrorCode } from './error-codes';

/** In a call's `_meta` it asks how a call failed that answers with `ok`, and in the result's it says so. */
export const SHORTFALL_KEY = 'deckhand/shortfall';

/** How a call failed that still has an answer to give, such as a command that exited with 1. */
export interface Shortfall {
  code: ErrorCode;
  message: string;
  exitCode?: number;
  /** The end of what the command printed. */
  output?: string;
}

export const INTERRUPTED = { code: 'interrupted', message: 'The connection ended before the call did.' } as const;
