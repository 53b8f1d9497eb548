import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { CallLine } from '../activity/call-line';
import { Inbox } from '../approvals/inbox';
import { navigate } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { jobTitle, showJob } from '../jobs/job-parts';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { ErrorNotice } from '../ui/notice';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { RiskyConfig } from '../workspaces/risky-config';
import { LatestHandoff } from './latest-handoff';
import { LatestSessions } from './latest-sessions';
import './overview.css';
import { Tiles } from './tiles';

const RECENT_CALLS = 7;

function RunningJobs({ root }: { root: string }): ReactNode {
  const { data: jobs = [] } = useQuery('jobs.running', { root }, ['jobs']);
  if (jobs.length === 0) return null;
  return (
    <Section title="Running jobs">
      {jobs.map((job) => (
        <button key={job.id} type="button" className="line row" onClick={() => showJob(job)}>
          <span className="grow stack tight">
            <strong className="clip">{jobTitle(job)}</strong>
            <span className="muted small clip">
              {job.requestedBy} · {job.summary}
            </span>
          </span>
          <progress max={100} value={job.percent} aria-label="Progress" />
        </button>
      ))}
    </Section>
  );
}

function RecentActivity({ root }: { root: string }): ReactNode {
  const show = (call?: number): void => navigate({ screen: 'activity', params: { root, call: call?.toString() } });
  return (
    <Section
      title="Recent activity"
      actions={
        <Button look="plain" onClick={() => show()}>
          See all
        </Button>
      }
    >
      <Loaded query={useQuery('activity.page', { root, offset: 0, limit: RECENT_CALLS }, ['activity'])}>
        {({ rows }) =>
          rows.length === 0 ? (
            <Empty icon={Activity} title="No tool calls yet" text="What connected agents do here shows as it happens.">
              <Button onClick={() => navigate({ screen: 'clients' })}>Connect an agent</Button>
            </Empty>
          ) : (
            rows.map((call) => (
              <button key={call.id} type="button" className="line" onClick={() => show(call.id)}>
                <CallLine call={{ ...call, root: null }} />
              </button>
            ))
          )
        }
      </Loaded>
    </Section>
  );
}

export function OverviewScreen({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const { root, name, problem } = workspace;
  const { data: waiting = [] } = useQuery('approvals.waiting', {}, ['approvals']);
  return (
    <Page title="Overview" description={`What your agents are doing in ${name}.`}>
      <Tiles workspace={workspace} />
      <Inbox waiting={waiting} />
      <ErrorNotice error={problem}>
        <Button onClick={() => navigate({ screen: 'workspaces' })}>Manage workspaces</Button>
      </ErrorNotice>
      <RiskyConfig root={root} onlyWaiting />
      <LatestSessions workspace={workspace} />
      <div className="overview-columns">
        {problem?.code !== 'FOLDER_MISSING' && <LatestHandoff root={root} />}
        <div className="stack">
          <RunningJobs root={root} />
          <RecentActivity root={root} />
        </div>
      </div>
    </Page>
  );
}
