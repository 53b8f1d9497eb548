import { CLIENTS } from '../catalog';
import type { ClientDescription } from '../common/client-description';
import { type HookFacts, type Payload, textOf } from '../common/hooks-description';

export interface HookCall extends HookFacts {
  /** The client that the hook was installed for, as the hook's command names it. */
  client: string;
  /** Whether that is a name from Handoff, whose hooks we have no record of. */
  isFromHandoff: boolean;
  /** The clients that may be running it. */
  senders: ClientDescription[];
  /** The one that runs the agent, as far as can be told. */
  runner: ClientDescription;
  conversation: string;
}

function ownerOf(name: string): ClientDescription {
  const withHooks = CLIENTS.filter(({ hooks }) => hooks);
  const owner = withHooks.find(({ id, hooks }) => id === name || hooks?.handoffName === name);
  if (owner) return owner;
  throw new Error(`${name} has no hooks. The clients with hooks are ${withHooks.map(({ id }) => id).join(', ')}.`);
}

function usualFacts(payload: Payload): HookFacts {
  const { session_id, sessionId, cwd, source, stop_hook_active, agent_id, transcript_path, transcriptPath } = payload;
  return {
    conversation: textOf(session_id, sessionId),
    folders: [textOf(cwd) ?? process.cwd()],
    isResumed: source === 'resume' || source === 'compact',
    mustNotAsk: Boolean(stop_hook_active),
    isSubagent: Boolean(agent_id),
    transcriptPath: textOf(transcript_path, transcriptPath),
  };
}

export function understand(client: string, payload: Payload): HookCall {
  const owner = ownerOf(client);
  const guests = CLIENTS.filter(({ id, hooks }) => hooks?.guest && [id, ...hooks.guest.hosts].includes(owner.id));
  const [first = owner, ...others] = guests.filter(({ hooks }) => hooks?.guest?.recognises(payload));
  const senders = [first, ...others];
  const runner = guests.find(({ hooks }) => hooks?.guest?.isRunning?.(payload)) ?? first;
  const facts = senders.reduce((usual, { hooks }) => hooks?.read?.(payload, usual) ?? usual, usualFacts(payload));
  const conversation = facts.conversation ?? client;
  return { ...facts, client, isFromHandoff: client !== owner.id, senders, runner, conversation };
}

/** Whether the entry of the client `id` gives our tools to whoever runs the hook. With no `scope`: in every scope. */
export function readsEntry({ senders }: HookCall, id: string, scope?: string): boolean {
  return senders.some(
    (sender) =>
      sender.id === id ||
      sender.hooks?.guest?.readsEntriesOf?.some((other) => other.id === id && (!other.scope || other.scope === scope)),
  );
}
