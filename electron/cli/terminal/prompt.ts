import { createInterface } from 'node:readline/promises';
import { DeckhandError } from '@shared/errors';

/** Asks a yes-or-no question. With no terminal there is nobody to ask, so it throws. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) {
    throw new DeckhandError(
      'CONFIRMATION_REQUIRED',
      'Nothing was changed, because there is no terminal to confirm in.',
      'Run it again with --yes.',
    );
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`${question} [y/N] `).catch(() => '');
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
