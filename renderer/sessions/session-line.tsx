import type { ReactNode } from 'react';
import type { Tone } from '@shared/contract/server-summary';
import type { ListedSession } from '@shared/contract/sessions';
import { folderName } from '@shared/folder-name';
import { plural } from '@shared/plural';
import type { SessionState } from '@shared/sessions';
import { Monogram } from '../ui/monogram';
import { Ago } from '../ui/time';
import './sessions.css';

export const STATES: Record<SessionState, { label: string; tone: Tone }> = {
  working: { label: 'Working', tone: 'good' },
  waiting: { label: 'Waiting for you', tone: 'busy' },
  interrupted: { label: 'Interrupted', tone: 'bad' },
  ended: { label: 'Ended', tone: 'quiet' },
};

export function StateMark({ state }: { state: SessionState }): ReactNode {
  return <span className={`status ${STATES[state].tone}`}>{STATES[state].label}</span>;
}

/** One session in a list: two lines where there is room, else three. */
export function SessionLine({ session, namesFolder }: { session: ListedSession; namesFolder?: boolean }): ReactNode {
  const { title, clientName, state, reason, root, branch, active_at, turn_count, file_count } = session;
  const size = [plural(turn_count, 'turn'), file_count > 0 && plural(file_count, 'file')].filter(Boolean).join(' · ');
  return (
    <span className="session-line">
      <Monogram name={clientName} />
      <strong className="what clip">{title}</strong>
      <span className="who muted small clip">
        {[clientName, namesFolder && folderName(root), branch].filter(Boolean).join(' · ')}
      </span>
      <span className="state">
        <StateMark state={state} />
        <span className="muted small clip" title={reason ?? undefined}>
          {reason ?? size}
        </span>
      </span>
      <span className="when muted small">
        <Ago at={active_at} />
      </span>
    </span>
  );
}
