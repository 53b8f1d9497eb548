import { spawnSync } from 'node:child_process';
import { readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';
import { systemCodeOf } from '@shared/errors';
import { lazy } from '@shared/lazy';
import { linuxStatus } from './linux-process';

// A process is named by `PID START BOOT NAMESPACE`, so that no later one, and none in a container, passes for it.
// macOS has only the first. Windows names none: asking it for a process's parent takes longer than a whole hook.

/** What stands between a client and the command that it runs. */
const GO_BETWEEN = /^-?((ba|da|z|k|c|tc|fi|a)?sh|nu|pwsh|env|timeout|nice|busybox)$/;

interface Ancestor {
  identity: string;
  name: string;
}

const linuxRealm = lazy(() => {
  try {
    return `${readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim()} ${readlinkSync('/proc/self/ns/pid')}`;
  } catch {
    return 'unknown unknown';
  }
});

const linuxIdentity = ({ pid, tick }: { pid: number; tick: number }): string => `${pid} ${tick} ${linuxRealm()}`;

function linuxAncestors(): Ancestor[] {
  const found: Ancestor[] = [];
  for (let status = linuxStatus(process.ppid); status.alive; status = linuxStatus(status.parent)) {
    found.push({ identity: linuxIdentity(status), name: status.name });
  }
  return found;
}

function macAncestors(): Ancestor[] {
  const listing = spawnSync('/bin/ps', ['-axo', 'pid=,ppid=,comm='], { encoding: 'utf8' }).stdout ?? '';
  const rows = new Map([...listing.matchAll(/^ *(\d+) +(\d+) (.*)$/gm)].map((row) => [row[1], row]));
  const found: Ancestor[] = [];
  for (let row = rows.get(String(process.ppid)); row && row[1] !== row[2]; row = rows.get(row[2])) {
    found.push({ identity: row[1] ?? '', name: basename(row[3] ?? '') });
  }
  return found;
}

/** The programs above this process when it first asked, nearest first, without shells and without the system's first. */
export const ancestorPrograms = lazy((): string[] => {
  const all = process.platform === 'linux' ? linuxAncestors() : process.platform === 'darwin' ? macAncestors() : [];
  return all
    .filter(({ name, identity }) => !GO_BETWEEN.test(name) && pidOf(identity) > 1)
    .map(({ identity }) => identity);
});

export function ownIdentity(): string {
  return process.platform === 'linux' ? linuxIdentity(linuxStatus(process.pid)) : String(process.pid);
}

export const pidOf = (identity: string): number => Number.parseInt(identity);

/** Undefined if there is no telling from here. */
export function isRunning(identity: string): boolean | undefined {
  const [, start, boot, namespace] = identity.split(' ');
  if (start !== undefined) {
    const [ownBoot, ownNamespace] = linuxRealm().split(' ');
    if (boot !== ownBoot) return ownBoot === 'unknown' ? undefined : false;
    if (namespace !== ownNamespace) return undefined;
    const { alive, tick } = linuxStatus(pidOf(identity));
    return alive && String(tick) === start;
  }
  try {
    return process.kill(pidOf(identity), 0);
  } catch (error) {
    return systemCodeOf(error) === 'ESRCH' ? false : undefined;
  }
}
