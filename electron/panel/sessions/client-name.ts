import { canonicalAgent } from '@shared/agent-names';
import { CLIENTS } from '@/clients/catalog';

/** A client that Deckhand does not know keeps the name that it gave. */
export function clientName(client: string): string {
  return CLIENTS.find(({ id }) => id === client || canonicalAgent(id) === client)?.name ?? client;
}
