import type { ApprovalRequest } from '@shared/contract/approvals';
import { DeckhandError } from '@shared/errors';
import { discardLock, holdMarker, isMarkerHeld, type Release } from '@/platform/storage/process-lock';
import { sql } from '@/platform/storage/sqlite';
import { approvalsDatabase, eraseRequests } from './database';

const DECLARE_EVERY_MS = 1000;

export type Answer = 'once' | 'always' | 'deny';

/** Deletes the rows of processes that have ended, and counts the rest. */
function sweep(table: 'inboxes' | 'requests'): number {
  const database = approvalsDatabase();
  const markers = sql<string>(database, `SELECT marker FROM ${table}`).pluck().all();
  const dead = markers.filter((marker) => !isMarkerHeld(marker));
  for (const marker of dead) {
    if (table === 'requests') eraseRequests(marker);
    else sql(database, 'DELETE FROM inboxes WHERE marker = ?').run(marker);
    discardLock(marker);
  }
  return markers.length - dead.length;
}

/** Declares that a panel shows the queue, until the release or the end of this process. */
export function openInbox(): Release {
  let held: ReturnType<typeof holdMarker> | undefined;
  // Again and again, because the data folder may be deleted, damaged or full for a while.
  function declare(): void {
    try {
      if (held && !isMarkerHeld(held.marker)) held = void held.release();
      held ??= holdMarker();
      sql(approvalsDatabase(), 'INSERT OR IGNORE INTO inboxes (marker) VALUES (?)').run(held.marker);
    } catch {
      // Until it works, agents ask through their clients.
    }
  }
  declare();
  const timer = setInterval(declare, DECLARE_EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    held?.release();
  };
}

export function isInboxOpen(): boolean {
  return sweep('inboxes') > 0;
}

/** The calls that wait for an answer now, oldest first. */
export function listPendingApprovals(): ApprovalRequest[] {
  sweep('requests');
  return sql<Omit<ApprovalRequest, 'reveals'> & { reveals: number }>(
    approvalsDatabase(),
    `SELECT id, at, expires_at AS expiresAt, client, caller, root, tool, detail, reveals FROM requests
     WHERE answer IS NULL ORDER BY id`,
  )
    .all()
    .map((request) => ({ ...request, reveals: request.reveals === 1 }));
}

/** For the panel alone: no tool and no command may lead here, or an agent could approve itself. */
export function answerApproval(id: number, answer: Answer): void {
  sweep('requests');
  const update = sql(approvalsDatabase(), 'UPDATE requests SET answer = ? WHERE id = ? AND answer IS NULL');
  if (update.run(answer, id).changes > 0) return;
  throw new DeckhandError(
    'APPROVAL_GONE',
    'That request is no longer waiting: it was answered, it timed out or its agent has left.',
    'If the action is still wanted, have the agent try it again.',
  );
}
