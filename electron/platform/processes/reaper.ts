import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Writable } from 'node:stream';
import { messageOf } from '@shared/errors';
import { lazy } from '@shared/lazy';
import { childEnvironment } from './children';
import { ownStartTick } from './process-table';
import { endTrees, type Leader, type Trees } from './process-tree';
import { currentRuntime, programPath } from './runtime';
import { withPipes } from './start-failure';

/** Named anew by each server, so that the commands of a server under a server carry both marks. */
const MARK_VARIABLE = `DECKHAND_COMMAND_${randomBytes(6).toString('hex').toUpperCase()}`;

/** A shell does the waiting, in a fortieth of Node's memory, and hands over the last line that it read. */
const WAIT_THEN_RUN = 'while read -r line; do last=$line; done; echo "$last" | "$@"';

const startTick = lazy(ownStartTick);
const leaders = new Set<Leader>();
/** The processes that each `endCommands` in progress is working on. */
const ending = new Map<Trees, number[]>();
let reaper: Writable | undefined;

/** The reaper's stdin closes however this process ends, SIGKILL included. It then ends every command. */
function startReaper(): Writable {
  const { node, programs } = currentRuntime();
  const program = programPath('reaper');
  const [file, args] =
    process.platform === 'win32' ? [node, [program]] : ['/bin/sh', ['-c', WAIT_THEN_RUN, 'reaper', node, program]];
  const child = spawn(file, args, {
    cwd: programs,
    env: childEnvironment(),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const forget = (): void => void (reaper = undefined);
  withPipes(child).on('error', forget).on('exit', forget).unref();
  return child.stdin.on('error', () => {});
}

export function informReaper(): void {
  const known = [...ending.values()].flat();
  const all: Trees = { leaders: [...leaders], mark: `${MARK_VARIABLE}=`, sinceTick: startTick(), known };
  (reaper ??= startReaper()).write(`${JSON.stringify(all)}\n`);
}

/** Whatever is started with this environment, and all that it starts, ends with this process. */
export function guardedEnvironment(env: NodeJS.ProcessEnv, label: string): NodeJS.ProcessEnv {
  if (!reaper) informReaper();
  return { ...env, [MARK_VARIABLE]: `${label}/` };
}

/** Also covers the members of `leader`'s group that clear their environment. Returns the way to stop covering it. */
export function guardLeader(leader: Leader): () => void {
  leaders.add(leader);
  informReaper();
  return () => leaders.delete(leader) && informReaper();
}

/** Ends the processes of `leader`, and all whose label is `label` or starts with `label/`. */
export async function endCommands(label: string, leader?: Leader): Promise<void> {
  const mark = `${MARK_VARIABLE}=${label}/`;
  const trees: Trees = { leaders: leader ? [leader] : [], mark, sinceTick: startTick(), known: [] };
  try {
    // Should this process end halfway, the reaper needs to know of those that were orphaned on the way.
    await endTrees(trees, (members) => {
      ending.set(trees, members);
      informReaper();
    });
  } catch (error) {
    console.error(`The processes of a command could not be listed: ${messageOf(error)}`);
  } finally {
    ending.delete(trees);
    informReaper();
  }
}
