import type { ReactNode } from 'react';
import type { Choices, ClientStatus, Site } from '@shared/contract/clients';
import type { WorkspaceView } from '@shared/contract/workspaces';
import { SERVER_NAMES } from '@shared/server-names';
import { Field } from '../ui/field';
import { Switch } from '../ui/switch';

/** Only what the user has changed; the rest stays as each client has it. */
export interface Picked extends Partial<Choices> {
  scope?: Site['scope'];
}

interface ClientOptionsProps {
  clients: ClientStatus[];
  workspaces: WorkspaceView[];
  /** The name of the workspace that a project scope would mean. */
  project: string | undefined;
  shown: Choices & Pick<Site, 'scope'>;
  onPick(picked: Picked): void;
}

export function ClientOptions({ clients, workspaces, project, shown, onPick }: ClientOptionsProps): ReactNode {
  const scopes = new Set(clients.flatMap(({ offers }) => offers.scopes));
  const isNew = clients.every(({ state }) => state === 'absent');
  const isHttp = shown.transport === 'http';
  const toggled = (name: Choices['servers'][number]): Choices['servers'] =>
    SERVER_NAMES.filter((other) => shown.servers.includes(other) !== (other === name));

  return (
    <div className="client-options stack">
      <div className="switches row wrap">
        {clients.some(({ offers }) => offers.hooks) && (
          <Switch label="Hooks for sessions and memory" checked={shown.hooks} onChange={(hooks) => onPick({ hooks })} />
        )}
        {clients.some(({ offers }) => offers.instructions) && (
          <Switch
            label="Instructions for the agent"
            checked={shown.instructions}
            onChange={(instructions) => onPick({ instructions })}
          />
        )}
      </div>
      <details>
        <summary>More options</summary>
        <div className="choices">
          <Field label="Config">
            {(control) => (
              <select
                {...control}
                disabled={!isNew}
                value={shown.scope}
                onChange={({ target }) => onPick({ scope: target.value as Site['scope'] })}
              >
                <option value="user">Yours, for all projects</option>
                {scopes.has('project') && project && <option value="project">In {project} only</option>}
                {scopes.has('wsl') && <option value="wsl">On Windows, through WSL</option>}
              </select>
            )}
          </Field>
          <Field label="Connection">
            {(control) => (
              <select
                {...control}
                value={shown.transport}
                onChange={({ target }) =>
                  onPick({ transport: target.value as Choices['transport'], servers: [...SERVER_NAMES] })
                }
              >
                <option value="stdio">stdio</option>
                {clients.some(({ offers }) => offers.http) && <option value="http">HTTP</option>}
              </select>
            )}
          </Field>
          <Field label="Workspace">
            {(control) => (
              <select
                {...control}
                value={shown.workspace ?? ''}
                onChange={({ target }) => onPick({ workspace: target.value || null })}
              >
                <option value="">Automatic</option>
                {workspaces.map(({ root, name }) => (
                  <option key={root} value={root}>
                    Always {name}
                  </option>
                ))}
              </select>
            )}
          </Field>
        </div>
        <fieldset className="row" disabled={isHttp}>
          <legend>Servers</legend>
          {SERVER_NAMES.map((name) => (
            <label key={name} className="row">
              <input
                type="checkbox"
                checked={shown.servers.includes(name)}
                disabled={toggled(name).length === 0}
                onChange={() => onPick({ servers: toggled(name) })}
              />
              {name}
            </label>
          ))}
        </fieldset>
      </details>
    </div>
  );
}
