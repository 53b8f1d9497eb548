import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import type { SessionState } from '@shared/sessions';
import { navigate, setParams, useParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Filter } from '../ui/filter';
import { OutcomeBar } from '../ui/outcome';
import { Page } from '../ui/page';
import { PagedList } from '../ui/paged-list';
import { SearchField } from '../ui/search-field';
import { RewindDialog } from './rewind-dialog';
import { SessionLine, STATES } from './session-line';
import { SessionPane } from './session-pane';
import { NoSessions, Unrecorded } from './unrecorded';

function NoMatch(): ReactNode {
  return (
    <Empty icon={SearchX} title="No session matches">
      <Button onClick={() => navigate({})}>Clear the filters</Button>
    </Empty>
  );
}

/** Parameters: `session`, the newest `turn` to show, `allTurns` (though there is a query), and the filters `root`, `client`, `state` and `query`. */
export function SessionsScreen({
  workspace,
  workspaces,
}: {
  workspace: WorkspaceView;
  workspaces: WorkspaceView[];
}): ReactNode {
  const { session, root, client, state, query } = useParams();
  const filter = { root, client, state: state as SessionState | undefined, query };
  const filterBy = (param: keyof typeof filter) => ({
    value: filter[param],
    onChange: (value: string | undefined) => setParams({ [param]: value }),
  });
  const { data: clients = [] } = useQuery('sessions.clients', {}, ['sessions']);
  return (
    <Page fill title="Sessions" description="What each agent was asked and did, in every client, with secrets masked.">
      <div className="toolbar activity-filters">
        <SearchField
          label="Search sessions"
          maxLength={500}
          value={query ?? ''}
          onChange={(text) => setParams({ query: text || undefined, turn: undefined, allTurns: undefined })}
        />
        <Filter
          {...filterBy('root')}
          label="Filter by workspace"
          all="All workspaces"
          options={workspaces.map((each) => [each.root, each.name])}
        />
        <Filter
          {...filterBy('client')}
          label="Filter by client"
          all="All clients"
          options={clients.map(({ id, name }) => [id, name])}
        />
        <Filter
          {...filterBy('state')}
          label="Filter by state"
          all="Any state"
          options={Object.entries(STATES).map(([value, { label }]) => [value, label])}
        />
      </div>
      <Unrecorded workspace={workspaces.find((each) => each.root === root) ?? workspace} />
      <OutcomeBar />
      <div className="split sessions">
        <div className="session-lines">
          <PagedList
            label="Sessions"
            channel="sessions.page"
            input={filter}
            topics={['sessions']}
            rowHeight={72}
            idOf={({ id }) => id}
            selected={session}
            onSelect={({ id }) => setParams({ session: id, turn: undefined, allTurns: undefined })}
            empty={Object.values(filter).some(Boolean) ? <NoMatch /> : <NoSessions />}
          >
            {(row) => <SessionLine session={row} namesFolder />}
          </PagedList>
        </div>
        {session && <SessionPane key={session} id={session} />}
      </div>
      <RewindDialog />
    </Page>
  );
}
