import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { describeError } from '@shared/errors';
import type { HttpOptions } from '@shared/http-options';
import { SERVERS } from '@/servers/catalog';
import { serveStdio } from '@/servers/host/stdio';
import type { ServerCalls } from '../children/messages';
import { servePanel, tellParent, whenAskedToStop } from '../children/parent.child';

const TOKEN_HINT = 'Copy the token from the Servers screen of the Deckhand panel.';

function reportRejectedOrigins(): void {
  subscribe('http.server.response.finish', (event) => {
    const { request, response } = event as { request: IncomingMessage; response: ServerResponse };
    const { origin } = request.headers;
    if (origin && response.statusCode === 403) tellParent({ type: 'origin-rejected', origin });
  });
}

function refuse(error: unknown): never {
  whenAskedToStop(() => {});
  tellParent({ type: 'failed', error: describeError(error) });
  throw error;
}

async function listen(root: string, options: HttpOptions, token: string): Promise<string> {
  const { serveHttp } = await import('@/servers/host/http/server');
  const endpoint = await serveHttp(SERVERS.deckhand, { root }, { ...options, auth: { token, hint: TOKEN_HINT } });
  reportRejectedOrigins();
  whenAskedToStop(endpoint.close);
  return endpoint.url;
}

servePanel({
  serveStdio: (root) => serveStdio(SERVERS.deckhand, { root }).catch(refuse),
  serveHttp: (root, options, token) => listen(root, options, token).catch(refuse),
} satisfies ServerCalls);
