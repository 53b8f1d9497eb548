import { once } from 'node:events';
import { chmodSync, existsSync, rmSync, utimesSync } from 'node:fs';
import { createServer } from 'node:net';
import type { EngineClient } from '@shared/engine-status';
import { VERSION } from '@shared/version';
import { neverParseInThisThread } from '@/code-index/analyse-in-parallel';
import { followerOf } from '@/code-index/freshness';
import { hasIndex, indexingProgress, indexStatus } from '@/code-index/index-store';
import { writeTextAtomically } from '@/platform/files/text-files';
import { onStopSignal } from '@/platform/processes/children';
import { generateToken } from '@/platform/secrets/tokens';
import { newAddress } from './address';
import { allowLanguageServers } from './language-servers/on-demand';
import { type Host, serveConnection } from './member';
import { engineId, type EngineRecord, logPath, readRecord, recordPath, removeRecord, thisPlace } from './records';
import { announceRunning } from './running-servers';

const LOOK_EVERY_MS = 3000;
/** Long enough for a client that restarts, or for the next agent to take over. */
const LINGER_MS = 90_000;

/** Runs the engine of the checkout at `root`, and ends the process when nobody needs it or can find it. */
export async function serveEngine(root: string): Promise<void> {
  const record: EngineRecord = {
    id: engineId(root),
    root,
    pid: process.pid,
    place: thisPlace(),
    startedAt: new Date().toISOString(),
    version: VERSION,
    address: newAddress(),
    key: generateToken(),
    proof: generateToken(),
  };
  neverParseInThisThread();
  allowLanguageServers(root, (running) => announceRunning(root, running));
  const clients = new Set<EngineClient>();
  let usedAt = Date.now();

  const isFindable = (): boolean =>
    readRecord(record.id)?.key === record.key && (process.platform === 'win32' || existsSync(record.address));

  function noteChange(): void {
    usedAt = Date.now();
    try {
      utimesSync(recordPath(record.id), new Date(), new Date());
    } catch {
      // Only the panel goes by the record's time.
    }
  }

  const host: Host = {
    record,
    admit(client) {
      clients.add(client);
      noteChange();
      return () => clients.delete(client) && noteChange();
    },
    status: () => ({
      mebibytes: Math.round(process.memoryUsage.rss() / 2 ** 20),
      files: indexStatus(root)?.files,
      indexing: followerOf(root).running && hasIndex(root) ? indexingProgress(root) : undefined,
      clients: [...clients],
    }),
    stop: () => process.exit(0),
  };

  process.on('exit', (code) => {
    const isLast = readRecord(record.id)?.key === record.key;
    removeRecord(record);
    if (isLast && code === 0) rmSync(logPath(record.id), { force: true });
  });
  onStopSignal(host.stop);
  await once(createServer((socket) => serveConnection(socket, host)).listen(record.address), 'listening');
  if (process.platform !== 'win32') chmodSync(record.address, 0o600);
  writeTextAtomically(recordPath(record.id), JSON.stringify(record), 0o600);
  setInterval(() => {
    const isUnused = clients.size === 0 && Date.now() - usedAt > LINGER_MS;
    if (isUnused || !isFindable() || !existsSync(root)) host.stop();
  }, LOOK_EVERY_MS);
}
