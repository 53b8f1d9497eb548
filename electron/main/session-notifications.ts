import { Notification } from 'electron';
import { sessionNotice } from '@shared/contract/session-notice';
import type { Glance } from '@/panel/glance';
import { newlyStopped } from '@/panel/sessions/stops';
import { canNotify } from './notifications';
import { currentWindow, showPage } from './window';

let before: Glance['sessions'] = [];

/** By session. Held here, because a notification that is garbage-collected no longer reports a click. */
const shown = new Map<string, Notification>();

/** One notification for each agent that has stopped, taken back once it goes on. */
export function notifyOfStops({ sessions, notifyOfSessions }: Glance): void {
  const stopped = newlyStopped(before, sessions);
  before = sessions;
  for (const [id, notification] of shown) {
    if (sessions.some((each) => each.id === id && each.state !== 'working' && !stopped.includes(each))) continue;
    notification.close();
    shown.delete(id);
  }
  if (!notifyOfSessions || stopped.length === 0 || currentWindow()?.isFocused() || !canNotify()) return;
  for (const session of stopped) {
    const notification = new Notification(sessionNotice(session)).on('click', () => showPage(`session:${session.id}`));
    shown.set(session.id, notification);
    notification.show();
  }
}
