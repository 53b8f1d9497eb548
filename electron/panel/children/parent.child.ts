import { serveParent } from '@/platform/processes/child-rpc';
import { exitWithParent } from '@/platform/processes/children';
import type { ChildMessage } from './messages';

const HEARTBEAT_MS = 3000;

export function tellParent(message: ChildMessage): void {
  if (process.connected) process.send?.(message, undefined, undefined, () => {});
}

function beat(): void {
  tellParent({ type: 'heartbeat', mebibytes: Math.round(process.memoryUsage.rss() / 2 ** 20) });
}

export function servePanel(functions: object): void {
  exitWithParent();
  beat();
  setInterval(beat, HEARTBEAT_MS).unref();
  // Ctrl-C in a terminal reaches the whole process group, but the panel stops its children itself.
  process.on('SIGINT', () => {});
  serveParent(functions);
}

/** Closing stdin is the first step by which the supervisor stops a child. */
export function whenAskedToStop(stop: () => unknown): void {
  process.stdin.once('end', async () => {
    await stop();
    process.exit(0);
  });
  process.stdin.resume();
}
