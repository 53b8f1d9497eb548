import type { SessionEvent } from '@shared/session-events';
import { ancestorPrograms, isRunning } from '@/platform/processes/lineage';
import { checkpoint } from '../checkpoints/checkpoint';
import { openStore } from '../checkpoints/store';
import { keptLine } from './kept-text';
import { isStillRecorded, openSession, sessionsOf, type Speaker } from './open';
import { lastTurn, now, type SessionRow, updateSession } from './rows';
import { afterTool, beforeTool, placeUse } from './tools';
import { beginTurn, catchUpLate, endTurn, KILLED, leaveTurn, noteProgress } from './turns';

const LEFT_MID_TURN = 'The client ended in the middle of a turn.';

/** Notes that the client is there, and where its transcript is. */
function hearFrom(session: SessionRow, { kind, transcript }: SessionEvent): void {
  // A session that is taken up again has a new process.
  const isKnown = kind !== 'start' && session.process && isRunning(session.process) !== false;
  updateSession(session, {
    process: isKnown ? undefined : (ancestorPrograms()[0] ?? null),
    transcript: transcript && JSON.stringify(transcript),
  });
}

/** A session that is taken up again may have been killed, and nobody have looked since. */
async function endIfKilled(session: SessionRow, { kind }: SessionEvent): Promise<void> {
  if (kind === 'start' && session.process && isRunning(session.process) === false) await endTurn(session, KILLED);
}

function setState(session: SessionRow, state: SessionRow['state'], reason: string | null = null): void {
  updateSession(session, { state, reason, active_at: now(), told_at: state === 'working' ? null : undefined });
}

async function start(session: SessionRow): Promise<void> {
  const turn = lastTurn(session);
  // It also comes after a compaction, in the middle of a turn.
  if (!turn || turn.ended_at) updateSession(session, { state: 'waiting', reason: null, active_at: now() });
  const store = session.scope ? await openStore(session.root, session.scope) : undefined;
  // The first checkpoint is the long one, and can be taken while the user types.
  if (store?.looked_ms === null) await checkpoint(store.root);
}

async function apply(session: SessionRow, event: SessionEvent): Promise<void> {
  const turn = lastTurn(session);
  const isInTurn = turn !== undefined && !turn.ended_at;
  if (event.kind === 'start') return start(session);
  if (turn?.ended_at) await catchUpLate(session, turn);
  if (event.kind === 'prompt') {
    const askedMs = Date.now();
    await endTurn(session, {});
    setState(session, 'working');
    await beginTurn(session, event.text, askedMs);
  } else if (event.kind === 'progress') {
    if (isInTurn) setState(session, 'working');
    if (isInTurn || (turn && !turn.last_words)) noteProgress(turn, event);
  } else if (event.kind === 'question') {
    if (isInTurn) setState(session, 'waiting', keptLine(event.text || 'It has a question for you.'));
  } else if (event.kind === 'stop') {
    // A second stop follows the reminder to save a handoff, and its words are about that.
    const ended = await endTurn(session, event);
    if (ended) setState(session, ended.failure ? 'interrupted' : 'waiting', ended.failure);
  } else if (event.kind === 'end') {
    const { failure } = (await endTurn(session, { failure: LEFT_MID_TURN, died: 'just-now' })) ?? turn ?? {};
    setState(session, failure ? 'interrupted' : 'ended', failure ?? null);
  }
}

async function sessionsFor(speaker: Speaker, { kind, folders }: SessionEvent): Promise<SessionRow[]> {
  const opened = new Map<string, SessionRow>();
  for (const folder of kind === 'start' || kind === 'prompt' ? folders : []) {
    const session = await openSession(speaker, folder);
    if (session) opened.set(session.id, session);
  }
  const others: SessionRow[] = [];
  for (const session of sessionsOf(speaker.conversation).filter(({ id }) => !opened.has(id))) {
    if (!(await isStillRecorded(session))) leaveTurn(session);
    else if (kind === 'prompt') await apply(session, { ...speaker, folders, kind: 'stop' });
    else if (kind !== 'start') others.push(session);
  }
  return [...opened.values(), ...others];
}

/** Adds what a client's hook has told to the record, and takes the checkpoints that go with it. */
export async function recordEvent(event: SessionEvent): Promise<void> {
  const speaker = { client: event.client, conversation: event.conversation, hasHooks: true };
  if (event.kind !== 'before-tool' && event.kind !== 'after-tool') {
    for (const session of await sessionsFor(speaker, event)) {
      await endIfKilled(session, event);
      hearFrom(session, event);
      await apply(session, event);
    }
    return;
  }
  const placed = event.folders[0] === undefined ? undefined : await placeUse(speaker, event.folders[0], event.use);
  // This also closes the turns of places where the record has been stopped.
  if (!placed) return void (await sessionsFor(speaker, event));
  hearFrom(placed.session, event);
  await (event.kind === 'before-tool' ? beforeTool(placed) : afterTool(placed, event.outcome));
  if (!lastTurn(placed.session)?.ended_at) setState(placed.session, 'working');
}
