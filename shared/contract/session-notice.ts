import { folderName } from '../folder-name';
import type { LiveSession } from './sessions';

export function doingOf({ clientName, state, isAsking }: LiveSession): string {
  const stopped = state === 'interrupted' ? 'was interrupted' : isAsking ? 'needs your answer' : 'is waiting for you';
  return `${clientName} ${state === 'working' ? 'is working' : stopped}`;
}

/** A lock screen may show it, so it has no request and no question. Some Linux desktops would render markup. */
export function sessionNotice(session: LiveSession): { title: string; body: string } {
  return { title: doingOf(session), body: `In ${folderName(session.root)}.`.replace(/[<>&]/g, ' ') };
}
