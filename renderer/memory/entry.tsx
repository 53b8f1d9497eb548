import { GitBranch, GitCommitHorizontal, GitCompareArrows, History, Trash2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { EntryView } from '@shared/contract/memory';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { describeChangedSince, describeDrift, FIELD_TITLES, type Handoff } from '@shared/memory';
import { plural } from '@shared/plural';
import { setParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { useSourceDialog } from '../docs/source-dialog';
import type { FileLinks } from '../markdown/file-places';
import { Markdown } from '../markdown/markdown';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Ago } from '../ui/time';
import { ChangedSinceList } from './changed-since';
import { EraseDialog, RestoreDialog } from './entry-dialogs';
import { agentLabel, READING_ORDER } from './labels';
import { focusTimeline } from './timeline';

function closeEntry(): void {
  setParams({ handoff: undefined });
  focusTimeline();
}

function EntryLink({ id }: { id: number }): ReactNode {
  return (
    <button type="button" className="citation" onClick={() => setParams({ handoff: String(id) })}>
      #{id}
    </button>
  );
}

function Marks({ handoff, latestId }: EntryView): ReactNode {
  const drift = useQuery('memory.drift', { id: handoff.id }, ['files']).data;
  const changed = useQuery('memory.changedSince', { id: handoff.id }, ['files', 'activity']).data;
  const isStale = drift || (changed && changed.count > 0);
  const isSuperseded = latestId !== undefined && latestId !== handoff.id;
  if (!isStale && !isSuperseded && handoff.missed.length === 0) return null;
  return (
    <div className={`notice ${handoff.missed.length > 0 || !isSuperseded ? 'busy' : 'quiet'}`}>
      {handoff.missed.length > 0 && (
        <p>
          <strong>Diverged.</strong> Its writer had not read{' '}
          {handoff.missed.flatMap((id, index) => [index ? ', ' : '', <EntryLink key={id} id={id} />])}, saved meanwhile.
        </p>
      )}
      {isStale && (
        <p>
          <strong>Stale.</strong> {drift && describeDrift(drift)} {changed && describeChangedSince(changed)}
        </p>
      )}
      {changed && <ChangedSinceList changed={changed} />}
      {isSuperseded && (
        <p>
          <strong>Superseded.</strong> Agents{handoff.git_branch && ' on its branch'} now start from{' '}
          <EntryLink id={latestId} />.
        </p>
      )}
    </div>
  );
}

function ChangedFiles({ handoff, files }: { handoff: Handoff; files: FileLinks | undefined }): ReactNode {
  const unlisted = handoff.changed_count - handoff.changed_files.length;
  return (
    <details className="changed-files">
      <summary>{plural(handoff.changed_count, 'uncommitted file')}</summary>
      <ul className="mono">
        {handoff.changed_files.map((path, index) => (
          <li key={index}>
            {files ? (
              <button type="button" className="citation" onClick={() => files.open({ path })}>
                {path}
              </button>
            ) : (
              path
            )}
          </li>
        ))}
        {unlisted > 0 && <li className="muted">and {unlisted} more</li>}
      </ul>
    </details>
  );
}

interface EntryProps {
  view: EntryView;
  /** The workspace that holds its files. */
  root: string | undefined;
  sidebarRoot: string;
}

function Entry({ view, root, sidebarRoot }: EntryProps): ReactNode {
  const { handoff, project, previousId } = view;
  const [asking, setAsking] = useState<'restore' | 'erase'>();
  const source = useSourceDialog(root);
  function compare(): void {
    setParams({ pinned: String(handoff.id), handoff: String(previousId ?? handoff.id) });
    focusTimeline();
  }
  return (
    <>
      <header className="stack tight">
        <div className="row">
          <h2 className="grow clip">
            {agentLabel(handoff.agent)} <span className="muted">#{handoff.id}</span>
          </h2>
          <Button look="plain" aria-label="Close" title="Close" onClick={closeEntry}>
            <X />
          </Button>
        </div>
        <div className="row wrap muted small handoff-place">
          <Ago at={handoff.created_at} />
          <span title={project.key}>{project.name}</span>
          {handoff.git_branch && (
            <span className="clip">
              <GitBranch /> {handoff.git_branch}
            </span>
          )}
          {handoff.git_commit && (
            <span title={handoff.git_commit}>
              <GitCommitHorizontal /> {handoff.git_commit.slice(0, 7)}
            </span>
          )}
          {handoff.redactions > 0 && <span>{plural(handoff.redactions, 'secret')} masked</span>}
        </div>
      </header>
      <div className="row wrap">
        <Button onClick={compare}>
          <GitCompareArrows /> Compare
        </Button>
        <Button onClick={() => setAsking('restore')}>
          <History /> Restore
        </Button>
        <span className="grow" />
        <Button look="danger" onClick={() => setAsking('erase')}>
          <Trash2 /> Erase
        </Button>
      </div>
      <Marks {...view} />
      {READING_ORDER.filter((field) => handoff[field]).map((field) => (
        <div key={field} className="handoff-field">
          <h3>{FIELD_TITLES[field]}</h3>
          <Markdown text={handoff[field]} headingLevel={4} keepBreaks files={source.links} />
        </div>
      ))}
      {handoff.changed_count > 0 && <ChangedFiles handoff={handoff} files={source.links} />}
      {source.dialog}
      {asking === 'restore' && (
        <RestoreDialog {...view} sidebarRoot={sidebarRoot} onClose={() => setAsking(undefined)} />
      )}
      {asking === 'erase' && <EraseDialog {...view} onClose={() => setAsking(undefined)} />}
    </>
  );
}

interface EntryPaneProps {
  id: number;
  sidebarRoot: string;
  workspaces: WorkspaceView[];
}

export function EntryPane({ id, sidebarRoot, workspaces }: EntryPaneProps): ReactNode {
  const query = useQuery('memory.entry', { id }, ['memory']);
  if (query.error?.code === 'unknown_handoff') {
    return (
      <Empty icon={Trash2} title={`Handoff #${id} has been erased`}>
        <Button onClick={closeEntry}>Close</Button>
      </Empty>
    );
  }
  return (
    <Loaded query={query}>
      {(view) => (
        <Entry
          view={view}
          sidebarRoot={sidebarRoot}
          root={workspaces.find(({ root }) => root === view.project.root)?.root}
        />
      )}
    </Loaded>
  );
}
