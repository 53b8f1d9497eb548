import type { Handlers } from '@shared/contract/channel';
import type { sessionChannels } from '@shared/contract/sessions';
import { threadsOf } from '../children/threads.child';
import { liveSessions } from './live.child';
import type { SessionsThread } from './sessions-thread.program';

const sharingAThread = threadsOf<SessionsThread>('sessions-thread');

export const sessionHandlers: Handlers<typeof sessionChannels> = {
  'sessions.live': liveSessions,
  ...sharingAThread('sessions.page', 'sessions.clients'),
  ...sharingAThread('sessions.get', 'sessions.turn', 'sessions.turnOfCall', 'sessions.files', 'sessions.diff'),
  // These can wait for a checkpoint.
  ...sharingAThread('sessions.previewRewind', 'sessions.rewind', 'sessions.continue', 'sessions.erase'),
};
