import { doingOf } from '@shared/contract/session-notice';
import type { LiveSession } from '@shared/contract/sessions';
import { folderName } from '@shared/folder-name';
import type { PageCommand } from '@shared/screens';
import { STATE_LABELS } from '@shared/sessions';

const MAX_LINES = 8;

interface TrayLine {
  label: string;
  opens: PageCommand;
}

const urgency = ({ isAsking, state }: LiveSession): number => (isAsking ? 2 : state === 'working' ? 1 : 0);

function lineOf(session: LiveSession): TrayLine {
  // In a menu, a single ampersand marks the item's key.
  const label = `${doingOf(session)} in ${folderName(session.root)}`.replaceAll('&', '&&');
  return { label, opens: `session:${session.id}` };
}

/** The summary is empty while nobody works or waits. */
export function sessionsInTray(sessions: LiveSession[]): { summary: string; lines: TrayLine[] } {
  const live = sessions.filter(({ state }) => state !== 'interrupted').sort((a, b) => urgency(b) - urgency(a));
  const counts = (['working', 'waiting'] as const).flatMap((wanted) => {
    const { length } = live.filter(({ state }) => state === wanted);
    return length > 0 ? `${length} ${STATE_LABELS[wanted]}` : [];
  });
  const lines = live.slice(0, MAX_LINES).map(lineOf);
  if (live.length > MAX_LINES) lines.push({ label: `and ${live.length - MAX_LINES} more`, opens: 'sessions' });
  return { summary: counts.join(', '), lines };
}
