import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import sirv from 'sirv';
import { CONTENT_SECURITY_POLICY } from '@shared/content-security-policy';
import { failure } from '@shared/errors';
import { baseUrl } from '@shared/http-options';
import {
  bearerToken,
  HttpError,
  readJsonBody,
  requireLoopbackHost,
  sendJson,
  statusOf,
} from '@/platform/net/http-messages';
import { listen } from '@/platform/net/listen';
import { currentRuntime } from '@/platform/processes/runtime';
import { generateToken, tokensMatch } from '@/platform/secrets/tokens';
import type { PanelCore } from '../panel-core';

const HOST = '127.0.0.1';
/** Long enough for a page to reload without its waiting approvals being withdrawn. */
const RELOAD_MS = 1500;

export interface BrowserHost {
  /** Holds this run's secret in its fragment, which a browser never sends or logs. */
  url: string;
  /** Works once, and only until the next is made. A browser is opened with one, because other users can read a command line. */
  oneTimeUrl(): string;
  close(): void;
}

function streamChanges(core: PanelCore, response: ServerResponse): void {
  response.writeHead(200, { 'Content-Type': 'text/plain; charset=utf-8' }).flushHeaders();
  const unsubscribe = core.subscribe((topic) => response.write(`${topic}\n`));
  const leave = core.attendApprovals();
  response.once('close', () => {
    unsubscribe();
    setTimeout(leave, RELOAD_MS).unref();
  });
}

/** Serves the renderer and the panel's contract on loopback, to whoever holds this run's secret. */
export async function serveBrowserPanel(core: PanelCore, port: number): Promise<BrowserHost> {
  const secret = generateToken();
  let ticket: string | undefined;
  // `dev` looks files up per request, so a rebuild does not break a running panel.
  const serveRenderer = sirv(currentRuntime().renderer, { dev: true, etag: true });

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('Content-Security-Policy', CONTENT_SECURITY_POLICY);
    response.setHeader('X-Content-Type-Options', 'nosniff');
    response.setHeader('Referrer-Policy', 'no-referrer');
    requireLoopbackHost(request);
    const [, endpoint] = /^\/api\/(.*)/.exec(request.url ?? '') ?? [];
    if (endpoint === undefined) return serveRenderer(request, response);

    response.setHeader('Cache-Control', 'no-store');
    const key = bearerToken(request);
    const redeemsTicket = endpoint === 'session' && ticket !== undefined && tokensMatch(key, ticket);
    if (!redeemsTicket && !tokensMatch(key, secret)) {
      throw new HttpError(
        401,
        'PANEL_UNAUTHORIZED',
        'This page does not hold the secret of the running panel.',
        'Open the address that `deckhand panel` printed.',
      );
    }
    if (redeemsTicket) ticket = undefined;
    if (endpoint === 'session') return sendJson(response, 200, { ok: true, value: secret });
    if (endpoint === 'changes') return streamChanges(core, response);
    sendJson(response, 200, await core.request(endpoint, await readJsonBody(request)));
  }

  const server = createServer((request, response) => {
    route(request, response).catch((error: unknown) => sendJson(response, statusOf(error), failure(error)));
  });
  const base = baseUrl(HOST, await listen(server, HOST, port));
  return {
    url: `${base}/#key=${secret}`,
    oneTimeUrl: () => `${base}/#key=${(ticket = generateToken())}`,
    close: () => server.close().closeAllConnections(),
  };
}
