import type { ReactNode } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { navigate, showSession } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { SessionLine } from '../sessions/session-line';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { Section } from '../ui/section';

const LATEST = 4;
const MAX_WAITING = 8;

/** Everyone who works or waits, and then the latest others. */
export function LatestSessions({ workspace: { root, recordsSessions } }: { workspace: WorkspaceView }): ReactNode {
  const latest = useQuery('sessions.page', { root, offset: 0, limit: MAX_WAITING }, ['sessions']);
  const waiting = useQuery('sessions.page', { root, state: 'waiting', offset: 0, limit: MAX_WAITING }, ['sessions']);
  return (
    <Section
      title="Sessions"
      actions={
        <Button look="plain" onClick={() => navigate({ screen: 'sessions', params: { root } })}>
          See all
        </Button>
      }
    >
      <Loaded query={latest}>
        {({ rows }) => {
          const older = waiting.data?.rows.filter(({ id }) => !rows.some((row) => row.id === id)) ?? [];
          const live = [...rows.filter(({ state }) => state === 'working' || state === 'waiting'), ...older];
          const past = rows.filter((row) => !live.includes(row)).slice(0, Math.max(1, LATEST - live.length));
          return (
            <div className="session-lines">
              {[...live, ...past].map((session) => (
                <button key={session.id} type="button" className="line" onClick={() => showSession(session.id)}>
                  <SessionLine session={session} />
                </button>
              ))}
              {(rows.length === 0 || !recordsSessions) && (
                <p className="no-sessions muted">
                  {recordsSessions
                    ? 'No agent has worked here yet. When one does, you can follow, continue and rewind its work.'
                    : 'Recording is switched off for this workspace.'}
                </p>
              )}
            </div>
          );
        }}
      </Loaded>
    </Section>
  );
}
