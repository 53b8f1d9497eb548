import { rmSync } from 'node:fs';
import type { EngineStatus } from '@shared/engine-status';
import { within } from '@/platform/processes/deadline';
import { Connection } from './connection';
import { allRecords, type EngineRecord, logPath, removeRecord, thisPlace } from './records';

export { enginesFolder } from './records';

const ANSWER_MS = 2000;

/** Undefined for an engine that has ended, whose remains are cleared away. */
async function reach(record: EngineRecord): Promise<Connection | undefined> {
  const connection = await Connection.open(record);
  if (!connection && record.place === thisPlace()) removeRecord(record);
  return connection;
}

async function statusOf(record: EngineRecord): Promise<EngineStatus[]> {
  const connection = await reach(record);
  if (!connection) return [];
  const { id, root, pid, startedAt, version } = record;
  const silent = { id, root, pid, startedAt, version, answering: false, clients: [] };
  try {
    const told = await within(
      ANSWER_MS,
      connection.greet().then(() => connection.call('status')),
    );
    return [{ ...silent, answering: told !== undefined, ...told }];
  } catch {
    return connection.isClosed ? [] : [silent];
  } finally {
    connection.close();
  }
}

/** Every running engine of this data folder, of whichever build. This starts none, and keeps none alive. */
export async function listEngines(): Promise<EngineStatus[]> {
  const engines = (await Promise.all(allRecords().map(statusOf))).flat();
  return engines.sort((a, b) => a.root.localeCompare(b.root) || a.startedAt.localeCompare(b.startedAt));
}

async function stop(record: EngineRecord): Promise<void> {
  const connection = await reach(record);
  if (!connection) return;
  // It ends instead of answering.
  await within(
    ANSWER_MS,
    connection.greet().then(() => connection.call('stop')),
  ).catch(() => {});
  connection.kill();
  removeRecord(record);
  rmSync(logPath(record.id), { force: true });
}

/** The next call that needs one starts a new one. */
export async function stopEngines(isChosen: (engine: Pick<EngineStatus, 'id' | 'root'>) => boolean): Promise<void> {
  await Promise.all(allRecords().filter(isChosen).map(stop));
}

export const stopEngine = (id: string): Promise<void> => stopEngines((engine) => engine.id === id);
