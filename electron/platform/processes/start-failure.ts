import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';

/** The error to report if a program could not start because the system is short of something. */
export function shortageError(error: unknown): DeckhandError | undefined {
  if (!/^E([MN]FILE|AGAIN|NOMEM)$/.test(systemCodeOf(error) ?? '')) return undefined;
  return new DeckhandError(
    'io_error',
    `The system has too few open files, processes or memory to spare: ${messageOf(error)}`,
    'Try again. If it happens again, make fewer calls at once or raise the limit (ulimit).',
  );
}
