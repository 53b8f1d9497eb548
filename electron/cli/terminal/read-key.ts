import { createInterface } from 'node:readline/promises';
import { text } from 'node:stream/consumers';
import { DeckhandError } from '@shared/errors';
import { confirm } from './prompt';

/** A key given as an argument would stay in the shell's history and show in the process list. */
export async function readKey(prompt = 'Paste the key'): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  process.stderr.write(`${prompt} (it is not shown): `);
  const terminal = createInterface({ input: process.stdin, terminal: true });
  const typed = await terminal.question('').catch(() => undefined);
  terminal.close();
  process.stderr.write('\n');
  if (typed === undefined) throw new DeckhandError('declined', 'Nothing was changed.', 'Run it again to enter a key.');
  return typed;
}

/** Asks a person. A script that names the removal means it. */
export async function confirmKeyRemoval(owner: string): Promise<void> {
  if (!process.stdin.isTTY || (await confirm(`Remove the key for ${owner} from the keychain?`))) return;
  throw new DeckhandError('declined', 'The key was kept.', 'Answer y to remove it.');
}
