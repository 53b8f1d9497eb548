import { DeckhandError } from '@shared/errors';
import { isRunByRecordedAgent } from '@/history/sessions/agent-command';
import { isRunByDeckhand } from '../../terminal/user-only';

/** For what only the user may decide. `word` is in the command, and `action` tells the agent what to do instead. */
export function refuseAnyAgent(word: string, action = 'Ask the user to run it in their own terminal.'): void {
  if (!isRunByDeckhand() && !isRunByRecordedAgent(word)) return;
  throw new DeckhandError('USER_ONLY', 'This is for the user to decide, so an agent cannot run it.', action);
}
