import { DeckhandError } from '@shared/errors';

/** Whatever an agent starts through Deckhand carries such a variable. */
export const isRunByDeckhand = (): boolean =>
  Object.keys(process.env).some((name) => name.startsWith('DECKHAND_COMMAND_'));

/** For commands that widen what agents may do. */
export function refuseAgents(): void {
  if (!isRunByDeckhand()) return;
  throw new DeckhandError(
    'USER_ONLY',
    'This command decides what agents may do, so an agent cannot run it.',
    'Ask the user to run it in their own terminal.',
  );
}
