import { existsSync, lstatSync, readFileSync, rmSync } from 'node:fs';
import { basename, delimiter, join, win32 } from 'node:path';
import { replaceText } from '@/platform/files/replace-text';
import { readExactText, writeTextAtomically } from '@/platform/files/text-files';
import { lastingCommand } from '@/platform/processes/runtime';
import { bin } from '../../package.json';
import { inHome, inXdgConfig, type Machine, movableFolder, thisMachine } from './common/machine';
import { commandLine } from './common/quoting';

export interface PathCommands {
  folder: string;
  installed: string[];
  /** Names that another program has in the folder. They are left alone. */
  taken: string[];
}

const COMMANDS = Object.keys(bin);
const MARK = 'Added by Deckhand';
const MAX_SCRIPT_BYTES = 8192;
/** sh, bash, zsh and fish all read this. */
const PROFILE_LINE = `export PATH="$PATH:$HOME/.local/bin" # ${MARK}\n`;

/** Profiles that lost that line in this run. The PATH that we started with still shows its effect. */
const trimmedProfiles = new Set<string>();

function commandFolder(machine: Machine): string {
  // Windows puts this folder on every user's PATH.
  if (machine.platform === 'win32')
    return movableFolder('LOCALAPPDATA', 'AppData/Local')(machine, 'Microsoft/WindowsApps');
  return inHome(machine, '.local/bin');
}

function scriptPath(machine: Machine, name: string): string {
  return join(commandFolder(machine), machine.platform === 'win32' ? `${name}.cmd` : name);
}

/** A script for the command folder that passes its arguments on to `command`. */
export function forwardingScript(machine: Machine, [command, script]: [string, string]): string {
  if (machine.platform !== 'win32') {
    return `#!/bin/sh\n# ${MARK}\nexec ${commandLine({ command, args: [script] }, 'sh')} "$@"\n`;
  }
  // cmd reads a script in the console's code page. A relative path keeps an accented user name out of it.
  const words = [command, script].map((path) => {
    const steps = win32.relative(commandFolder(machine), path).replaceAll('%', '%%');
    return win32.isAbsolute(steps) ? `"${steps}"` : `"%~dp0${steps}"`;
  });
  return `@rem ${MARK}\r\n@${words.join(' ')} %*\r\n`;
}

function ownerOf(path: string): 'nobody' | 'deckhand' | 'other' {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats) return 'nobody';
  const isOurs = stats.isFile() && stats.size < MAX_SCRIPT_BYTES && readFileSync(path, 'utf8').includes(MARK);
  return isOurs ? 'deckhand' : 'other';
}

/** The file that the user's shell reads in a new terminal. */
function profilePath(machine: Machine): string {
  const shell = basename(machine.env.SHELL ?? '');
  if (shell === 'fish') return inXdgConfig(machine, 'fish/config.fish');
  if (shell === 'zsh') return movableFolder('ZDOTDIR', '')(machine, '.zshrc');
  // Terminals start a login shell on macOS alone, and that reads the first of these that exists.
  if (shell === 'bash' && machine.platform !== 'darwin') return inHome(machine, '.bashrc');
  const names = shell === 'bash' ? ['.bash_profile', '.bash_login'] : [];
  return names.map((name) => inHome(machine, name)).find((path) => existsSync(path)) ?? inHome(machine, '.profile');
}

export function pathCommands(machine = thisMachine()): PathCommands {
  const ownedBy = (owner: string): string[] => COMMANDS.filter((name) => ownerOf(scriptPath(machine, name)) === owner);
  return { folder: commandFolder(machine), installed: ownedBy('deckhand'), taken: ownedBy('other') };
}

export function addCommandsToPath(machine = thisMachine()): PathCommands {
  const { folder, taken } = pathCommands(machine);
  for (const name of COMMANDS.filter((each) => !taken.includes(each))) {
    writeTextAtomically(scriptPath(machine, name), forwardingScript(machine, lastingCommand(name)), 0o755);
  }
  const isOnPath = machine.env.PATH?.split(delimiter).includes(folder) && !trimmedProfiles.has(profilePath(machine));
  if (machine.platform !== 'win32' && !isOnPath) {
    const from = readExactText(profilePath(machine));
    const text = from ?? '';
    const lineEnd = text === '' || text.endsWith('\n') ? '' : '\n';
    if (!text.includes(PROFILE_LINE)) replaceText(profilePath(machine), { from, to: text + lineEnd + PROFILE_LINE });
  }
  return pathCommands(machine);
}

export function removeCommandsFromPath(machine = thisMachine()): PathCommands {
  const { installed } = pathCommands(machine);
  for (const name of installed) rmSync(scriptPath(machine, name));
  const text = installed.length > 0 ? readExactText(profilePath(machine)) : undefined;
  if (text?.includes(PROFILE_LINE)) {
    replaceText(profilePath(machine), { from: text, to: text.split(PROFILE_LINE).join('') });
    trimmedProfiles.add(profilePath(machine));
  }
  return pathCommands(machine);
}
