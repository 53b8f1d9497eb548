import { CircleStop } from 'lucide-react';
import type { ReactNode } from 'react';
import { CHILD_STATES } from '@shared/contract/server-summary';
import type { EngineClient, EngineStatus } from '@shared/engine-status';
import { folderName } from '@shared/folder-name';
import { plural } from '@shared/plural';
import { VERSION } from '@shared/version';
import { request } from '../data/bridge';
import { useAction } from '../data/use-action';
import { Button } from '../ui/button';
import { Facts } from '../ui/facts';
import { ErrorNotice, Warning } from '../ui/notice';
import { Status } from '../ui/status';
import { Ago } from '../ui/time';

const INDEXING = { label: 'Indexing', tone: 'busy' } as const;

function Clients({ clients }: { clients: EngineClient[] }): ReactNode {
  if (clients.length === 0) return 'None, so it will end soon';
  return (
    <span className="row wrap">
      {[...new Set(clients.map(({ name }) => name))].toSorted().map((name) => {
        const pids = clients.filter((client) => client.name === name).map(({ pid }) => pid);
        return (
          <span key={name} className="tag clip" title={`Process ${[...new Set(pids)].join(', ')}`}>
            {pids.length > 1 ? `${name} × ${pids.length}` : name}
          </span>
        );
      })}
    </span>
  );
}

export function EngineRow({ engine }: { engine: EngineStatus }): ReactNode {
  const { id, root, pid, startedAt, version, answering, mebibytes, files, indexing, clients } = engine;
  const action = useAction();
  const indexSize = files === undefined ? 'Not built yet' : plural(files, 'file');
  const { label, tone } = indexing ? INDEXING : CHILD_STATES[answering ? 'running' : 'unresponsive'];
  return (
    <li className="stack" aria-label={root}>
      <div className="row">
        <div className="grow">
          <div className="row wrap">
            <h3>{folderName(root)}</h3>
            <Status tone={tone}>{label}</Status>
          </div>
          <p className="mono muted">{root}</p>
        </div>
        <Button
          aria-label={`Stop the engine of ${folderName(root)}`}
          disabled={action.busy}
          onClick={() => action.run(() => request('engines.stop', { id }))}
        >
          <CircleStop />
          Stop
        </Button>
      </div>
      {indexing && (
        <div className="row wrap">
          <progress max={indexing.total} value={indexing.done} aria-label="Indexing" />
          <span className="muted">
            {indexing.done.toLocaleString('en')} of {plural(indexing.total, 'file')}
          </span>
        </div>
      )}
      <Facts
        facts={{
          Uptime: <Ago at={startedAt} bare />,
          Memory: mebibytes && `${mebibytes} MiB`,
          Index: answering && !indexing ? indexSize : undefined,
          Process: pid,
          Version: version === VERSION ? undefined : version,
          Clients: answering ? <Clients clients={clients} /> : undefined,
        }}
      />
      {!answering && <Warning>It may only be busy. If it stays silent, the next search replaces it.</Warning>}
      <ErrorNotice error={action.error} />
    </li>
  );
}
