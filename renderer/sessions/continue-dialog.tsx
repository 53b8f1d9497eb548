import { type ReactNode, useId, useState } from 'react';
import type { SessionView } from '@shared/contract/sessions';
import { folderName } from '@shared/folder-name';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { CopyButton } from '../ui/copy-button';
import { openModally } from '../ui/dialog';
import { Field } from '../ui/field';
import { Loaded } from '../ui/loaded';
import { ErrorNotice, Warning } from '../ui/notice';
import { Output } from '../ui/output';

export function ContinueDialog({ session, onClose }: { session: SessionView; onClose(): void }): ReactNode {
  const titleId = useId();
  const action = useAction();
  const query = useQuery('sessions.continue', { id: session.id }, []);
  const statuses = useQuery('clients.list', {}, []);
  const [chosen, choose] = useState<string>();

  const isInstalled = (id: string): boolean => statuses.data?.some((each) => each.id === id && each.detected) ?? false;
  const clients = statuses.data || statuses.error ? (query.data?.clients ?? []) : [];
  const groups = {
    Installed: clients.filter(({ id }) => isInstalled(id)),
    'Not found here': clients.filter(({ id }) => !isInstalled(id)),
  };
  const usual = groups.Installed.find(({ id }) => id !== session.client) ?? groups.Installed[0] ?? clients[0];
  const client = clients.find(({ id }) => id === chosen) ?? usual;
  const account = query.data?.account ?? '';
  const accountBox = (
    <Output label="Account">
      <code>{account}</code>
    </Output>
  );
  return (
    <dialog className="card continue-dialog" ref={openModally} onClose={onClose} aria-labelledby={titleId}>
      <div className="stack">
        <h2 id={titleId}>Continue in another agent</h2>
        <Loaded query={{ data: client, error: query.error }}>
          {({ id, name, command }) => (
            <>
              {session.state === 'working' && (
                <Warning>
                  {session.clientName} is still working. Stop it first, or both will change the same files.
                </Warning>
              )}
              <Field label="Client">
                {(control) => (
                  <select {...control} value={id} onChange={(event) => choose(event.target.value)}>
                    {Object.entries(groups).map(
                      ([label, members]) =>
                        members.length > 0 && (
                          <optgroup key={label} label={label}>
                            {members.map((each) => (
                              <option key={each.id} value={each.id}>
                                {each.name}
                              </option>
                            ))}
                          </optgroup>
                        ),
                    )}
                  </select>
                )}
              </Field>
              {command ? (
                <>
                  <p>
                    Run this in {command.includes('$env:') ? 'PowerShell' : 'a terminal'}. It starts {name} in{' '}
                    {folderName(session.root)} with an account of this session.
                  </p>
                  <Output label="Command">
                    <code>{command}</code>
                  </Output>
                  <details>
                    <summary>What {name} is told</summary>
                    {accountBox}
                  </details>
                </>
              ) : (
                <>
                  <p>
                    Open {folderName(session.root)} in {name}, and paste this into a new chat.
                  </p>
                  {accountBox}
                </>
              )}
            </>
          )}
        </Loaded>
        <ErrorNotice error={action.error} />
        <div className="row">
          <span className="grow" />
          <Button onClick={onClose}>Close</Button>
          {client && (
            <CopyButton
              key={client.id}
              label={client.command ? 'Copy the command' : 'Copy the account'}
              text={() => client.command ?? account}
              action={action}
            />
          )}
        </div>
      </div>
    </dialog>
  );
}
