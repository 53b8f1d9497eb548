import { ClockAlert, GitBranch, GitFork, type LucideIcon, Pin, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeChangedSince, describeDrift, listIds, type TimelineFilter, type TimelineRow } from '@shared/memory';
import { plural } from '@shared/plural';
import { setParams, useParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { PagedList } from '../ui/paged-list';
import { Ago } from '../ui/time';
import { useElapsed } from '../ui/use-elapsed';
import { agentLabel, driftLabel, plainLine } from './labels';

const ROW_HEIGHT = 74;
const SETTLE_MS = 150;

interface MarkProps {
  icon: LucideIcon;
  tone: 'busy' | 'quiet';
  label: string;
  title: string;
}

/** In a narrow list only its icon shows. */
function Mark({ icon: Icon, tone, label, title }: MarkProps): ReactNode {
  return (
    <span className={`mark ${tone}`} title={title}>
      <Icon />
      <span>{label}</span>
    </span>
  );
}

function ChangedMark({ id }: { id: number }): ReactNode {
  const changed = useQuery('memory.changedSince', { id }, ['files']).data;
  if (!changed?.count) return null;
  const label = `${plural(changed.count, 'file')} changed`;
  return <Mark icon={ClockAlert} tone="quiet" label={label} title={describeChangedSince(changed)} />;
}

function DriftMark({ id }: { id: number }): ReactNode {
  const drift = useQuery('memory.drift', { id }, ['files']).data;
  if (drift === null) return <ChangedMark id={id} />;
  return drift && <Mark icon={ClockAlert} tone="quiet" label={driftLabel(drift)} title={describeDrift(drift)} />;
}

/** Measuring drift starts git, so rows that only scroll past do not ask. */
function OnceSettled({ children }: { children: ReactNode }): ReactNode {
  return useElapsed(SETTLE_MS) && children;
}

function Row({
  row,
  namesProject,
  isPinned,
}: {
  row: TimelineRow;
  namesProject: boolean;
  isPinned: boolean;
}): ReactNode {
  return (
    <>
      <div className="row">
        <strong className="clip">{agentLabel(row.agent)}</strong>
        <span className="muted small grow handoff-number">#{row.id}</span>
        <span className="muted small">
          <Ago at={row.created_at} />
        </span>
      </div>
      <div className="clip">{plainLine(row.excerpt)}</div>
      <div className="row muted small handoff-place">
        {namesProject && <span className="clip">{row.project}</span>}
        {row.git_branch && (
          <span className="clip">
            <GitBranch /> {row.git_branch}
          </span>
        )}
        <span className="grow" />
        {isPinned && <Mark icon={Pin} tone="quiet" label="Comparing" title="Others are compared with this one." />}
        {row.missed.length > 0 && (
          <Mark icon={GitFork} tone="busy" label="Diverged" title={`Its writer had not read ${listIds(row.missed)}.`} />
        )}
        {row.isLatest && (
          <OnceSettled key={row.id}>
            <DriftMark id={row.id} />
          </OnceSettled>
        )}
      </div>
    </>
  );
}

/** For buttons that remove themselves, and would take the focus with them. */
export const focusTimeline = (): void => document.querySelector<HTMLElement>('.timeline [role=listbox]')?.focus();

export function Timeline({ filter, namesProjects }: { filter: TimelineFilter; namesProjects: boolean }): ReactNode {
  const { handoff: entry, pinned } = useParams();
  const isFiltered = Object.values(filter).some(Boolean);
  const empty = (
    <Empty icon={SearchX} title={isFiltered ? 'No handoff matches' : 'No handoffs'}>
      {isFiltered ? (
        <Button
          onClick={() => setParams({ project: undefined, agent: undefined, branch: undefined, query: undefined })}
        >
          Show all
        </Button>
      ) : (
        <Button onClick={() => setParams({ compose: '1' })}>Write one</Button>
      )}
    </Empty>
  );
  return (
    <PagedList
      label="Handoffs"
      channel="memory.timeline"
      input={filter}
      topics={['memory']}
      rowHeight={ROW_HEIGHT}
      idOf={({ id }) => id}
      selected={entry}
      onSelect={({ id }) => setParams({ handoff: String(id) })}
      empty={empty}
    >
      {(row) => <Row row={row} namesProject={namesProjects} isPinned={String(row.id) === pinned} />}
    </PagedList>
  );
}
