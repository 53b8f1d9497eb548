import * as z from 'zod';
import { channel, noInput, pageInput, type RowPage } from './channel';

export interface CallRow {
  id: number;
  at: string;
  client: string;
  /** The id of the client's connection, which tells two of its windows apart. */
  caller: string | null;
  root: string | null;
  tool: string;
  /** The arguments in one line. */
  gist: string;
  /** `waiting` is for approval. A call that is `interrupted` lost its client or its server. */
  outcome: 'running' | 'waiting' | 'succeeded' | 'failed' | 'interrupted' | 'unknown';
  /** Whose tool it is: the client's own, or one of Deckhand's. */
  source: 'client' | 'deckhand';
  /** The id of the session that it is part of. */
  session: string | null;
  /** Without the wait for approval. Unknown until the call ends, and if its server was killed. */
  durationMs: number | null;
  errorCode: string | null;
  exitCode: number | null;
  changeId: number | null;
}

export interface CallDetail extends CallRow {
  /** JSON, with secrets masked. */
  arguments: string;
  errorMessage: string | null;
  /** The end of what a failed command printed, with secrets masked. */
  output: string | null;
  waitedMs: number;
  approval: 'rule' | 'panel' | 'client' | null;
}

export interface ChangeView {
  paths: string[];
  diff: string;
  undoneBy: number | null;
}

const filter = z.string().max(4096).optional();
const idInput = z.strictObject({ id: z.int() });

export const activityChannels = {
  /** Newest first. */
  'activity.page': channel<RowPage<CallRow>>()(
    pageInput.extend({
      root: filter,
      client: filter,
      caller: filter,
      tool: filter,
      query: filter,
      outcome: z.enum(['running', 'succeeded', 'failed', 'changed']).optional(),
    }),
  ),
  'activity.names': channel<{ clients: string[]; tools: string[] }>()(noInput),
  'activity.get': channel<CallDetail>()(idInput),
  'changes.get': channel<ChangeView>()(idInput),
  'changes.undo': channel()(idInput),
};
