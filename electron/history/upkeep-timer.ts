import { messageOf } from '@shared/errors';

/** A hook or a command has ended by then, and never loads the code. */
const FIRST_AFTER_MS = 10_000;
const EVERY_MS = 60 * 60_000;

let timer: NodeJS.Timeout | undefined;

async function tidy(): Promise<void> {
  try {
    await (await import('./upkeep')).tidyHistory();
  } catch (error) {
    console.error(`Old history could not be cleared, and is tried again later: ${messageOf(error)}`);
  }
  setTimeout(tidy, EVERY_MS).unref();
}

/** From now on this process clears old history now and then. */
export function keepTidy(): void {
  timer ??= setTimeout(tidy, FIRST_AFTER_MS).unref();
}
