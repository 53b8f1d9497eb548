import { CLIENTS } from '../catalog';
import type { ClientDescription } from '../common/client-description';
import { type HookFacts, type Payload, texts } from '../common/hooks-description';

export interface HookCall extends HookFacts {
  /** The client that the hook was installed for, as the hook's command names it. */
  client: string;
  /** Whether that is a name from Handoff, whose hooks we have no record of. */
  isFromHandoff: boolean;
  /** The clients that may be running it. */
  senders: ClientDescription[];
  conversation: string;
}

function ownerOf(name: string): ClientDescription {
  const withHooks = CLIENTS.filter(({ hooks }) => hooks);
  const owner = withHooks.find(({ id, hooks }) => id === name || hooks?.handoffName === name);
  if (owner) return owner;
  throw new Error(`${name} has no hooks. The clients with hooks are ${withHooks.map(({ id }) => id).join(', ')}.`);
}

function sendersOf(owner: ClientDescription, payload: Payload): ClientDescription[] {
  const recognised = CLIENTS.filter(({ id, hooks }) => {
    const guest = hooks?.guest;
    return guest && [id, ...guest.hosts].includes(owner.id) && guest.recognises(payload);
  });
  return recognised.length > 0 ? recognised : [owner];
}

function usualFacts({ session_id, sessionId, cwd, source, stop_hook_active }: Payload): HookFacts {
  return {
    conversation: texts(session_id, sessionId)[0],
    folders: [texts(cwd)[0] ?? process.cwd()],
    isResumed: source === 'resume' || source === 'compact',
    mustNotAsk: Boolean(stop_hook_active),
  };
}

export function understand(client: string, payload: Payload): HookCall {
  const owner = ownerOf(client);
  const senders = sendersOf(owner, payload);
  const facts = senders.reduce((usual, { hooks }) => hooks?.read?.(payload, usual) ?? usual, usualFacts(payload));
  return { ...facts, client, isFromHandoff: client !== owner.id, senders, conversation: facts.conversation ?? client };
}

/** Whether the entry of the client `id` gives our tools to whoever runs the hook. With no `scope`: in every scope. */
export function readsEntry({ senders }: HookCall, id: string, scope?: string): boolean {
  return senders.some(
    (sender) =>
      sender.id === id ||
      sender.hooks?.guest?.readsEntriesOf?.some((other) => other.id === id && (!other.scope || other.scope === scope)),
  );
}
