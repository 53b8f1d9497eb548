import { BrainCircuit, PenLine, Upload } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import type { ProjectSummary } from '@shared/memory';
import { navigate, setParams, useParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { OutcomeBar } from '../ui/outcome';
import { Page } from '../ui/page';
import { ComparisonPane } from './comparison';
import { ComposeDialog } from './compose-dialog';
import { EntryPane } from './entry';
import { Filters } from './filters';
import { ImportDialog } from './import-dialog';
import { SummaryPane } from './summary';
import { Timeline } from './timeline';
import './memory.css';

interface MemoryScreenProps {
  workspace: WorkspaceView;
  workspaces: WorkspaceView[];
}

const compose = (): void => setParams({ compose: '1' });
const startImport = (): void => setParams({ importing: '1' });

function Browser({ projects, workspace, workspaces }: MemoryScreenProps & { projects: ProjectSummary[] }): ReactNode {
  const { project, agent, branch, query, handoff: entry, pinned } = useParams();
  const chosen = projects.find(({ id }) => String(id) === project);
  const filter = { projectId: chosen?.id, agent, branch, query };
  const stats = useQuery('memory.stats', { projectId: chosen?.id }, ['memory'], { keepPrevious: true });
  return (
    <>
      <Filters filter={filter} projects={projects} stats={stats.data} />
      <div className="split">
        <div className="timeline">
          <Timeline filter={filter} namesProjects={!chosen && projects.length > 1} />
        </div>
        <section className="detail" aria-label="Details" key={entry && !pinned ? entry : 'other'}>
          {!entry ? (
            <SummaryPane stats={stats} projects={projects} chosen={chosen} />
          ) : pinned ? (
            <ComparisonPane pinned={Number(pinned)} other={Number(entry)} />
          ) : (
            <EntryPane id={Number(entry)} sidebarRoot={workspace.root} workspaces={workspaces} />
          )}
        </section>
      </div>
    </>
  );
}

/** Parameters: `handoff`, `pinned` (to compare it with), the filters `project`, `agent`, `branch` and `query`, and the dialogs. */
export function MemoryScreen({ workspace, workspaces }: MemoryScreenProps): ReactNode {
  const params = useParams();
  const projects = useQuery('memory.projects', {}, ['memory']);
  const actions = (
    <>
      <Button onClick={startImport}>
        <Upload /> Import
      </Button>
      <Button look="primary" onClick={compose}>
        <PenLine /> Write a handoff
      </Button>
    </>
  );
  return (
    <Page title="Memory" description="What your agents handed over, in every project." actions={actions} fill>
      <OutcomeBar />
      <Loaded query={projects}>
        {(all) =>
          all.length > 0 ? (
            <Browser projects={all} workspace={workspace} workspaces={workspaces} />
          ) : (
            <Empty
              icon={BrainCircuit}
              title="No handoffs yet"
              text="A connected agent leaves a note when it stops, and the next one starts from there."
            >
              <Button onClick={() => navigate({ screen: 'clients' })}>Connect a client</Button>
              <Button onClick={compose}>Write the first</Button>
            </Empty>
          )
        }
      </Loaded>
      {params.compose && (
        <ComposeDialog sidebarRoot={workspace.root} onClose={() => setParams({ compose: undefined })} />
      )}
      {params.importing && <ImportDialog onClose={() => setParams({ importing: undefined })} />}
    </Page>
  );
}
