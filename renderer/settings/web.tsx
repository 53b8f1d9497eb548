import { type ReactNode, useState } from 'react';
import type { ChannelInput } from '@shared/contract';
import type { SettingsView } from '@shared/contract/settings';
import { request } from '../data/bridge';
import { type Action, useAction } from '../data/use-action';
import { useQuery } from '../data/use-query';
import { Button } from '../ui/button';
import { Section } from '../ui/section';
import { Segmented } from '../ui/segmented';
import { RemoveKey } from './remove-key';
import { InlineForm, Setting } from './setting';

type Web = SettingsView['web'];

const ENGINES = { duckduckgo: 'DuckDuckGo', searxng: 'SearXNG', brave: 'Brave' };

interface EngineFormProps {
  web: Web;
  action: Action;
  onSave(choice: ChannelInput<'web.chooseSearch'>): Promise<void>;
}

function SearxngForm({ web, action, onSave }: EngineFormProps): ReactNode {
  const [draft, setDraft] = useState<string>();
  const url = draft ?? web.searxngUrl ?? '';
  const isSaved = web.engine === 'searxng' && draft === undefined;
  return (
    <InlineForm
      action={action}
      onSubmit={() => onSave({ engine: 'searxng', url: url.trim() }).then(() => setDraft(undefined))}
    >
      <input
        className="grow mono"
        autoComplete="off"
        aria-label="Address of SearXNG"
        placeholder="http://localhost:8080"
        value={url}
        onChange={(event) => setDraft(event.target.value)}
      />
      <Button type="submit" disabled={!url || isSaved || action.busy}>
        Save
      </Button>
    </InlineForm>
  );
}

function BraveForm({ web, action, onSave }: EngineFormProps): ReactNode {
  const [key, setKey] = useState('');
  const hasKey = useQuery('web.hasBraveKey', {}, ['settings']).data;
  const changesSomething = key !== '' || (hasKey && web.engine !== 'brave');
  return (
    <InlineForm action={action} onSubmit={() => onSave({ engine: 'brave', key }).then(() => setKey(''))}>
      <input
        className="grow mono"
        type="password"
        autoComplete="off"
        aria-label="Brave API key"
        placeholder={hasKey ? 'Leave empty to use the stored key' : 'API key, kept in the OS keychain'}
        value={key}
        onChange={(event) => setKey(event.target.value)}
      />
      <Button type="submit" disabled={!changesSomething || action.busy}>
        Save
      </Button>
      {hasKey && (
        <RemoveKey owner="Brave" onRemove={() => request('web.removeBraveKey', {})}>
          {web.engine === 'brave' && 'Searches fail until you enter a key or choose another engine.'}
        </RemoveKey>
      )}
    </InlineForm>
  );
}

function SearchEngine({ web }: { web: Web }): ReactNode {
  // An engine that needs an address or a key is chosen only once that is saved.
  const [draft, setDraft] = useState<Web['engine']>();
  const engine = draft ?? web.engine;
  const action = useAction();

  async function save(choice: ChannelInput<'web.chooseSearch'>): Promise<void> {
    await request('web.chooseSearch', choice);
    // Another engine may have been clicked meanwhile.
    setDraft((shown) => (shown === choice.engine ? undefined : shown));
  }

  function choose(chosen: Web['engine']): void {
    setDraft(chosen);
    if (chosen === 'duckduckgo') action.run(() => save({ engine: chosen }));
  }

  return (
    <Setting
      title="Web search"
      text={`Agents' searches go to ${ENGINES[web.engine]}.`}
      action={action}
      control={<Segmented label="Search engine" options={ENGINES} value={engine} onChange={choose} />}
    >
      {engine === 'searxng' && <SearxngForm web={web} action={action} onSave={save} />}
      {engine === 'brave' && <BraveForm web={web} action={action} onSave={save} />}
    </Setting>
  );
}

function LocalOrigins({ origins }: { origins: string[] }): ReactNode {
  const [text, setText] = useState('');
  const action = useAction();
  return (
    <Setting
      title="Local origins"
      text="The web tools refuse this machine and your network, except for these, such as a dev server."
      action={action}
    >
      {origins.map((origin) => (
        <div key={origin} className="row">
          <code className="grow">{origin}</code>
          <Button
            look="plain"
            aria-label={`Remove ${origin}`}
            onClick={() => action.run(() => request('web.setOrigin', { origin, allowed: false }))}
          >
            Remove
          </Button>
        </div>
      ))}
      <InlineForm
        action={action}
        onSubmit={() => request('web.setOrigin', { origin: text, allowed: true }).then(() => setText(''))}
      >
        <input
          className="grow mono"
          aria-label="Origin to allow"
          spellCheck={false}
          placeholder="http://localhost:5173"
          value={text}
          onChange={(event) => setText(event.target.value)}
        />
        <Button type="submit" disabled={!text.trim()}>
          Allow
        </Button>
      </InlineForm>
    </Setting>
  );
}

export function WebSettings({ web }: { web: Web }): ReactNode {
  return (
    <Section title="Web tools">
      <ul className="list">
        <SearchEngine web={web} />
        <LocalOrigins origins={web.allowedOrigins} />
      </ul>
    </Section>
  );
}
