import type { ReactNode } from 'react';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { request } from '../data/bridge';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Loaded } from '../ui/loaded';
import { ErrorNotice } from '../ui/notice';
import { Page } from '../ui/page';
import { Switch } from '../ui/switch';
import { ChildCard } from './child-card';
import { Engines } from './engines';
import { HttpAccess } from './http-access';
import { HttpForm } from './http-form';
import { RejectedOrigins } from './rejected-origins';
import './servers.css';

export function ServersScreen({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const query = useQuery('servers.list', {}, ['servers']);
  const action = useAction();
  const setMode = (enabled: boolean): void => action.run(() => request('http.setMode', { enabled }));
  return (
    <Page key={workspace.root} title="Servers" description={`Docs, workspace tools and memory for ${workspace.name}.`}>
      <ErrorNotice error={action.error ?? workspace.problem} />
      <ErrorNotice error={query.data?.store.error}>
        <Button onClick={() => action.run(() => request('store.restart', {}))}>Restart the data service</Button>
      </ErrorNotice>
      <Engines root={workspace.root} />
      <Loaded query={query}>
        {({ httpMode, workspaces }) => {
          const servers = workspaces.find(({ root }) => root === workspace.root);
          return (
            servers && (
              <>
                <ChildCard
                  title="stdio server"
                  description="Answers the tool console and questions. Connected clients start their own."
                  servers={servers}
                  transport="stdio"
                />
                <ChildCard
                  title="HTTP server"
                  description="For clients that connect by URL. The switch applies to every workspace."
                  servers={servers}
                  transport="http"
                  controls={<Switch label="HTTP mode" checked={httpMode} onChange={setMode} />}
                >
                  <HttpAccess servers={servers} />
                  <RejectedOrigins servers={servers} />
                  <HttpForm servers={servers} />
                </ChildCard>
              </>
            )
          );
        }}
      </Loaded>
    </Page>
  );
}
