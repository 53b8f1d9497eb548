import type { Bridge } from '@shared/contract';
import type { ChangeTopic } from '@shared/contract/topics';
import { DeckhandError, failure } from '@shared/errors';
import type { Reply } from '@shared/reply';

const RECONNECT_MS = 2000;

const unreachable = new DeckhandError(
  'PANEL_UNREACHABLE',
  'The panel is not running any more.',
  'Run `deckhand panel` again and open the address it prints.',
);

function post(endpoint: string, key: string, input?: unknown): Promise<Response> {
  const headers = { Authorization: `Bearer ${key}`, 'Content-Type': 'application/json' };
  return fetch(`/api/${endpoint}`, { method: 'POST', headers, body: JSON.stringify(input) });
}

async function send(endpoint: string, key: string, input?: unknown): Promise<Reply<unknown>> {
  try {
    return await (await post(endpoint, key, input)).json();
  } catch {
    return failure(unreachable);
  }
}

/** Trades the key in the address for this run's secret, and takes it out of the address bar. */
async function openSession(): Promise<string> {
  const key = new URLSearchParams(location.hash.slice(1)).get('key');
  if (key) {
    history.replaceState(null, '', '/');
    const reply = await send('session', key);
    if (reply.ok) sessionStorage.setItem('secret', String(reply.value));
  }
  return sessionStorage.getItem('secret') ?? 'none';
}

/** The bridge of `deckhand panel`. `onGap` fires when events may have been missed. */
export function httpBridge(onGap: () => void): Bridge {
  const secret = openSession();
  const listeners = new Set<(topic: ChangeTopic) => void>();
  // Pasting a new run's address into this tab changes only the fragment.
  addEventListener('hashchange', () => location.hash.startsWith('#key=') && location.reload());

  async function readChanges(): Promise<void> {
    const response = await post('changes', await secret);
    const reader = response.ok ? response.body?.pipeThrough(new TextDecoderStream()).getReader() : undefined;
    if (!reader) return;
    onGap();
    let unfinished = '';
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const topics = (unfinished + chunk.value).split('\n');
      unfinished = topics.pop() ?? '';
      for (const topic of topics) for (const listener of listeners) listener(topic as ChangeTopic);
    }
  }

  async function follow(): Promise<void> {
    await readChanges().catch(() => {});
    onGap();
    setTimeout(follow, RECONNECT_MS);
  }
  void follow();

  return {
    request: async (channel, input) => send(channel, await secret, input),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
