import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { navigate } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';

const listed = new Intl.ListFormat('en');

export function NoSessions(): ReactNode {
  const { data: clients = [] } = useQuery('clients.list', {}, ['clients']);
  const ready = clients.filter(({ state, offers, choices }) => state === 'configured' && offers.hooks && choices.hooks);
  const step = ready[0]
    ? `Start ${ready[0].name} and give it a task.`
    : 'Connect a client with its hooks, and give it a task.';
  return (
    <Empty
      icon={History}
      title="No sessions yet"
      text={`${step} Its requests, commands and changes show here as it works, and you can rewind them or have another agent continue.`}
    >
      <Button look={ready[0] ? undefined : 'primary'} onClick={() => navigate({ screen: 'clients' })}>
        {ready[0] ? 'Connect another client' : 'Connect a client'}
      </Button>
    </Empty>
  );
}

/** Says why sessions that a person expects may be missing. */
export function Unrecorded({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const { data: clients = [] } = useQuery('clients.list', {}, ['clients']);
  const broken = clients.filter(
    ({ state, offers, choices }) => (state === 'incomplete' || state === 'moved') && offers.hooks && choices.hooks,
  );
  const names = [...new Set(broken.map(({ name }) => name))];
  return (
    <>
      {names.length > 0 && (
        <div className="outcome row busy">
          <p className="grow">
            {listed.format(names)} {names.length > 1 ? 'need' : 'needs'} Repair, and may lack the hooks that record
            sessions until then.
          </p>
          <Button onClick={() => navigate({ screen: 'clients' })}>Repair in Clients</Button>
        </div>
      )}
      {!workspace.recordsSessions && (
        <div className="outcome row quiet">
          <p className="grow">Recording is switched off for {workspace.name}.</p>
          <Button onClick={() => navigate({ screen: 'workspaces' })}>Change in Workspaces</Button>
        </div>
      )}
    </>
  );
}
