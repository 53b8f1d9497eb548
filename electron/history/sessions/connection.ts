import { canonicalAgent } from '@shared/agent-names';
import { isInside } from '@/platform/files/paths';
import { ownIdentity } from '@/platform/processes/lineage';
import { doubtBystanders } from './call-doubts';
import { isStillRecorded, openSession, sessionsOf } from './open';
import { lastTurn, now, selectSessions, type SessionRow, type TurnRow, updateSession, updateTurn } from './rows';
import { settleWatches, watchCall } from './tool-watch';
import { beginTurn } from './turns';

/** A client's connection to one of Deckhand's servers. */
export interface Connection {
  id: string;
  /** The name that the client gave. */
  client: string;
  /** The programs above this process, if the client started it. */
  ancestors: string[] | undefined;
}

/** Without hooks nobody says where a turn ends, so a pause of this length does. */
const TURN_PAUSE_MS = 5 * 60_000;

/** MCP does not say which conversation a call comes from. It is the latest of the client above us, or of that name. */
export function sessionOfConnection({ id, client, ancestors }: Connection, root: string): SessionRow | undefined {
  const here = selectSessions(
    "WHERE state IN ('working', 'waiting') AND has_hooks ORDER BY state DESC, active_at DESC",
  ).filter((session) => isInside(session.root, root));
  const isNamesake = (session: SessionRow): boolean => canonicalAgent(session.client) === canonicalAgent(client);
  const above = here.filter(({ process }) => process && ancestors?.includes(process));
  return (
    above.find(isNamesake) ??
    above.find(({ process }) => process === ancestors?.[0]) ??
    here.find((session) => isNamesake(session) && !(ancestors?.length && session.process)) ??
    sessionsOf(id).find((session) => isInside(session.root, root))
  );
}

/** The turn that a call which changes nothing is shown in. */
export function turnOfConnection(connection: Connection, root: string): number | undefined {
  const session = sessionOfConnection(connection, root);
  return session && lastTurn(session)?.id;
}

async function turnForChange(connection: Connection, root: string): Promise<[SessionRow, TurnRow] | undefined> {
  const speaker = { client: canonicalAgent(connection.client), conversation: connection.id, hasHooks: false };
  const session = sessionOfConnection(connection, root) ?? (await openSession(speaker, root, { onlyIfKept: true }));
  if (!session || !(await isStillRecorded(session, root))) return undefined;
  const last = lastTurn(session);
  const hasPaused = !session.has_hooks && Date.now() - Date.parse(session.active_at) > TURN_PAUSE_MS;
  const turn = last && !hasPaused ? last : await beginTurn(session, undefined);
  if (session.has_hooks) {
    // The client may have asked the user about this very call.
    if (!turn.ended_at) updateSession(session, { state: 'working', reason: null, active_at: now() });
    return [session, turn];
  }
  updateTurn(turn, { ended_at: null });
  updateSession(session, {
    state: 'working',
    process: session.process ?? ownIdentity(),
    told_at: null,
    active_at: now(),
  });
  return [session, turn];
}

/** Takes a checkpoint before a call of Deckhand's own, and gives the function that takes the one after it. */
export async function watchOwnCall(
  connection: Connection,
  call: { id: number; root: string; joinTurn(turnId: number): void },
  locations: string[] | undefined,
): Promise<(() => Promise<void>) | undefined> {
  const [session, turn] = (await turnForChange(connection, call.root)) ?? [];
  if (!session || !turn) return undefined;
  call.joinTurn(turn.id);
  await watchCall(session, turn, call.id, locations);
  return async () => {
    (await settleWatches(({ call_id }) => call_id === call.id)).forEach(doubtBystanders);
    if (!session.has_hooks) updateTurn(turn, { ended_at: now() });
    updateSession(session, { active_at: now(), state: session.has_hooks ? undefined : 'waiting' });
  };
}

/** Ends the sessions that were nothing but this connection. */
export function endConnection(id: string): void {
  for (const session of sessionsOf(id)) if (session.state === 'waiting') updateSession(session, { state: 'ended' });
}
