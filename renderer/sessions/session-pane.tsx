import { Forward, Rewind, SearchX, Trash2, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { SessionView } from '@shared/contract/sessions';
import { folderName } from '@shared/folder-name';
import { plural } from '@shared/plural';
import { refresh, request } from '../data/bridge';
import { setParams, useParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { Warning } from '../ui/notice';
import { reportOutcome } from '../ui/outcome';
import { Segmented } from '../ui/segmented';
import { Ago } from '../ui/time';
import { ChangedFiles } from './changed-files';
import { ContinueDialog } from './continue-dialog';
import { PastRewinds } from './past-rewinds';
import { askToRewind } from './rewind-dialog';
import { StateMark, STATES } from './session-line';
import { Turns } from './turns';

const MAX_FILES_OPEN = 5;

function close(): void {
  setParams({ session: undefined, turn: undefined });
  // The button goes, and would take the focus with it.
  setTimeout(() => document.querySelector<HTMLElement>('.sessions [role=listbox]')?.focus());
}

function EraseDialog({ session: { id, title, state }, onClose }: { session: SessionView; onClose(): void }): ReactNode {
  async function erase(): Promise<void> {
    reportOutcome('Erased the session.', await request('sessions.erase', { id }));
    refresh('sessions');
    close();
  }
  return (
    <ConfirmDialog title="Erase this session?" confirmLabel="Erase for good" onConfirm={erase} onClose={onClose}>
      <p className="clip">“{title}”</p>
      <p>
        Its requests, commands and checkpoints are erased, so it can no longer be continued or rewound, and no rewind of
        it can be undone. Your files stay as they are.
      </p>
      {(state === 'working' || state === 'waiting') && (
        <Warning>Its client is still open. What it does from now on is recorded as a new session.</Warning>
      )}
    </ConfirmDialog>
  );
}

function AllChanges({ session: { id, filesVersion, hasCheckpoints } }: { session: SessionView }): ReactNode {
  return (
    <Loaded query={useQuery('sessions.files', { id }, [], { version: filesVersion })}>
      {({ files, gaps }) => (
        <>
          {gaps.map((gap) => (
            <Warning key={gap}>{gap}</Warning>
          ))}
          {files.length === 0 && <p className="muted">No change of a file is recorded.</p>}
          <ChangedFiles id={id} files={files} startsOpen={hasCheckpoints && files.length <= MAX_FILES_OPEN} />
        </>
      )}
    </Loaded>
  );
}

function Session({ session }: { session: SessionView }): ReactNode {
  const { id, title, clientName, state, reason, root, branch, started_at, turn_count, file_count } = session;
  const [view, setView] = useState<'turns' | 'changes'>('turns');
  const [dialog, setDialog] = useState<'continue' | 'erase'>();
  return (
    <>
      <header className="stack tight">
        <div className="row">
          <h2 className="grow clip" title={title}>
            {title}
          </h2>
          <Button look="plain" aria-label="Close" onClick={close}>
            <X />
          </Button>
        </div>
        <p className="row wrap session-facts muted small">
          <StateMark state={state} />
          <span>{clientName}</span>
          <span title={root}>{[folderName(root), branch].filter(Boolean).join(' · ')}</span>
          <span>
            Started <Ago at={started_at} />
          </span>
          <code>{id}</code>
        </p>
      </header>
      {reason && <p className={`notice ${STATES[state].tone}`}>{reason}</p>}
      {!session.hasCheckpoints && (
        <p className="notice quiet">
          It has no checkpoints, so there are no diffs and no rewind, and only the files that its edit tools named are
          known. Checkpoints are taken in added workspaces.
        </p>
      )}
      <div className="row wrap">
        <Segmented<typeof view>
          label="Show"
          options={{ turns: plural(turn_count, 'turn'), changes: `${plural(file_count, 'file')} changed` }}
          value={view}
          onChange={setView}
        />
        <div className="row session-actions">
          <Button onClick={() => setDialog('continue')}>
            <Forward /> Continue in…
          </Button>
          <Button disabled={!session.hasCheckpoints} onClick={() => askToRewind({ session: id })}>
            <Rewind /> Rewind…
          </Button>
          <Button look="danger" aria-label="Erase" title="Erase this session" onClick={() => setDialog('erase')}>
            <Trash2 />
          </Button>
        </div>
      </div>
      <PastRewinds session={session} />
      {view === 'turns' ? <Turns session={session} /> : <AllChanges session={session} />}
      {dialog === 'continue' && <ContinueDialog session={session} onClose={() => setDialog(undefined)} />}
      {dialog === 'erase' && <EraseDialog session={session} onClose={() => setDialog(undefined)} />}
    </>
  );
}

export function SessionPane({ id }: { id: string }): ReactNode {
  const { turn, query, allTurns } = useParams();
  const input = { id, upTo: Number(turn) || undefined, query: allTurns ? undefined : query };
  const session = useQuery('sessions.get', input, ['sessions'], { keepPrevious: true });
  return (
    <section className="detail" aria-label="Session">
      {session.error?.code === 'unknown_session' ? (
        <Empty icon={SearchX} title="This session is no longer kept" text="It was erased, or has expired.">
          <Button onClick={close}>Close</Button>
        </Empty>
      ) : (
        <Loaded query={session}>{(data) => <Session session={data} />}</Loaded>
      )}
    </section>
  );
}
