import type { IndexingProgress } from '@shared/engine-status';
import { within } from '@/platform/processes/deadline';
import type { Asker } from './asker';
import { followerOf, type Update } from './freshness';
import { indexingProgress, indexStatus } from './index-store';

/** With the loading of what is there by then, a call stays within 15 s. */
export const INDEX_WAIT_MS = 10_000;
const SHORTEST_WAIT_MS = 1000;

/**
 * How long a call waits for indexing:
 * - `usual`: until the run has taken ten seconds, and for one second at least.
 * - `brief`: the same, but only one second while another process works on an index that was whole.
 * - `unlimited`: to its end, for a command that has nothing else to do.
 */
export type Patience = 'brief' | 'usual' | 'unlimited';

/** Says that an answer comes from an index that is still being brought up to date. */
export interface Behind {
  partial: true;
  note: string;
  indexing?: IndexingProgress | undefined;
}

export function behind(root: string): Behind {
  const indexing = indexingProgress(root);
  const extent = indexing ? `, at ${indexing.done} of ${indexing.total} files` : '';
  return {
    partial: true,
    note: `Indexing is under way${extent}. Results may be missing; ask again shortly.`,
    indexing,
  };
}

/** Brings the index up to date. Undefined if that takes too long; it then goes on by itself. */
export async function freshIndex(
  root: string,
  { output }: Asker,
  patience: Patience,
  { distrust = false } = {},
): Promise<Update | undefined> {
  const follower = followerOf(root);
  const fresh = follower.ensureFresh(output, distrust);
  if (patience === 'unlimited') return fresh;
  const askedAt = Date.now();
  for (;;) {
    const update = await within(SHORTEST_WAIT_MS, fresh);
    if (update) return update;
    const { since = askedAt, isWaiting } = follower.running ?? {};
    if (Date.now() - Math.min(since, askedAt) >= INDEX_WAIT_MS) return undefined;
    if (patience === 'brief' && isWaiting && indexStatus(root)) return undefined;
  }
}
