import { type ReactNode, useState } from 'react';
import { ACCESS_LABELS } from '@shared/access';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { request } from '../data/bridge';
import { navigate } from '../data/navigation';
import { useAction } from '../data/use-action';
import { Button } from '../ui/button';
import { ConfirmDialog } from '../ui/dialog';
import { ErrorNotice, Warning } from '../ui/notice';
import { Page } from '../ui/page';
import { Switch } from '../ui/switch';
import { AddWorkspace } from './add-workspace';
import { IndexState } from './index-state';

function WorkspaceCard({ workspace }: { workspace: WorkspaceView }): ReactNode {
  const { root, name, access, isDefault, recordsSessions } = workspace;
  const action = useAction();
  const [removing, setRemoving] = useState(false);
  return (
    <section className="card stack" aria-label={name}>
      <div className="row">
        <div className="grow">
          <h2 className="row">
            {name}
            {isDefault && <span className="tag">Default</span>}
            <span className="tag">{ACCESS_LABELS[access]}</span>
          </h2>
          <p className="mono muted">{root}</p>
        </div>
        <Button onClick={() => navigate({ screen: 'overview', root })}>Open</Button>
        {!isDefault && (
          <Button onClick={() => action.run(() => request('workspaces.makeDefault', { root }))}>Make default</Button>
        )}
        <Button look="danger" onClick={() => setRemoving(true)}>
          Remove
        </Button>
      </div>
      <IndexState workspace={workspace} />
      <div className="row wrap">
        <Switch
          label="Record sessions"
          checked={recordsSessions}
          onChange={(enabled) => action.run(() => request('workspaces.setRecording', { root, enabled }))}
        />
        <span className="muted">
          {recordsSessions
            ? 'Requests, commands and checkpoints are kept on this machine, so that work can be continued and rewound.'
            : 'Nothing new can be continued or rewound. Earlier sessions stay until they expire or are erased.'}
        </span>
      </div>
      {workspace.warnings?.map((warning) => (
        <Warning key={warning}>{warning}</Warning>
      ))}
      <ErrorNotice error={action.error} />
      {removing && (
        <ConfirmDialog
          title={`Remove ${name}?`}
          confirmLabel="Remove"
          onConfirm={() => request('workspaces.remove', { root })}
          onClose={() => setRemoving(false)}
        >
          <p>
            Its servers stop, its token and its search index are deleted, and agents can only read there. Its files and
            memory stay.
          </p>
        </ConfirmDialog>
      )}
    </section>
  );
}

export function WorkspacesScreen({ workspaces }: { workspaces: WorkspaceView[] }): ReactNode {
  return (
    <Page
      title="Workspaces"
      description="The folders agents may work in. A client with no project open uses the default one."
    >
      <AddWorkspace />
      {workspaces.map((workspace) => (
        <WorkspaceCard key={workspace.root} workspace={workspace} />
      ))}
    </Page>
  );
}
