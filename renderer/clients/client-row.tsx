import type { ReactNode } from 'react';
import { siteLabel } from '@shared/contract/client-sites';
import type { ClientStatus } from '@shared/contract/clients';
import { folderName } from '@shared/folder-name';
import { SERVER_NAMES } from '@shared/server-names';
import { Button } from '../ui/button';
import { Monogram } from '../ui/monogram';
import { ErrorNotice } from '../ui/notice';
import { Status } from '../ui/status';
import type { Change } from './change-dialog';
import type { Check } from './use-checks';

export const isGone = ({ error }: ClientStatus): boolean => error?.code === 'CLIENT_PROJECT_GONE';

function ClientState({ client, check }: { client: ClientStatus; check: Check | undefined }): ReactNode {
  if (isGone(client)) return <Status tone="quiet">Project not found</Status>;
  if (client.state === 'unreadable') return <Status tone="bad">Config unreadable</Status>;
  if (client.state === 'moved') return <Status tone="busy">Points elsewhere</Status>;
  if (client.state === 'incomplete') return <Status tone="busy">Needs repair</Status>;
  if (client.state === 'absent') return <Status tone="quiet">{client.detected ? 'Not connected' : 'Not found'}</Status>;
  if (!check) return <Status tone="good">Configured</Status>;
  if (check.error) return <Status tone="bad">Not answering</Status>;
  if (!check.handshake) return <Status tone="busy">Checking…</Status>;
  return <Status tone="good">Connected: {check.handshake.tools} tools</Status>;
}

function tagsOf({ choices: { transport, servers, hooks, workspace }, offers }: ClientStatus): string[] {
  return [
    transport === 'http' && 'HTTP',
    offers.hooks && hooks && servers.includes('memory') && 'Hooks',
    servers.length < SERVER_NAMES.length && `Only ${servers.join(', ')}`,
    workspace && `Always ${folderName(workspace)}`,
  ].flatMap((tag) => tag || []);
}

interface ClientRowProps {
  client: ClientStatus;
  check: Check | undefined;
  /** Whether this is the one installed client left to connect. */
  isOnlyChoice: boolean;
  onVerify(): void;
  onChange(change: Change): void;
}

export function ClientRow({ client, check, isOnlyChoice, onVerify, onChange }: ClientRowProps): ReactNode {
  const { state, configPath, canUndo, error } = client;
  const name = siteLabel(client.name, client);
  const needsRepair = state === 'moved' || state === 'incomplete';
  const open = (title: string, action: Change['action']) => (): void => onChange({ title, action, clients: [client] });

  return (
    <li className="stack" aria-label={name}>
      <div className="row">
        <Monogram name={client.name} />
        <div className="grow">
          <div className="row wrap">
            <strong>{name}</strong>
            <ClientState client={client} check={check} />
            {state === 'configured' &&
              tagsOf(client).map((tag) => (
                <span key={tag} className="tag">
                  {tag}
                </span>
              ))}
          </div>
          <div className="row">
            <span className="mono muted clip" title={configPath}>
              {configPath}
            </span>
          </div>
        </div>
        {isGone(client) && (
          <Button look="plain" onClick={open(`Forget ${name}`, 'forget')}>
            Forget
          </Button>
        )}
        {canUndo && !isGone(client) && (
          <Button look="plain" onClick={open(`Undo the latest change to ${name}`, 'undo')}>
            Undo
          </Button>
        )}
        {state === 'configured' && (
          <Button look="plain" onClick={onVerify}>
            Verify
          </Button>
        )}
        {state === 'configured' && (
          <Button look="plain" onClick={open(`Options of ${name}`, 'connect')}>
            Options
          </Button>
        )}
        {(state === 'configured' || needsRepair) && (
          <Button look="plain" onClick={open(`Disconnect ${name}`, 'disconnect')}>
            Disconnect
          </Button>
        )}
        {needsRepair && (
          <Button look="primary" onClick={open(`Repair ${name}`, 'connect')}>
            Repair
          </Button>
        )}
        {state === 'absent' && (
          <Button look={isOnlyChoice ? 'primary' : undefined} onClick={open(`Connect ${name}`, 'connect')}>
            Connect
          </Button>
        )}
      </div>
      {needsRepair || isGone(client) ? (
        <p className="muted">{error?.message}</p>
      ) : (
        <ErrorNotice error={error ?? (state === 'configured' ? check?.error : undefined)} />
      )}
    </li>
  );
}
