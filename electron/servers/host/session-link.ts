import { PANEL_CLIENT } from '@shared/agent-names';
import { messageOf } from '@shared/errors';
import type { RunningCall } from '@/history/calls/running-call';
import { type Connection, endConnection, turnOfConnection, watchOwnCall } from '@/history/sessions/connection';
import { ancestorPrograms } from '@/platform/processes/lineage';
import { perCaller } from './per-caller';
import type { Session } from './session';

/** The record of sessions must never be why a call fails. */
const report = (error: unknown): undefined =>
  void console.error(`A session could not be recorded: ${messageOf(error)}`);

/** Undefined for the panel's console, where the caller is a person. */
export function connectionOf({ id, client, inputEnded }: Session): Connection | undefined {
  const name = client.name();
  return name === PANEL_CLIENT ? undefined : { id, client: name, ancestors: inputEnded && ancestorPrograms() };
}

/** The connection is looked at now: by the time that the call's row is written, its client may have been killed. */
export function turnFinder(session: Session): (root: string) => number | undefined {
  const connection = connectionOf(session);
  return (root) => {
    try {
      return connection && turnOfConnection(connection, root);
    } catch (error) {
      return report(error);
    }
  };
}

const endWithConnection = perCaller(
  () => ({ id: '' }),
  ({ id }) => Promise.resolve(id).then(endConnection).catch(report),
);

/** Runs `work` between two checkpoints of the caller's session. */
export async function checkpointed<Result>(
  session: Session,
  call: RunningCall,
  work: () => Result | Promise<Result>,
  locations: string[] | undefined,
): Promise<Result> {
  const [connection, { id, root }] = [connectionOf(session), call];
  if (!connection || id === undefined || root === undefined) return work();
  endWithConnection(session).id = session.id;
  const joinTurn = (turnId: number): void => call.note({ turnId });
  const settle = await watchOwnCall(connection, { id, root, joinTurn }, locations).catch(report);
  try {
    return await work();
  } finally {
    await settle?.().catch(report);
  }
}
