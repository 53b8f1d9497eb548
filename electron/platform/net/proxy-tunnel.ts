import type { Socket } from 'node:net';
import { unescape } from 'node:querystring';
import { Agent, buildConnector, Client, fetch } from 'undici';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';
import { portOf, proxyFor } from './proxy';

const ANSWER_MS = 30_000;

/** A connection to `authority`, which is `host:port`, made by the proxy. */
export async function openTunnel(proxy: URL, authority: string, signal?: AbortSignal): Promise<Socket> {
  const login = Buffer.from(unescape(`${proxy.username}:${proxy.password}`)).toString('base64');
  const headers = { host: authority, ...(proxy.username && { 'proxy-authorization': `Basic ${login}` }) };
  const client = new Client(proxy.origin, { headersTimeout: ANSWER_MS });
  try {
    const { socket, statusCode } = await client.connect({ path: authority, headers, signal });
    if (statusCode === 200) return socket as Socket;
    socket.on('error', () => {}).destroy();
    throw new Error(`it answered ${statusCode}`);
  } catch (error) {
    throw new DeckhandError(
      'PROXY_FAILED',
      `The proxy ${proxy.host} made no connection to ${authority}: ${messageOf(error) || systemCodeOf(error)}.`,
      'Check HTTPS_PROXY and HTTP_PROXY, with any user name and password, or add the host to NO_PROXY.',
    );
  } finally {
    void client.destroy();
  }
}

const connect = buildConnector({});

/** Chooses for each connection, as a redirect may lead to a host with another rule. */
const dispatcher = new Agent({
  async connect(options, done) {
    try {
      const destination = new URL(`${options.protocol}//${options.host}`);
      const proxy = proxyFor(destination);
      const httpSocket = proxy && (await openTunnel(proxy, `${destination.hostname}:${portOf(destination)}`));
      if (httpSocket && options.protocol === 'http:') done(null, httpSocket);
      else connect({ ...options, httpSocket }, done);
    } catch (error) {
      done(error as Error, null);
    }
  },
});

export const fetchByRoute = (url: string, init: RequestInit): Promise<Response> =>
  fetch(url, { ...(init as object), dispatcher }) as Promise<Response>;
