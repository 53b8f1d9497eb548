import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { dataPath } from '@/platform/files/paths';
import { onStopSignal } from '@/platform/processes/children';
import { createMcpServer } from './mcp-server';
import type { ServerDefinition } from './server-definition';
import type { ServeOptions } from './session';
import { stdioTransport } from './stdio-transport';

/** How long requests already received may take after stdin has closed. */
const DRAIN_MS = 2000;

/** Serves one client on stdin and stdout, and ends the process when that client goes. */
export async function serveStdio(definition: ServerDefinition, options: ServeOptions): Promise<void> {
  // Stdout is the protocol, whatever a library may want to print.
  globalThis.console = new Console(process.stderr);
  const clientPid = process.ppid;
  const input = new AbortController();
  const server = createMcpServer(definition, options, input.signal);

  let stopping = false;
  async function stop(drainMs: number): Promise<void> {
    if (stopping) return;
    stopping = true;
    input.abort();
    setTimeout(() => process.exit(0), drainMs + 1000);
    await nextTurn();
    await Promise.race([server.settled(), sleep(drainMs)]);
    await nextTurn();
    await server.close();
    if (existsSync(dataPath('checkpoints')))
      await import('./client-death').then((it) => it.noticeDeathOf(clientPid)).catch(() => {});
    process.stdout.write('', () => process.exit(0));
  }
  process.stdin
    .on('error', () => stop(0))
    .once('end', () => stop(DRAIN_MS))
    .once('close', () => stop(DRAIN_MS));
  process.stdout.on('error', () => stop(0));
  process.stderr.on('error', () => {});
  onStopSignal(() => stop(0));

  await server.connect(stdioTransport());
  process.stderr.write('MCP server listening on stdio\n');
}
