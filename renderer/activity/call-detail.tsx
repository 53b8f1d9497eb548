import { History, Undo2, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CallDetail as Call } from '@shared/contract/activity';
import { folderName } from '@shared/folder-name';
import { attempt } from '../data/attempt';
import { request } from '../data/bridge';
import { setParams, showSession } from '../data/navigation';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Data } from '../ui/data';
import { Diff } from '../ui/diff';
import { Facts } from '../ui/facts';
import { Loaded } from '../ui/loaded';
import { ErrorNotice } from '../ui/notice';
import { Output } from '../ui/output';
import { Status } from '../ui/status';
import { Ago, formatDuration } from '../ui/time';
import { Connection } from './connection';
import { OUTCOMES } from './outcomes';

/** Finding that there is nobody to ask takes a moment too. */
const NOTICEABLE_WAIT_MS = 100;
const APPROVERS = { rule: 'A rule', panel: 'You, in the panel', client: 'You, in the client' };

function Change({ id }: { id: number }): ReactNode {
  const query = useQuery('changes.get', { id }, ['activity']);
  const action = useAction();
  if (query.error?.code === 'change_not_found') return <p className="muted">Its change is too old to be kept.</p>;
  return (
    <Loaded query={query}>
      {({ paths, diff, undoneBy }) => (
        <>
          <div className="row">
            <h3 className="grow clip">Changed {paths.length === 1 ? paths[0] : `${paths.length} files`}</h3>
            {undoneBy && <span className="tag">Undone</span>}
            <Button
              disabled={action.busy}
              onClick={() => action.run(() => request('changes.undo', { id: undoneBy ?? id }))}
            >
              {!undoneBy && <Undo2 />}
              {undoneBy ? 'Redo' : 'Undo'}
            </Button>
          </div>
          <ErrorNotice error={action.error} />
          <Diff text={diff} tall />
        </>
      )}
    </Loaded>
  );
}

function SessionLink({ call: { id: call, tool, session, arguments: json } }: { call: Call }): ReactNode {
  // A person's rewind is part of no session, but is about one.
  const { target } = tool === 'rewind_session' ? (JSON.parse(json) as { target?: unknown }) : {};
  const id = session ?? target;
  if (typeof id !== 'string') return null;
  const open = async (): Promise<void> => showSession(id, await request('sessions.turnOfCall', { id, call }));
  return (
    <Button look="plain" onClick={() => attempt(open)}>
      <History /> Open session
    </Button>
  );
}

export function CallDetail({ id }: { id: number }): ReactNode {
  return (
    <section className="detail" aria-label="Call">
      <Loaded query={useQuery('activity.get', { id }, ['activity'], { keepPrevious: true })}>
        {(call) => (
          <>
            <div className="row wrap">
              <h2>{call.tool}</h2>
              {call.source === 'client' && (
                <span className="tag" title="The client ran this itself. Deckhand only recorded it.">
                  The client's own tool
                </span>
              )}
              <Status tone={OUTCOMES[call.outcome].tone}>{OUTCOMES[call.outcome].label}</Status>
              <span className="grow" />
              <SessionLink call={call} />
              <Button look="plain" aria-label="Close" onClick={() => setParams({ call: undefined })}>
                <X />
              </Button>
            </div>
            <Facts
              facts={{
                Client: (
                  <>
                    {call.client} <Connection id={call.caller} />
                  </>
                ),
                Workspace: call.root && <span title={call.root}>{folderName(call.root)}</span>,
                Started: <Ago at={call.at} />,
                Took: call.durationMs === null ? null : formatDuration(call.durationMs),
                'Waited for approval': call.waitedMs >= NOTICEABLE_WAIT_MS ? formatDuration(call.waitedMs) : null,
                'Exit code': call.exitCode,
                'Allowed by': call.approval && APPROVERS[call.approval],
              }}
            />
            {call.errorCode && (
              <p className="notice bad">
                {call.errorMessage} <code className="muted">{call.errorCode}</code>
              </p>
            )}
            {call.output && (
              <>
                <h3>End of the output</h3>
                <Output label="End of the output">
                  <code>{call.output}</code>
                </Output>
              </>
            )}
            {call.changeId && <Change key={call.changeId} id={call.changeId} />}
            <h3>Arguments</h3>
            <Data label="Arguments" value={JSON.parse(call.arguments)} />
            {call.caller && (
              <div className="row">
                <Button onClick={() => setParams({ caller: call.caller ?? undefined })}>
                  Show only this connection
                </Button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}
