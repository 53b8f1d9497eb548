import { parseServerNames } from '@shared/server-names';
import { combinedServer, SERVERS, type ServerId } from '@/servers/catalog';
import { serveStdio } from '@/servers/host/stdio';
import type { ServeFlags } from './serve-flags';

export async function serve(server: ServerId, flags: ServeFlags): Promise<void> {
  const definition = flags.servers === undefined ? SERVERS[server] : combinedServer(parseServerNames(flags.servers));
  // A client that launches `deckhand serve` waits on stdio, so no repository's config may switch it to HTTP.
  const transport =
    flags.transport ?? (server === 'docs' ? (await import('./serve-http')).configuredTransport(flags) : 'stdio');
  if (transport === 'stdio') return serveStdio(definition, flags);
  await (await import('./serve-http')).serveOverHttp(definition, flags);
}
