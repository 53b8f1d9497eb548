import { type ReactNode, useState } from 'react';
import { canBeSetUp, siteOf } from '@shared/contract/client-sites';
import type { ChangePreview, ChangeRequest, ClientStatus, Site } from '@shared/contract/clients';
import { DeckhandError, describeError, type ErrorInfo } from '@shared/errors';
import { folderName } from '@shared/folder-name';
import { refreshEverything, request } from '../data/bridge';
import { useNavigation } from '../data/navigation';
import { useQuery } from '../data/use-query';
import { ConfirmDialog } from '../ui/dialog';
import { Loaded } from '../ui/loaded';
import { ChangePreviews } from './change-previews';
import { ClientOptions, type Picked } from './client-options';

export interface Change {
  title: string;
  action: ChangeRequest['action'];
  clients: ClientStatus[];
}

interface ChangeDialogProps {
  change: Change;
  onApplied(site: Site): void;
  onClose(): void;
}

export function ChangeDialog({ change: { title, action, clients }, onApplied, onClose }: ChangeDialogProps): ReactNode {
  const [picked, setPicked] = useState<Picked>({});
  const workspaces = useQuery('workspaces.list', {}, ['workspaces']).data;
  const chosenRoot = useNavigation(({ root }) => root);
  const current = workspaces?.find(({ root }) => root === chosenRoot) ?? workspaces?.find(({ isDefault }) => isDefault);

  const { scope, ...choices } = picked;
  const changes = clients
    .filter((client) => canBeSetUp(client, scope ?? client.scope, choices.transport))
    .map((client): ChangeRequest => {
      const site = siteOf(scope ? { id: client.id, scope, root: current?.root } : client);
      return { ...site, action, choices, current: current?.root };
    });
  // Not live: a diff must not change between the reading and the click. Applying refuses one that is out of date.
  const previews = useQuery('clients.preview', { changes }, []);

  /** One client's failure stops no other. */
  async function apply(shown: ChangePreview[]): Promise<void> {
    const failures: ErrorInfo[] = [];
    for (const [index, change] of changes.entries()) {
      const { fingerprint, error: left } = shown[index] ?? {};
      // A client that could not be disconnected must not pass for one that was.
      if (left && action === 'disconnect') failures.push(left);
      if (!fingerprint) continue;
      await request('clients.apply', { ...change, fingerprint }).then(
        () => onApplied(siteOf(change)),
        (error: unknown) => failures.push(describeError(error)),
      );
    }
    const [first] = failures;
    if (!first) return;
    // So that the preview shows the files as they are now.
    refreshEverything();
    throw DeckhandError.from({ ...first, message: failures.map(({ message }) => message).join(' ') });
  }

  const ready = workspaces && previews.data?.some(({ fingerprint }) => fingerprint) ? previews.data : undefined;
  const fileCount = new Set(previews.data?.flatMap(({ files }) => files.map(({ path }) => path))).size;
  const [first] = clients;
  return (
    <ConfirmDialog
      title={title}
      confirmLabel="Apply change"
      onConfirm={ready && (() => apply(ready))}
      onClose={onClose}
    >
      {action === 'connect' && first && (
        <ClientOptions
          clients={clients}
          workspaces={workspaces ?? []}
          project={first.root ? folderName(first.root) : current?.name}
          shown={{ ...first.choices, scope: first.scope, ...picked }}
          onPick={(more) => setPicked({ ...picked, ...more })}
        />
      )}
      <div className="change-previews stack">
        <Loaded query={previews}>{(data) => <ChangePreviews previews={data} />}</Loaded>
      </div>
      <p className="muted">
        {fileCount === 1 ? '1 file changes.' : `${fileCount} files change.`}{' '}
        {action === 'undo'
          ? 'What others have written since stays.'
          : 'Each is backed up first, and your own settings stay.'}
      </p>
    </ConfirmDialog>
  );
}
