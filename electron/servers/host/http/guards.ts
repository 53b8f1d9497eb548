import type { IncomingMessage, ServerResponse } from 'node:http';
import { normalizeOrigin } from '@shared/http-options';
import { bearerToken, HttpError } from '@/platform/net/http-messages';
import { tokensMatch } from '@/platform/secrets/tokens';

export const METHODS = 'GET, POST, DELETE, OPTIONS';

/** Refuses an origin that is not listed, and gives a listed one its CORS headers. */
export function applyOriginPolicy(request: IncomingMessage, response: ServerResponse, allowedOrigins: string[]): void {
  const { origin } = request.headers;
  response.setHeader('Vary', 'Origin');
  // A request from the server's own address is not cross-origin.
  const { localAddress, localPort } = request.socket;
  if (origin === undefined || origin === `http://${localAddress}:${localPort}`) return;
  const anyOrigin = allowedOrigins.includes('*');
  if (!anyOrigin && !allowedOrigins.some((allowed) => normalizeOrigin(allowed) === origin)) {
    throw new HttpError(
      403,
      'MCP_HTTP_ORIGIN_REJECTED',
      `Cross-origin request from '${origin}' is not allowed.`,
      `Add '${origin}' to serve.http.allowedOrigins in .handover.yml, or set serve.http.allowedOrigins: ['*'] for development.`,
    );
  }
  response.setHeader('Access-Control-Allow-Origin', anyOrigin ? '*' : origin);
  response.setHeader('Access-Control-Expose-Headers', 'Mcp-Session-Id, WWW-Authenticate');
}

export function answerPreflight(response: ServerResponse): void {
  response.writeHead(204, {
    'Access-Control-Allow-Methods': METHODS,
    'Access-Control-Allow-Headers':
      'Content-Type, Authorization, Mcp-Session-Id, Mcp-Protocol-Version, Last-Event-ID, Mcp-Method, Mcp-Name',
    'Access-Control-Max-Age': '600',
  });
  response.end();
}

export interface BearerAuth {
  token: string;
  /** Where the user finds this token, if not in the environment or the config file. */
  hint?: string;
}

const TOKEN_HINT = 'Set the token via HANDOVER_AUTH_TOKEN env var or serve.http.auth.token in .handover.yml.';

export function requireToken(request: IncomingMessage, response: ServerResponse, auth: BearerAuth): void {
  if (tokensMatch(bearerToken(request), auth.token)) return;
  const error = request.headers.authorization ? ', error="invalid_token"' : '';
  response.setHeader('WWW-Authenticate', `Bearer realm="deckhand"${error}`);
  throw new HttpError(
    401,
    'MCP_HTTP_UNAUTHORIZED',
    request.headers.authorization ? 'Invalid bearer token.' : 'Missing Authorization header.',
    `Include an Authorization: Bearer <token> header. ${auth.hint ?? TOKEN_HINT}`,
  );
}
