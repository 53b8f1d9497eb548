import type { LiveSession } from '@shared/contract/sessions';
import { selectSessions } from '@/history/sessions/rows';
import { sweepSessions } from '@/history/sessions/sweep';
import { INTERRUPTED } from '@/history/transcripts/turn';
import { clientName } from './client-name';

/** Longer than any session stays quiet before it counts as interrupted. */
const LATELY_MS = 3 * 60 * 60_000;

let sweeping: Promise<void> | undefined;
let firstSweep: Promise<void> | undefined;

/** Starts no sweep while one is under way. */
export function keepSessionsTrue(): void {
  sweeping ??= sweepSessions().finally(() => (sweeping = undefined));
  firstSweep ??= sweeping;
}

export async function liveSessions(): Promise<LiveSession[]> {
  // Or a client that died while the panel was closed would seem to die now.
  await firstSweep;
  const rows = selectSessions(
    `WHERE (state IN ('working', 'waiting') OR (state = 'interrupted' AND active_at > ?)) AND has_hooks
       AND EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id) ORDER BY started_at DESC`,
    new Date(Date.now() - LATELY_MS).toISOString(),
  );
  return rows.map(({ id, client, root, state, reason }) => ({
    id,
    clientName: clientName(client),
    root,
    state,
    isAsking: state === 'waiting' && reason !== null,
    isStoppedByUser: reason === INTERRUPTED,
  }));
}
