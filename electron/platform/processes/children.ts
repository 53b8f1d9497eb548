import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { dataFolder, isInside } from '../files/paths';
import { currentRuntime, type Program, programPath } from './runtime';

const STOP_STEP_MS = 1500;
const WITHHELD_VARIABLES = ['ELECTRON_RUN_AS_NODE', 'HANDOVER_AUTH_TOKEN'];

/** An AppImage's launcher puts the image's own libraries and programs ahead of the system's. */
function leaveAppImage(env: NodeJS.ProcessEnv, mount: string): void {
  for (const name of ['PATH', 'LD_LIBRARY_PATH', 'XDG_DATA_DIRS', 'GSETTINGS_SCHEMA_DIR']) {
    const folders = env[name]?.split(':').filter((folder) => folder && !isInside(mount, folder));
    if (folders?.length) env[name] = folders.join(':');
    else delete env[name];
  }
  // zsh would give ARGV0 to every program as its name.
  for (const name of ['APPIMAGE', 'APPDIR', 'ARGV0', 'OWD']) delete env[name];
}

export function childEnvironment(): NodeJS.ProcessEnv {
  const env = { ...process.env };
  if (env.APPIMAGE && env.APPDIR) leaveAppImage(env, env.APPDIR);
  for (const name of WITHHELD_VARIABLES) delete env[name];
  return env;
}

/** Starts one of our programs with pipes and an IPC channel. It must call `exitWithParent`. */
export function spawnProgram(program: Program, args: string[] = []): ChildProcess {
  const { node, programs } = currentRuntime();
  const child = spawn(node, [programPath(program), ...args], {
    // The working directory of a process cannot be deleted on Windows, so it is never a workspace.
    cwd: programs,
    env: { ...childEnvironment(), DECKHAND_HOME: dataFolder() },
    stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    windowsHide: true,
  });
  // A write to a child that has just died is reported by its exit.
  child.stdin?.on('error', () => {});
  return child;
}

/** The IPC channel closes however the parent ends, SIGKILL included. */
export function exitWithParent(): void {
  process.on('disconnect', () => process.exit(0));
  if (!process.connected) process.exit(0);
}

/** Ctrl-C, a request to end, or the terminal closing. */
export function onStopSignal(stop: () => unknown): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
}

export function hasExited(child: ChildProcess): boolean {
  return child.pid === undefined || child.exitCode !== null || child.signalCode !== null;
}

export function describeExit({ exitCode, signalCode }: ChildProcess): string {
  return signalCode ? `was ended by ${signalCode}` : `exited with code ${exitCode}`;
}

/** Closes stdin, then terminates, then kills, giving each step a moment to work. */
export async function stopStepwise(child: ChildProcess, stepMs = STOP_STEP_MS): Promise<void> {
  if (hasExited(child)) return;
  const exited = once(child, 'exit');
  child.stdin?.end();
  const timers = [setTimeout(() => child.kill('SIGTERM'), stepMs), setTimeout(() => child.kill('SIGKILL'), 2 * stepMs)];
  await exited.finally(() => timers.forEach(clearTimeout));
}
