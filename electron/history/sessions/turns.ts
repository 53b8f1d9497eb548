import { type Stats, statSync } from 'node:fs';
import type { Transcript, TurnDetails } from '@shared/session-events';
import { NO_HEAD, readHead } from '@/platform/git/head';
import { statement } from '../calls/database';
import { checkpoint } from '../checkpoints/checkpoint';
import { startWatch } from '../checkpoints/watches';
import { doubtBystanders, doubtCutOff } from './call-doubts';
import { abandonClientCall, clientCallsOf, fillOutcomes } from './client-calls';
import { keptLine, keptPlan, keptText } from './kept-text';
import { isStillRecorded } from './open';
import { lastTurn, now, type SessionRow, type TurnRow, updateSession, updateTurn } from './rows';
import { noteGap, settleWatches, storeFor } from './tool-watch';

const TITLE_LENGTH = 100;
const LATE_LINES_MS = 60_000;

const transcriptOf = ({ transcript }: SessionRow) => (transcript ? (JSON.parse(transcript) as Transcript) : undefined);

export function transcriptStats(session: SessionRow): Stats | undefined {
  try {
    return statSync(transcriptOf(session)?.path ?? '', { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

const transcriptSize = (session: SessionRow): number => transcriptStats(session)?.size ?? 0;

export function noteProgress(turn: TurnRow, { words, plan }: Pick<TurnDetails, 'words' | 'plan'>): void {
  updateTurn(turn, { last_words: words?.trim() ? keptText(words) : undefined, plan: plan && keptPlan(plan) });
}

/** Takes from the transcript what the hooks did not tell. Returns what cut the turn short, if it says so. */
export async function catchUp(session: SessionRow, turn: TurnRow): Promise<string | undefined> {
  const transcript = transcriptOf(session);
  if (!transcript) return undefined;
  updateSession(session, { transcript_size: transcriptSize(session) });
  const details = (await import('../transcripts')).readTurn(transcript, turn.transcript_offset);
  // Once the turn is over, the end of the transcript may be a later one, perhaps one that was not to be recorded.
  if (turn.ended_at && details.request && keptText(details.request) !== turn.request) return undefined;
  noteProgress(turn, details);
  fillOutcomes(turn, details.commands);
  if (!turn.request && details.request) {
    updateTurn(turn, { request: keptText(details.request) });
    updateSession(session, { title: session.title ?? keptLine(details.request, TITLE_LENGTH) });
  }
  return details.failure;
}

export function hasTranscriptGrown(session: SessionRow): boolean {
  return transcriptSize(session) !== (session.transcript_size ?? 0);
}

/** Some clients write a turn's last words, or its error, only after the hook that ends it. */
export async function catchUpLate(session: SessionRow, turn: TurnRow): Promise<void> {
  if (session.transcript_size === null) return;
  const lateUntil = Date.parse(turn.ended_at ?? '') + LATE_LINES_MS;
  const failure = hasTranscriptGrown(session) && (await isStillRecorded(session)) && (await catchUp(session, turn));
  if (failure && turn.failure) {
    updateTurn(turn, { failure: keptLine(failure) });
    if (session.state === 'interrupted') updateSession(session, { reason: turn.failure });
  }
  if (Date.now() > lateUntil) updateSession(session, { transcript_size: null });
}

/**
 * From now on, what changes outside any tool is noted as possibly this turn's. With `askedMs`, the time of its request,
 * all files are looked at first, unless the end of the turn before has just done that.
 */
async function watchTurn(session: SessionRow, turn: TurnRow, askedMs?: number): Promise<void> {
  const store = await storeFor(session, turn);
  if (!store || !session.has_hooks) return;
  // A call takes a checkpoint of its own, so only a failure of that one leaves a gap.
  const isExact = askedMs !== undefined && ((store.looked_ms ?? 0) >= askedMs || !(await checkpoint(store.root)));
  startWatch(store, { turnId: turn.id, isExact });
}

export async function beginTurn(session: SessionRow, text: string | undefined, askedMs?: number): Promise<TurnRow> {
  const request = text?.trim() ? keptText(text) : null;
  const head = session.repository ? await readHead(session.root).catch(() => NO_HEAD) : NO_HEAD;
  const turn = statement<TurnRow>(
    `INSERT INTO turns (session_id, number, request, started_at, git_branch, git_commit, transcript_offset)
     SELECT @id, ifnull(max(number), 0) + 1, @request, @at, @branch, @commit, @offset FROM turns WHERE session_id = @id
     RETURNING *`,
  ).get({ ...head, id: session.id, request, at: now(), offset: transcriptSize(session) }) as TurnRow;
  if (!session.title && request) updateSession(session, { title: keptLine(request, TITLE_LENGTH) });
  await watchTurn(session, turn, askedMs);
  return turn;
}

/** Another hook, or a background task, has set the agent to work again with no new request. */
export async function reopenTurn(session: SessionRow, turn: TurnRow): Promise<void> {
  updateTurn(turn, { ended_at: null, failure: null });
  await watchTurn(session, turn);
}

export interface Ending {
  words?: string | undefined;
  failure?: string | undefined;
  /** The client is gone: since a moment ago, or since nobody knows when. */
  died?: 'just-now' | 'earlier';
}

export const KILLED: Ending = { failure: 'The client was closed or killed in the middle of a turn.', died: 'earlier' };

const abandonCalls = (turn: TurnRow): void =>
  clientCallsOf(turn)
    .filter(({ state }) => state === 'running')
    .forEach(abandonClientCall);

/** Closes the session's open turn, and returns it. */
export async function endTurn(session: SessionRow, { words, failure, died }: Ending): Promise<TurnRow | undefined> {
  const turn = lastTurn(session);
  if (!turn || turn.ended_at) return undefined;
  const [watches, told] = await Promise.all([
    settleWatches(({ turn_id }) => turn_id === turn.id),
    catchUp(session, turn),
  ]);
  abandonCalls(turn);
  for (const watch of watches.filter(({ call_id }) => call_id !== null)) {
    if (died === 'just-now') doubtBystanders(watch);
    else doubtCutOff(watch, died !== undefined);
  }
  noteProgress(turn, { words });
  const cause = told ?? failure;
  updateTurn(turn, {
    ended_at: died === 'earlier' ? session.active_at : now(),
    failure: cause ? keptLine(cause) : null,
  });
  return turn;
}

/** For a session whose record the user has stopped in the middle of a turn. It looks at no file. */
export function leaveTurn(session: SessionRow): void {
  const turn = lastTurn(session);
  if (turn && !turn.ended_at) {
    statement('DELETE FROM watches WHERE turn_id = ?').run(turn.id);
    abandonCalls(turn);
    noteGap(turn, 'The record was paused or switched off during this turn.');
    updateTurn(turn, { ended_at: now() });
  }
  if (session.state !== 'ended') updateSession(session, { state: 'ended', reason: null, transcript_size: null });
}
