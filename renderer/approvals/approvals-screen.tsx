import { Bell, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { ACCESS_DESCRIPTIONS } from '@shared/access';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { folderName } from '@shared/folder-name';
import { request } from '../data/bridge';
import { navigate } from '../data/navigation';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Empty } from '../ui/empty';
import { Loaded } from '../ui/loaded';
import { ErrorNotice } from '../ui/notice';
import { Page } from '../ui/page';
import { Section } from '../ui/section';
import { Ago } from '../ui/time';
import { Inbox } from './inbox';
import { browserNotifications } from './use-waiting';

function Rules(): ReactNode {
  const action = useAction();
  return (
    <Section title="Always allowed">
      <ErrorNotice error={action.error} />
      <Loaded query={useQuery('approvals.rules', {}, ['approvals'])}>
        {(rules) =>
          rules.length === 0 ? (
            <p className="body muted">Nothing yet. What you always allow is listed here, where you can revoke it.</p>
          ) : (
            <ul className="list">
              {rules.map(({ id, at, root, tool, detail }) => (
                <li key={id} className="row">
                  <div className="grow">
                    <code className="rule-detail" title={detail}>
                      {detail}
                    </code>
                    <p className="muted small" title={root}>
                      {tool} in {folderName(root)}, for every client · <Ago at={at} />
                    </p>
                  </div>
                  <Button onClick={() => action.run(() => request('approvals.revoke', { id }))}>Revoke</Button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}

export function ApprovalsScreen({ workspace: { name, access } }: { workspace: WorkspaceView }): ReactNode {
  const permission = useAction();
  return (
    <Page
      title="Approvals"
      description="Requests from every workspace. No answer means no."
      actions={
        browserNotifications() === 'default' && (
          <Button onClick={() => permission.run(() => Notification.requestPermission())}>
            <Bell />
            Notify me
          </Button>
        )
      }
    >
      <Loaded query={useQuery('approvals.waiting', {}, ['approvals'])}>
        {(waiting) =>
          waiting.length > 0 ? (
            <Inbox waiting={waiting} />
          ) : (
            <div className="card">
              <Empty
                icon={ShieldCheck}
                title="Nothing is waiting"
                text={`In ${name}: ${ACCESS_DESCRIPTIONS[access]}${access === 'full' ? '' : ' Seeing a secret needs your approval.'}`}
              >
                <Button onClick={() => navigate({ screen: 'tools' })}>Change the access level</Button>
              </Empty>
            </div>
          )
        }
      </Loaded>
      <Rules />
    </Page>
  );
}
