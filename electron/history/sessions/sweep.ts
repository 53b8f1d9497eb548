import { messageOf } from '@shared/errors';
import { isRunning } from '@/platform/processes/lineage';
import { statement } from '../calls/database';
import { isStillRecorded } from './open';
import { lastTurn, selectSessions, type SessionRow, type TurnRow, updateSession } from './rows';
import {
  catchUp,
  catchUpLate,
  type Ending,
  endTurn,
  hasTranscriptGrown,
  KILLED,
  leaveTurn,
  transcriptStats,
} from './turns';

const MINUTE_MS = 60_000;
const QUIET_MS = 10 * MINUTE_MS;
/** A command can run, and a question wait, for much longer than a model thinks. */
const QUIET_IN_CALL_MS = 120 * MINUTE_MS;
/** The question itself reaches the transcript within this time. */
const QUESTION_WRITTEN_MS = 5000;
/** An editor's process outlives its conversations. */
const IDLE_MS = 8 * 60 * MINUTE_MS;

const quietFor = ({ active_at }: SessionRow): number => Date.now() - Date.parse(active_at);

async function endingOf(session: SessionRow, turn: TurnRow): Promise<Ending | undefined> {
  const written = transcriptStats(session);
  if (written && hasTranscriptGrown(session)) {
    const failure = await catchUp(session, turn);
    if (failure) return { failure };
    // An agent that only reads runs no hook.
    const writtenAt = new Date(Math.min(written.mtimeMs, Date.now())).toISOString();
    // A question about a read, or about another server's tool, has no hook for its answer.
    if (written.mtimeMs > Date.parse(session.active_at) + QUESTION_WRITTEN_MS)
      updateSession(session, { state: 'working', reason: null });
    if (writtenAt > session.active_at) updateSession(session, { active_at: writtenAt });
  }
  const hasOpenCall = statement("SELECT 1 FROM calls WHERE turn_id = ? AND state IN ('running', 'waiting')").get(
    turn.id,
  );
  const limit = hasOpenCall || session.state === 'waiting' ? QUIET_IN_CALL_MS : QUIET_MS;
  return quietFor(session) > limit ? { failure: 'It went quiet in the middle of a turn.', died: 'earlier' } : undefined;
}

async function sweep(session: SessionRow, died: NonNullable<Ending['died']>): Promise<void> {
  const turn = lastTurn(session);
  const isGone = session.process !== null && isRunning(session.process) === false;
  if (!turn || turn.ended_at) {
    if (turn) await catchUpLate(session, turn);
    if (session.state === 'waiting' && (isGone || quietFor(session) > IDLE_MS))
      updateSession(session, { state: 'ended', reason: null });
    return;
  }
  if (!(await isStillRecorded(session))) return leaveTurn(session);
  const ending = isGone ? { ...KILLED, died } : await endingOf(session, turn);
  const ended = ending && (await endTurn(session, ending));
  if (ended) updateSession(session, { state: 'interrupted', reason: ended.failure });
}

/**
 * A client that is killed or runs out of its allowance calls no hook, so its session ends only when somebody looks.
 * `justDied` says of a session's process that it was there a moment ago. Never throws.
 */
export async function sweepSessions(
  only: { root?: string; justDied?: (process: string) => boolean } = {},
): Promise<void> {
  const { root, justDied } = only;
  try {
    const unsettled = "state IN ('working', 'waiting') OR transcript_size >= 0";
    for (const session of selectSessions(`WHERE (${unsettled}) AND root = coalesce(?, root)`, root)) {
      await sweep(session, session.process && justDied?.(session.process) ? 'just-now' : 'earlier');
    }
  } catch (error) {
    // Reading must still work on a full disk.
    console.error(`Sessions could not be brought up to date: ${messageOf(error)}`);
  }
}
