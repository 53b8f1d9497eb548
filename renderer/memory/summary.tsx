import { Download, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { MemoryStats, ProjectSummary, Tally } from '@shared/memory';
import { plural } from '@shared/plural';
import { request } from '../data/bridge';
import { useAction } from '../data/use-action';
import type { Query } from '../data/use-query';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { ErrorNotice } from '../ui/notice';
import { reportOutcome } from '../ui/outcome';
import { Ago } from '../ui/time';
import { chooseProject } from './filters';
import { Heatmap } from './heatmap';
import { agentLabel } from './labels';
import { downloadExport } from './transfer';

const AGENTS_SHOWN = 6;

function Agents({ agents }: { agents: Tally[] }): ReactNode {
  return (
    <ul className="agent-shares small" aria-label="Handoffs by agent">
      {agents.slice(0, AGENTS_SHOWN).map(({ name, count }) => (
        <li key={name}>
          <span className="clip">{agentLabel(name)}</span>
          <i style={{ width: `${(100 * count) / (agents[0]?.count ?? count)}%` }} />
          <span className="muted">{count.toLocaleString()}</span>
        </li>
      ))}
    </ul>
  );
}

function ProjectRow({ project }: { project: ProjectSummary }): ReactNode {
  const { id: projectId, name, paused, handoffs, last_saved_at } = project;
  const action = useAction();
  const [isErasing, setErasing] = useState(false);
  async function togglePause(): Promise<void> {
    const warnings = await request('memory.setPaused', { projectId, paused: !paused });
    reportOutcome(
      paused
        ? `Resumed ${name}.`
        : `Paused ${name}: agents neither read nor save its memory, and their sessions are not recorded.`,
      warnings,
    );
  }
  async function erase(): Promise<void> {
    reportOutcome(`Erased the memory and the sessions of ${name}.`, await request('memory.purge', { projectId }));
  }
  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <div className="row">
            <button
              type="button"
              className="citation clip"
              title={project.key}
              onClick={() => chooseProject(String(projectId))}
            >
              {name}
            </button>
            {paused && <span className="mark busy">Paused</span>}
          </div>
          <p className="muted small clip">
            {plural(handoffs, 'handoff')}
            {last_saved_at && (
              <>
                , last saved <Ago at={last_saved_at} />
              </>
            )}
          </p>
        </div>
        <Button
          title="While it is paused, agents neither read nor save its memory, and no session is recorded."
          aria-label={`${paused ? 'Resume' : 'Pause'} ${name}`}
          onClick={() => action.run(togglePause)}
        >
          {paused ? 'Resume' : 'Pause'}
        </Button>
        <Button look="danger" aria-label={`Erase ${name}`} title="Erase its memory" onClick={() => setErasing(true)}>
          <Trash2 />
        </Button>
      </div>
      <ErrorNotice error={action.error} />
      {isErasing && (
        <ConfirmDialog
          title={`Erase the whole memory of ${name}?`}
          confirmLabel={`Erase ${plural(handoffs, 'handoff')} and all sessions`}
          onConfirm={erase}
          onClose={() => setErasing(false)}
        >
          <p>
            This is <code>{project.key}</code>. If you may want it back, export it first: an import leaves erased
            handoffs out unless you ask for them.
          </p>
          <p>
            Its recorded sessions and their checkpoints go too, so they can no longer be rewound. No export has them.
          </p>
        </ConfirmDialog>
      )}
    </li>
  );
}

interface SummaryPaneProps {
  stats: Query<MemoryStats>;
  projects: ProjectSummary[];
  chosen: ProjectSummary | undefined;
}

export function SummaryPane({ stats, projects, chosen }: SummaryPaneProps): ReactNode {
  const action = useAction();
  return (
    <>
      <header className="row">
        <div className="grow">
          <h2 className="clip">{chosen?.name ?? 'All projects'}</h2>
          <p className="muted small">
            {plural(
              (chosen ? [chosen] : projects).reduce((sum, { handoffs }) => sum + handoffs, 0),
              'handoff',
            )}
          </p>
        </div>
        <Button disabled={action.busy} onClick={() => action.run(() => downloadExport(chosen))}>
          <Download /> {action.busy ? 'Exporting…' : 'Export'}
        </Button>
      </header>
      <ErrorNotice error={action.error} />
      <Loaded query={stats}>
        {({ days, agents }) => (
          <div className="memory-activity">
            <Heatmap days={days} />
            <Agents agents={agents} />
          </div>
        )}
      </Loaded>
      <ul className="card list memory-projects" aria-label="Projects">
        {(chosen ? [chosen] : projects).map((project) => (
          <ProjectRow key={project.id} project={project} />
        ))}
      </ul>
    </>
  );
}
