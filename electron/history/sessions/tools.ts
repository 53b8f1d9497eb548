import { statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { ToolOutcome, ToolUse } from '@shared/session-events';
import { realLocation } from '@/platform/files/confine';
import { ancestors, isInside, relativePosix } from '@/platform/files/paths';
import { findStore } from '../checkpoints/store';
import { doubtClaims, startWatch, watchesOf } from '../checkpoints/watches';
import { doubtBystanders } from './call-doubts';
import { beginClientCall, endClientCall, findClientCall, hasFailed } from './client-calls';
import { holds, openSession, sessionsOf, type Speaker } from './open';
import { lastTurn, now, type SessionRow, type TurnRow } from './rows';
import { pathsIn, settleWatches, watchCall } from './tool-watch';
import { beginTurn, reopenTurn } from './turns';

/** A use of a tool, with the session that it belongs to. */
export interface PlacedUse {
  session: SessionRow;
  /** Its paths are from the session's root, where they lie under it. */
  use: ToolUse;
  /** The real places of the files that it names. */
  locations: string[] | undefined;
}

/** An edit belongs to the checkout of its file, which need not be the one that the agent stands in. */
export async function placeUse(speaker: Speaker, folder: string, use: ToolUse): Promise<PlacedUse | undefined> {
  const locations = use.paths?.map((path) => realLocation(resolve(folder, path)));
  const here = await openSession(speaker, folder);
  const [first] = locations ?? [];
  const isElsewhere = first !== undefined && !(here && holds(here, first));
  const around =
    isElsewhere && [...ancestors(dirname(first))].find((each) => statSync(each, { throwIfNoEntry: false }));
  const session = (around && (await openSession(speaker, around, { onlyIfKept: true }))) || here;
  if (!session) return undefined;
  const paths = locations?.map((each) => (isInside(session.root, each) ? relativePosix(session.root, each) : each));
  return { session, use: { ...use, paths }, locations };
}

/** The turn that a tool is part of. In a second checkout it has the request that was made in the first. */
async function workingTurn(session: SessionRow): Promise<TurnRow> {
  const turn = lastTurn(session);
  if (turn && !turn.ended_at) return turn;
  const going = sessionsOf(session.conversation)
    .map(lastTurn)
    .find((each) => each && !each.ended_at);
  if (going || !turn || session.state === 'ended') return beginTurn(session, going?.request ?? undefined);
  await reopenTurn(session, turn);
  return turn;
}

export async function beforeTool({ session, use, locations }: PlacedUse): Promise<void> {
  if (use.id && findClientCall(session.conversation, use)) return;
  const turn = await workingTurn(session);
  const callId = beginClientCall(session, turn, use);
  // A command can reach into any checkout that the conversation is at work in.
  for (const each of sessionsOf(session.conversation)) {
    const eachTurn = each.id === session.id ? turn : lastTurn(each);
    if (eachTurn && !eachTurn.ended_at) await watchCall(each, eachTurn, callId, locations);
  }
}

/** For a call whose start was not told: it may have done whatever has happened since the session was last heard of. */
async function beginLate({ session, use, locations }: PlacedUse): Promise<{ id: number; at: string }> {
  const turn = await workingTurn(session);
  const id = beginClientCall(session, turn, use);
  const store = session.scope ? findStore(session.root) : undefined;
  if (store) {
    const isExact = watchesOf(store).some((watch) => watch.turn_id === turn.id && watch.is_exact);
    const paths = locations && pathsIn(store, locations);
    startWatch(store, { turnId: turn.id, callId: id, paths, isExact, since: Date.parse(session.active_at) });
  }
  return { id, at: now() };
}

export async function afterTool(placed: PlacedUse, outcome: ToolOutcome): Promise<void> {
  const call = findClientCall(placed.session.conversation, placed.use) ?? (await beginLate(placed));
  endClientCall(call, outcome);
  const watches = await settleWatches(({ call_id }) => call_id === call.id, outcome.durationMs);
  for (const watch of watches) {
    // An edit often fails just because somebody else has changed the file.
    if (watch.paths && hasFailed(outcome)) doubtClaims(watch);
    else doubtBystanders(watch);
  }
}
