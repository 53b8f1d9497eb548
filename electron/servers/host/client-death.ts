import { setTimeout as sleep } from 'node:timers/promises';
import { writePending } from '@/history/calls/activity';
import { selectSessions } from '@/history/sessions/rows';
import { sweepSessions } from '@/history/sessions/sweep';
import { isRunning, pidOf } from '@/platform/processes/lineage';

/** Its pipes close a moment before a process has gone. */
const DYING_MS = 100;

/** A killed client runs no hook, but its server sees it go, and can tell its last changes from whatever follows. */
export async function noticeDeathOf(clientPid: number): Promise<void> {
  // Its last calls join a session only while that is open.
  writePending();
  const justDied = (process: string): boolean => pidOf(process) === clientPid;
  const own = selectSessions("WHERE state = 'working' AND process IS NOT NULL").filter(({ process }) =>
    justDied(process ?? ''),
  );
  if (own.some(({ process }) => isRunning(process ?? ''))) await sleep(DYING_MS);
  for (const { root } of own) await sweepSessions({ root, justDied });
}
