import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { CLIENTS } from './catalog';
import type { Terminal } from './common/client-description';
import type { Launch } from './common/launch';

export interface TerminalClient extends Terminal {
  id: string;
  name: string;
  program: string;
}

/** Those that `deckhand continue` can start. For the others it prints the account. */
export const TERMINAL_CLIENTS: TerminalClient[] = CLIENTS.flatMap(({ id, name, program, terminal }) =>
  program && terminal ? { id, name, program, ...terminal } : [],
);

/** cmd.exe would cut a prompt at its first line break and act on its punctuation, so we start what the shim starts. */
function behindShim(shim: string): Launch {
  const [, path] = /"%(?:~dp0|dp0%)\\?([^"%]+)"\s+%\*/.exec(readFileSync(shim, 'utf8')) ?? [];
  const target = path ? join(dirname(shim), ...path.split('\\')) : '';
  if (!existsSync(target) || /\.(cmd|bat|ps1)$/i.test(target)) {
    throw new DeckhandError(
      'CLIENT_NOT_STARTED',
      `${shim} is a batch file, which cannot take a prompt safely.`,
      'Use --print, and paste the text into the client.',
    );
  }
  return /\.exe$/i.test(target) ? { command: target, args: [] } : { command: process.execPath, args: [target] };
}

/** Starts the client's program at `file` so that all of `prompt` is plain text to it. */
export function terminalLaunch({ args, plainAt = '@' }: TerminalClient, file: string, prompt: string): Launch {
  // At the very start, a slash or an exclamation mark makes a command of it.
  const opening = /^\p{L}/u.test(prompt) ? '' : 'Continue this work:\n';
  const start = /\.(cmd|bat)$/i.test(file) ? behindShim(file) : { command: file, args: [] };
  return { ...start, args: [...start.args, ...args(opening + prompt.replaceAll('@', plainAt))] };
}
