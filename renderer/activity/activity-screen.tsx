import { Activity, SearchX, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { navigate, setParams, useParams } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Filter } from '../ui/filter';
import { Page } from '../ui/page';
import { PagedList } from '../ui/paged-list';
import { SearchField } from '../ui/search-field';
import { CallDetail } from './call-detail';
import { CallLine } from './call-line';
import { connectionName } from './connection';

const OUTCOMES = { running: 'Running', succeeded: 'Succeeded', failed: 'Failed', changed: 'Changed files' };

const asOptions = (names: string[] = []): [string, string][] => names.map((name) => [name, name]);

function NoCalls({ isFiltered }: { isFiltered: boolean }): ReactNode {
  return isFiltered ? (
    <Empty icon={SearchX} title="No call matches">
      <Button onClick={() => navigate({})}>Clear the filters</Button>
    </Empty>
  ) : (
    <Empty
      icon={Activity}
      title="No tool calls yet"
      text="Every connected client's commands, edits and calls to Deckhand show here as they happen."
    >
      <Button look="primary" onClick={() => navigate({ screen: 'clients' })}>
        Connect a client
      </Button>
      <Button onClick={() => navigate({ screen: 'tools' })}>Try a tool</Button>
    </Empty>
  );
}

export function ActivityScreen({ workspaces }: { workspaces: WorkspaceView[] }): ReactNode {
  const { call, root, client, caller, tool, query, outcome } = useParams();
  const filter = { root, client, caller, tool, query, outcome: outcome as keyof typeof OUTCOMES | undefined };
  const filterBy = (param: keyof typeof filter) => ({
    value: filter[param],
    onChange: (value: string | undefined) => setParams({ [param]: value }),
  });
  const { data: names } = useQuery('activity.names', {}, ['activity']);
  return (
    <Page
      fill
      title="Activity"
      description="The latest 100,000 calls of Deckhand's tools and of the clients' own, with secrets masked."
    >
      <div className="toolbar activity-filters">
        <SearchField
          label="Search calls"
          maxLength={500}
          value={query ?? ''}
          onChange={(text) => setParams({ query: text || undefined })}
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
          options={asOptions(names?.clients)}
        />
        {caller && (
          <Button aria-label="Show every connection" onClick={() => setParams({ caller: undefined })}>
            {connectionName(caller)}
            <X />
          </Button>
        )}
        <Filter {...filterBy('tool')} label="Filter by tool" all="All tools" options={asOptions(names?.tools)} />
        <Filter
          {...filterBy('outcome')}
          label="Filter by outcome"
          all="Any outcome"
          options={Object.entries(OUTCOMES)}
        />
      </div>
      <div className="split">
        <div className="calls">
          <PagedList
            label="Tool calls"
            channel="activity.page"
            input={filter}
            topics={['activity']}
            rowHeight={48}
            idOf={({ id }) => id}
            selected={call}
            onSelect={({ id }) => setParams({ call: String(id) })}
            empty={<NoCalls isFiltered={Object.values(filter).some(Boolean)} />}
          >
            {(row) => <CallLine call={row} />}
          </PagedList>
        </div>
        {call && <CallDetail id={Number(call)} />}
      </div>
    </Page>
  );
}
