import { RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CHILD_STATES } from '@shared/contract/server-summary';
import type { WorkspaceServersView } from '@shared/contract/servers';
import { request } from '../data/bridge';
import { navigate } from '../data/navigation';
import { useAction } from '../data/use-action';
import { Button } from '../ui/button';
import { Facts } from '../ui/facts';
import { ErrorNotice } from '../ui/notice';
import { Status } from '../ui/status';
import { Ago } from '../ui/time';
import { ServerLog } from './server-log';

type Transport = 'stdio' | 'http';

interface ChildCardProps {
  title: string;
  description: string;
  servers: WorkspaceServersView;
  transport: Transport;
  controls?: ReactNode;
  children?: ReactNode;
}

export function ChildCard({ title, description, servers, transport, controls, children }: ChildCardProps): ReactNode {
  const { root, overrides } = servers;
  const { state, pid, since, mebibytes, restarts, error } = servers[transport];
  const port = error?.suggestedPort;
  const [logOpen, setLogOpen] = useState(false);
  const action = useAction();
  return (
    <section className="card stack" aria-label={title}>
      <div className="row">
        <div className="grow">
          <div className="row wrap">
            <h2>{title}</h2>
            <Status tone={CHILD_STATES[state].tone}>{CHILD_STATES[state].label}</Status>
          </div>
          <p className="muted">{description}</p>
        </div>
        {state !== 'stopped' && (
          <Button onClick={() => action.run(() => request('servers.restart', { root, transport }))}>
            <RotateCw />
            Restart
          </Button>
        )}
        {controls}
      </div>
      {pid && (
        <Facts
          facts={{
            Uptime: state === 'running' ? <Ago at={since} bare /> : '–',
            Memory: mebibytes ? `${mebibytes} MiB` : '–',
            Restarts: restarts,
            Process: pid,
          }}
        />
      )}
      <ErrorNotice error={action.error ?? error}>
        {error?.code === 'CONFIG_NOT_ACCEPTED' && (
          <Button onClick={() => navigate({ screen: 'overview' })}>Review</Button>
        )}
        {typeof port === 'number' && (
          <Button
            look="primary"
            onClick={() => action.run(() => request('http.configure', { root, overrides: { ...overrides, port } }))}
          >
            Use port {port}
          </Button>
        )}
      </ErrorNotice>
      {children}
      <details onToggle={(event) => setLogOpen(event.currentTarget.open)}>
        <summary>Log</summary>
        {logOpen && <ServerLog root={root} transport={transport} />}
      </details>
    </section>
  );
}
