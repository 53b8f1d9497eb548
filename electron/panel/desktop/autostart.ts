import { existsSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { writeTextAtomically } from '@/platform/files/text-files';

// Electron has login items on macOS and Windows only. Linux desktops read this entry.
const entryPath = (): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'autostart', 'deckhand.desktop');

/** The Desktop Entry Specification escapes twice: once for the argument, once for the value that holds it. */
function quote(argument: string): string {
  const escaped = argument.replace(/["`$\\]/g, '\\$&').replaceAll('%', '%%');
  return `"${escaped.replaceAll('\\', '\\\\').replaceAll('\n', '\\n')}"`;
}

/** A desktop's own settings switch an entry off with one of these lines, and keep the file. */
const SWITCHED_OFF = /^(Hidden *= *true|X-GNOME-Autostart-enabled *= *false)/m;

export const hasAutostartEntry = (): boolean =>
  existsSync(entryPath()) && !SWITCHED_OFF.test(readFileSync(entryPath(), 'utf8'));

/** With no command, removes the entry. */
export function setAutostartEntry(command: string[] | undefined): void {
  if (!command) return rmSync(entryPath(), { force: true });
  const variables = ['DECKHAND_HOME', 'DECKHAND_NODE'].flatMap((name) =>
    process.env[name] ? `${name}=${process.env[name]}` : [],
  );
  const exec = `env ${[...variables, ...command].map(quote).join(' ')}`;
  writeTextAtomically(entryPath(), `[Desktop Entry]\nType=Application\nName=Deckhand\nExec=${exec}\n`, 0o644);
}
