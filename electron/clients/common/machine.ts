import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, posix, win32 } from 'node:path';
import { DeckhandError, messageOf } from '@shared/errors';
import { childEnvironment } from '@/platform/processes/children';
import { loginEnvironment } from '@/platform/processes/login-environment';

/** The machine that paths are worked out for; a parameter so that tests cover every system. */
export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

let terminalEnv: NodeJS.ProcessEnv | undefined;

/** Clients are started in a terminal, so its variables, such as CODEX_HOME, say where their files are. */
export async function learnTerminalVariables(): Promise<void> {
  const { SHELL } = process.env;
  if (process.platform === 'win32' || !SHELL) return;
  terminalEnv = { ...process.env, ...(await loginEnvironment(SHELL, childEnvironment())) };
}

export function thisMachine(): Machine {
  return { platform: process.platform, home: homedir(), env: terminalEnv ?? process.env };
}

export function joinOn({ platform }: Machine, ...segments: string[]): string {
  return (platform === 'win32' ? win32 : posix).join(...segments);
}

export function inHome(machine: Machine, ...segments: string[]): string {
  return joinOn(machine, machine.home, ...segments);
}

/** A path under the folder that `variable` names, else under `folder` in the home folder. */
export function movableFolder(variable: string, folder: string): (machine: Machine, ...segments: string[]) => string {
  return (machine, ...segments) => joinOn(machine, machine.env[variable] || inHome(machine, folder), ...segments);
}

export const inXdgConfig = movableFolder('XDG_CONFIG_HOME', '.config');
const inRoaming = movableFolder('APPDATA', 'AppData/Roaming');

/** A path under the folder where desktop applications keep their settings. */
export function inAppData(machine: Machine, ...segments: string[]): string {
  if (machine.platform === 'darwin') return inHome(machine, 'Library/Application Support', ...segments);
  return (machine.platform === 'win32' ? inRoaming : inXdgConfig)(machine, ...segments);
}

/** `usual`, unless only one of the other places is in use. */
export function pathInUse(usual: string, ...others: string[]): string {
  return [usual, ...others].find((path) => existsSync(path)) ?? usual;
}

export function isOnPath({ platform, env }: Machine, program: string): boolean {
  const names = platform === 'win32' ? [`${program}.exe`, `${program}.cmd`] : [program];
  return (env.PATH ?? '')
    .split(delimiter)
    .some((folder) => folder && names.some((name) => existsSync(join(folder, name))));
}

let windowsHome: string | undefined;

/** Seen from WSL: the Windows user's home folder, and the distribution that Deckhand is in. */
export function windowsHost(): { machine: Machine; distribution: string } {
  try {
    const distribution = process.env.WSL_DISTRO_NAME;
    if (!distribution) throw new Error('this is not WSL');
    if (!windowsHome) {
      const options = { stdio: 'pipe', timeout: 10_000 } as const;
      // /u gives UTF-16, so that a name with accents survives the console's code page.
      const profile = execFileSync('cmd.exe', ['/d', '/u', '/c', 'echo %USERPROFILE%'], options).toString('utf16le');
      windowsHome = execFileSync('wslpath', ['-u', profile.trim()], options).toString().trim();
    }
    return { machine: { platform: 'linux', home: windowsHome, env: {} }, distribution };
  } catch (error) {
    throw new DeckhandError(
      'WSL_UNAVAILABLE',
      `The Windows home folder cannot be found: ${messageOf(error)}.`,
      'Run this inside WSL, with Windows interoperability on.',
    );
  }
}
