import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { describeError } from '@shared/errors';
import { SERVERS } from '@/servers/catalog';
import { serveStdio } from '@/servers/host/stdio';
import { listenToParent, tellParent, whenAskedToStop } from '../children/parent.child';

const TOKEN_HINT = 'Copy the token from the Servers screen of the Deckhand panel.';

function reportRejectedOrigins(): void {
  subscribe('http.server.response.finish', (event) => {
    const { request, response } = event as { request: IncomingMessage; response: ServerResponse };
    const { origin } = request.headers;
    if (origin && response.statusCode === 403) tellParent({ type: 'origin-rejected', origin });
  });
}

listenToParent(async (message) => {
  try {
    if (message.type === 'serve-stdio') await serveStdio(SERVERS.deckhand, { root: message.root });
    if (message.type === 'serve-http') {
      const { serveHttp } = await import('@/servers/host/http/server');
      const auth = { token: message.token, hint: TOKEN_HINT };
      const endpoint = await serveHttp(SERVERS.deckhand, { root: message.root }, { ...message.options, auth });
      reportRejectedOrigins();
      whenAskedToStop(endpoint.close);
      tellParent({ type: 'listening', url: endpoint.url });
    }
  } catch (error) {
    whenAskedToStop(() => {});
    tellParent({ type: 'failed', error: describeError(error) });
  }
});
