import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A slim Linux has neither `ps` nor `pgrep`. */
function linuxProcess(pid: number) {
  try {
    const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
    return { state, parent: Number(parent) };
  } catch {
    return undefined;
  }
}

/** A zombie, which only waits to be reaped, counts as ended. */
export function isRunning(pid: number) {
  if (process.platform === 'linux') return (linuxProcess(pid)?.state ?? 'Z') !== 'Z';
  if (process.platform !== 'win32')
    return /^\s*[^Z\s]/.test(String(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`]).stdout));
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function childrenOf(pid: number) {
  if (process.platform === 'linux') {
    return readdirSync('/proc')
      .map(Number)
      .filter((each) => linuxProcess(each)?.parent === pid)
      .sort((a, b) => a - b);
  }
  return String(spawnSync('pgrep', ['-P', `${pid}`]).stdout)
    .split('\n')
    .filter(Boolean)
    .map(Number);
}

/** Holds a loopback port until the test ends. */
export async function occupiedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as { port: number }).port;
}

/** The most memory that a Linux process has held so far. */
export function peakMegabytes(pid: number) {
  return (Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024) / 1e6;
}
