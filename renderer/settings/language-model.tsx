import { type ReactNode, useState } from 'react';
import type { ModelChoice, ModelTest } from '@shared/model-choice';
import { PROVIDER_IDS, type ProviderId, PROVIDERS } from '@shared/model-providers';
import { request } from '../data/bridge';
import { useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Field } from '../ui/field';
import { Form } from '../ui/form';
import { Status } from '../ui/status';
import { formatDuration } from '../ui/time';
import { RemoveKey } from './remove-key';
import { Setting } from './setting';

function describeKey(source: string | null | undefined, isTyped: boolean): string {
  if (source === 'keychain') {
    return isTyped ? 'Test only tries this key. Save replaces the stored one.' : 'A key is stored in the OS keychain.';
  }
  if (source && isTyped) return `Test tries this key. Once saved, it is used where ${source} is not set.`;
  return source ? `The key in ${source} is used.` : 'Goes into the OS keychain, and only to this address.';
}

export function LanguageModel({ saved }: { saved: ModelChoice }): ReactNode {
  const [draft, setDraft] = useState<ModelChoice>();
  const [key, setKey] = useState('');
  const [tested, setTested] = useState<ModelTest>();
  const action = useAction();
  const choice = draft ?? saved;
  const { provider = 'none' } = choice;
  const { baseUrl, defaultModel, keyVariables } = PROVIDERS[provider];
  const { data: keySource } = useQuery('model.keySource', { choice: { ...choice, model: undefined } }, ['settings']);
  const isOwn = provider !== 'none' && provider !== 'sampling';

  function edit(next: ModelChoice): void {
    setDraft(next);
    setTested(undefined);
  }

  async function save(): Promise<void> {
    await request('model.save', { choice, key });
    setKey('');
    setDraft(undefined);
  }

  async function test(): Promise<void> {
    setTested(undefined);
    setTested(await request('model.test', { choice, key }));
  }

  const textField = (name: 'model' | 'baseUrl', label: string, fallback: string | undefined): ReactNode => (
    <Field label={label}>
      {(control) => (
        <input
          {...control}
          className="mono"
          spellCheck={false}
          placeholder={fallback}
          value={choice[name] ?? ''}
          onChange={(event) => edit({ ...choice, [name]: event.target.value })}
        />
      )}
    </Field>
  );

  return (
    <Setting
      title="Language model"
      text="Optional: it answers questions and writes richer docs. Code is sent only to the provider that you choose."
      action={action}
    >
      <Form onSubmit={() => action.run(save)}>
        <div className="fields">
          <Field label="Provider">
            {(control) => (
              <select
                {...control}
                value={provider}
                onChange={(event) => {
                  // A key that was typed for one provider must not go to the next.
                  setKey('');
                  edit({ provider: event.target.value as ProviderId });
                }}
              >
                {PROVIDER_IDS.map((id) => (
                  <option key={id} value={id}>
                    {PROVIDERS[id].label}
                  </option>
                ))}
              </select>
            )}
          </Field>
          {isOwn && textField('model', 'Model', defaultModel)}
          {baseUrl && textField('baseUrl', 'Address', baseUrl === 'given' ? 'https://example.com/v1' : baseUrl)}
          {keyVariables && (
            <Field label="API key" hint={describeKey(keySource, key !== '')}>
              {(control) => (
                <input
                  {...control}
                  type="password"
                  autoComplete="off"
                  value={key}
                  onChange={(event) => {
                    setKey(event.target.value);
                    setTested(undefined);
                  }}
                />
              )}
            </Field>
          )}
        </div>
        <div className="row wrap">
          <Button type="submit" look="primary" disabled={action.busy || (!draft && !key)}>
            Save
          </Button>
          {isOwn && (
            <Button disabled={action.busy} onClick={() => action.run(test)}>
              Test
            </Button>
          )}
          {keySource === 'keychain' && (
            <RemoveKey owner={PROVIDERS[provider].label} onRemove={() => request('model.removeKey', { choice })}>
              Whatever uses this address, embeddings included, has no key until you enter one again.
            </RemoveKey>
          )}
          {action.busy && <Status tone="busy">Working…</Status>}
          {tested && (
            <Status tone="good">
              {tested.model} answered in {formatDuration(tested.durationMs)}
            </Status>
          )}
        </div>
      </Form>
    </Setting>
  );
}
