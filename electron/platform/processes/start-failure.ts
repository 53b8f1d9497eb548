import type { ChildProcess } from 'node:child_process';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';

const shortage = (cause: string): DeckhandError =>
  new DeckhandError(
    'io_error',
    `The system has too few open files, processes or memory to spare: ${cause}`,
    'Try again. If it happens again, make fewer calls at once or raise the limit (ulimit).',
  );

/** The error to report if a program could not start because the system is short of something. */
export function shortageError(error: unknown): DeckhandError | undefined {
  if (!/^E([MN]FILE|AGAIN|NOMEM)$/.test(systemCodeOf(error) ?? '')) return undefined;
  return shortage(messageOf(error));
}

/** With no descriptor left, `spawn` gives a child without pipes, and an error event that would end this process. */
export function withPipes<Child extends ChildProcess>(child: Child): Child {
  if (child.stdio) return child;
  child.on('error', () => {});
  throw shortage(`spawn ${child.spawnfile} EMFILE`);
}
