import { type ReactNode, useState } from 'react';
import { siteKey } from '@shared/contract/client-sites';
import type { ClientStatus } from '@shared/contract/clients';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { type Change, ChangeDialog } from './change-dialog';
import { ClientRow, isGone } from './client-row';
import { useChecks } from './use-checks';
import './clients.css';

function Clients({ clients }: { clients: ClientStatus[] }): ReactNode {
  const [change, setChange] = useState<Change>();
  const checks = useChecks();
  const installed = clients.filter(({ detected }) => detected);
  const gone = clients.filter(isGone);
  const others = clients.filter((client) => !client.detected && !gone.includes(client));
  const unconnected = installed.filter(({ state }) => state === 'absent');
  const setUp = [...installed, ...gone].filter(({ state }) => state !== 'absent');
  const repairable = installed.filter(({ state }) => state === 'moved' || state === 'incomplete');
  const connected = installed.filter(({ state }) => state === 'configured');

  const rows = (group: ClientStatus[]): ReactNode => (
    <ul className="card list">
      {group.map((client) => (
        <ClientRow
          key={siteKey(client)}
          client={client}
          check={checks.of(client)}
          isOnlyChoice={client.detected && unconnected.length === 1}
          onVerify={() => checks.verify(client)}
          onChange={setChange}
        />
      ))}
    </ul>
  );

  return (
    <div className="client-list stack">
      <div className="row">
        <p className="grow muted">
          {installed.length > 0
            ? `${connected.length} of ${installed.length} connected`
            : 'No client was found on this machine. Install one, or connect it ahead of time.'}
        </p>
        {connected.length > 1 && <Button onClick={() => connected.forEach(checks.verify)}>Verify all</Button>}
        {setUp.length > 1 && (
          <Button onClick={() => setChange({ title: 'Disconnect every client', action: 'disconnect', clients: setUp })}>
            Disconnect all
          </Button>
        )}
        {repairable.length > 1 && (
          <Button
            onClick={() =>
              setChange({ title: `Repair ${repairable.length} clients`, action: 'connect', clients: repairable })
            }
          >
            Repair all
          </Button>
        )}
        {unconnected.length > 1 && (
          <Button
            look="primary"
            onClick={() =>
              setChange({ title: `Connect ${unconnected.length} clients`, action: 'connect', clients: unconnected })
            }
          >
            Connect all
          </Button>
        )}
      </div>
      {installed.length + gone.length > 0 && rows([...installed, ...gone])}
      {others.length > 0 && (
        <details>
          <summary>Clients not found on this machine ({others.length})</summary>
          {rows(others)}
        </details>
      )}
      {change && (
        <ChangeDialog
          change={change}
          onApplied={change.action === 'connect' ? checks.verify : checks.forget}
          onClose={() => setChange(undefined)}
        />
      )}
    </div>
  );
}

export function ClientList(): ReactNode {
  return (
    <Loaded query={useQuery('clients.list', {}, ['clients'])}>{(clients) => <Clients clients={clients} />}</Loaded>
  );
}
