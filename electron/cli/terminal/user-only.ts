import { DeckhandError } from '@shared/errors';

/** For commands that widen what agents may do. Whatever an agent starts through Deckhand carries such a variable. */
export function refuseAgents(): void {
  if (!Object.keys(process.env).some((name) => name.startsWith('DECKHAND_COMMAND_'))) return;
  throw new DeckhandError(
    'USER_ONLY',
    'This command decides what agents may do, so an agent cannot run it.',
    'Ask the user to run it in their own terminal.',
  );
}
