import { spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { dataFolder, ensurePrivateParent } from '@/platform/files/paths';
import { childEnvironment } from '@/platform/processes/children';
import { within } from '@/platform/processes/deadline';
import { currentRuntime, programPath } from '@/platform/processes/runtime';
import { rootId } from '@/platform/project-files/project-roots';
import { withLock } from '@/platform/storage/process-lock';
import { Connection } from './connection';
import { currentBuild, engineId, logPath, readRecord, removeRecord } from './records';

const START_LIMIT_MS = 8000;
/** By default V8 lets garbage grow to several times what is in use, which is more than the corpus itself. */
const SPARE_MEMORY = ['--max-semi-space-size=4', '--heap-growing-percent=50'];
/** It serves other clients too, so it gets none of this one's keys: only what Node, git and ripgrep go by. */
const PASSED_ON =
  /^(PATH|PATHEXT|HOME|HOMEDRIVE|HOMEPATH|USERPROFILE|(LOCAL)?APPDATA|PROGRAMDATA|SYSTEMROOT|TMPDIR|TE?MP|LANG|LC_\w+|XDG_CONFIG_HOME|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|(DY)?LD_LIBRARY_PATH|DEVELOPER_DIR|NODE_OPTIONS)$/i;

async function start(root: string, id: string): Promise<void> {
  const { node, programs } = currentRuntime();
  const variables = Object.entries(childEnvironment()).filter(([name]) => PASSED_ON.test(name));
  ensurePrivateParent(logPath(id));
  const log = openSync(logPath(id), 'w', 0o600);
  const child = spawn(node, [...SPARE_MEMORY, programPath('engine'), root, currentBuild()], {
    cwd: programs,
    env: { ...Object.fromEntries(variables), DECKHAND_HOME: dataFolder() },
    stdio: ['ignore', 'pipe', log],
    // It outlives this server, and Ctrl-C in one client's terminal is not meant for it.
    detached: true,
    windowsHide: true,
  });
  closeSync(log);
  const isReady = new Promise<boolean>((resolve) => {
    child.on('error', () => resolve(false)).on('exit', () => resolve(false));
    child.stdout?.once('data', () => resolve(true));
  });
  if (!(await within(START_LIMIT_MS, isReady))) child.kill('SIGKILL');
  child.stdout?.destroy();
  child.unref();
}

/** Undefined if this build has no engine running on `root`. One that was lost can accept connections for a moment more. */
export async function connectToRunning(
  root: string,
  callbacks: object,
  lostKey?: string,
): Promise<Connection | undefined> {
  const record = readRecord(engineId(root));
  return record && record.key !== lostKey ? Connection.open(record, callbacks) : undefined;
}

/** Servers that find no engine take turns, so that the first starts it and the others find it. */
export async function connectOrStart(
  root: string,
  callbacks: object,
  lostKey?: string,
): Promise<Connection | undefined> {
  const id = engineId(root);
  const connect = () => connectToRunning(root, callbacks, lostKey);
  async function replace(): Promise<void> {
    const record = readRecord(id);
    if (record) removeRecord(record);
    await start(root, id);
  }
  const inTurn = async () => (await connect()) ?? replace().then(connect);
  return (await connect()) ?? withLock(`engine-${rootId(root)}`, inTurn, AbortSignal.timeout(START_LIMIT_MS + 1000));
}
