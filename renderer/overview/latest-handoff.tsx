import { Brain, GitBranch } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Briefing } from '@shared/memory';
import { navigate } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Markdown } from '../markdown/markdown';
import { ChangedSinceList } from '../memory/changed-since';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Monogram } from '../ui/monogram';
import { Warning } from '../ui/notice';
import { Section } from '../ui/section';
import { Ago } from '../ui/time';

function Handoff({ briefing, paused }: { briefing: Briefing; paused: boolean }): ReactNode {
  const { handoff, notes, changed_since } = briefing;
  const { id, agent, created_at, git_branch, summary, next_actions } = handoff;
  return (
    <div className="body stack">
      <div className="row">
        <Monogram name={agent} />
        <div className="grow">
          <strong>{agent}</strong>
          <p className="muted small">
            #{id} · <Ago at={created_at} />
          </p>
        </div>
        {git_branch && (
          <span className="tag row">
            <GitBranch />
            <span className="clip">{git_branch}</span>
          </span>
        )}
      </div>
      {paused && (
        <Warning>
          Memory is paused here, so agents neither read nor save it, and their sessions are not recorded.
        </Warning>
      )}
      {notes.length > 0 && <Warning>{notes.join(' ')}</Warning>}
      {changed_since && <ChangedSinceList changed={changed_since} />}
      <Markdown text={summary} keepBreaks headingLevel={3} />
      {next_actions && (
        <div className="next-actions stack">
          <h3>Next actions</h3>
          <Markdown text={next_actions} keepBreaks headingLevel={4} />
        </div>
      )}
    </div>
  );
}

export function LatestHandoff({ root }: { root: string }): ReactNode {
  const query = useQuery('workspaces.briefing', { root }, ['memory', 'files']);
  const id = query.data?.briefing?.handoff.id;
  return (
    <Section
      title="Latest handoff"
      actions={
        id && (
          <Button look="plain" onClick={() => navigate({ screen: 'memory', params: { handoff: String(id) } })}>
            Open in Memory
          </Button>
        )
      }
    >
      <Loaded query={query}>
        {({ briefing, paused }) =>
          briefing ? (
            <Handoff briefing={briefing} paused={paused} />
          ) : (
            <Empty
              icon={Brain}
              title="No handoff yet"
              text="An agent leaves one when it stops, and the next one starts from it."
            >
              <Button onClick={() => navigate({ screen: 'memory', params: { compose: '1' } })}>Write the first</Button>
            </Empty>
          )
        }
      </Loaded>
    </Section>
  );
}
