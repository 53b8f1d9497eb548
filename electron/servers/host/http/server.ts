import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { DeckhandError, failure } from '@shared/errors';
import { baseUrl, type HttpOptions, isLoopbackHost } from '@shared/http-options';
import { HttpError, requireLoopbackHost, sendJson, statusOf } from '@/platform/net/http-messages';
import { listen } from '@/platform/net/listen';
import { createMcpServer } from '../mcp-server';
import type { ServerDefinition } from '../server-definition';
import type { ServeOptions } from '../session';
import { answerPreflight, applyOriginPolicy, type BearerAuth, METHODS, requireToken } from './guards';
import { HttpSessions, type SessionLimits } from './sessions';

export interface HttpServing extends HttpOptions {
  auth: BearerAuth | undefined;
  sessionLimits?: SessionLimits;
}

export interface HttpEndpoint {
  url: string;
  close(): Promise<void>;
}

export function requireSafeBind(definition: ServerDefinition, host: string, auth: BearerAuth | undefined): void {
  if (auth || (definition.tokenOptional && isLoopbackHost(host))) return;
  throw new DeckhandError(
    'MCP_HTTP_AUTH_REQUIRED',
    `HTTP server cannot start on '${host}' without authentication configured.`,
    "Set the HANDOVER_AUTH_TOKEN environment variable, or add 'serve.http.auth.token' to .handover.yml.",
  );
}

function startupLines({ host, path, allowedOrigins }: HttpOptions, base: string): string[] {
  const lines = [
    'MCP server listening over HTTP.',
    'Transport: http',
    `Base URL: ${base}`,
    `MCP path: ${path}`,
    `Endpoint: ${base}${path}`,
    'Ready: POST/GET/DELETE requests accepted at MCP endpoint.',
  ];
  if (!isLoopbackHost(host)) {
    lines.push(
      `Warning: HTTP endpoint is network-accessible (binding to ${host}).`,
      'Warning: Ensure HANDOVER_AUTH_TOKEN and serve.http.allowedOrigins are configured.',
    );
  }
  if (allowedOrigins.includes('*')) {
    lines.push("Warning: CORS wildcard '*' lets any web page call this server. Use it for development only.");
  }
  return lines;
}

const withoutFinalSlash = (path: string): string => path.replace(/\/$/, '');

/** Serves Streamable HTTP. A request passes the Host, Origin and token checks in that order. */
export async function serveHttp(
  definition: ServerDefinition,
  options: ServeOptions,
  serving: HttpServing,
): Promise<HttpEndpoint> {
  const { host, path, allowedOrigins, auth } = serving;
  requireSafeBind(definition, host, auth);
  const sessions = new HttpSessions(() => createMcpServer(definition, options), serving.sessionLimits);

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    // On other hosts clients use names we cannot know, and the token is mandatory there.
    if (isLoopbackHost(host)) requireLoopbackHost(request);
    applyOriginPolicy(request, response, allowedOrigins);
    if (request.method === 'OPTIONS') return answerPreflight(response);
    if (auth) requireToken(request, response, auth);

    const [requested = ''] = (request.url ?? '').split('?', 1);
    if (withoutFinalSlash(requested) !== withoutFinalSlash(path)) {
      throw new HttpError(404, 'MCP_HTTP_NOT_FOUND', `Nothing is served at ${requested}.`, `Use the path ${path}.`);
    }
    if (!METHODS.split(', ').includes(request.method ?? '')) {
      response.setHeader('Allow', METHODS);
      throw new HttpError(405, 'MCP_HTTP_METHOD_NOT_ALLOWED', `${request.method} is not supported.`, `Use ${METHODS}.`);
    }
    await sessions.handle(request, response);
  }

  const server = createServer({ keepAliveTimeout: 65_000 }, (request, response) => {
    route(request, response).catch((error: unknown) => {
      request.resume();
      sendJson(response, statusOf(error), failure(error));
    });
  });
  const base = baseUrl(host, await listen(server, host, serving.port));
  process.stderr.write(`${startupLines(serving, base).join('\n')}\n`);

  return {
    url: base + path,
    async close() {
      server.close();
      await sessions.closeAll();
      server.closeAllConnections();
    },
  };
}
