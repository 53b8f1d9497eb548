import { mkdirSync, readdirSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { systemCodeOf } from '@shared/errors';
import { ancestors, dataPath } from '@/platform/files/paths';
import { clientById } from '../catalog';
import { HOOK_TIMEOUT_SECONDS, type Payload } from '../common/hooks-description';
import { type HookEvent, hookPattern } from '../common/launch';
import { thisMachine } from '../common/machine';
import type { HookCall } from './hook-call';

/** How many of a client's files, the user's and the project's, hold our hook for `event`. */
function copiesFor(id: string, event: HookEvent, folders: string[]): number {
  const { user, project } = clientById(id);
  const inProject = project?.hooks;
  const above = inProject
    ? folders.flatMap((folder) => [...ancestors(folder)].map((root) => join(root, inProject)))
    : [];
  const pattern = hookPattern(id, '"', [event]);
  const holders = [user(thisMachine()).hooks ?? [], above].flat().flatMap((path) => {
    try {
      return pattern.test(readFileSync(path, 'utf8')) ? realpathSync.native(path) : [];
    } catch {
      // The client cannot read it either.
      return [];
    }
  });
  return new Set(holders).size;
}

/** Creating a file is atomic, so one of the hooks that run for an event wins. A claim lasts as long as a hook can. */
async function claim(occurrence: unknown[]): Promise<boolean> {
  const { sha256 } = await import('@/platform/text/sha256');
  const folder = dataPath('hook-claims');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const path of readdirSync(folder).map((name) => join(folder, name))) {
    const madeAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (madeAt < Date.now() - HOOK_TIMEOUT_SECONDS * 1000) rmSync(path, { force: true });
  }
  try {
    writeFileSync(join(folder, sha256(JSON.stringify(occurrence))), '', { flag: 'wx' });
    return true;
  } catch (error) {
    if (systemCodeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/**
 * Whether another hook tells this event. A client may run ours from two scopes, and from other clients' files.
 * Its own have the right matchers, so they go first.
 */
export async function isRepeat(call: HookCall, event: HookEvent, payload: Payload): Promise<boolean> {
  const { client, runner, conversation, folders } = call;
  const own = copiesFor(runner.id, event, folders);
  if (own > 0 && client !== runner.id) return true;
  const hosts = own > 0 ? [] : (runner.hooks?.guest?.hosts ?? []);
  if (hosts.reduce((copies, id) => copies + copiesFor(id, event, folders), own) < 2) return false;
  // Copilot words one event in two ways, with the same time.
  const time = new Date(payload.timestamp as string | number).getTime();
  const input = payload.toolArgs ?? payload.tool_input;
  return !(await claim([conversation, event, time ? [time, input] : payload]));
}
