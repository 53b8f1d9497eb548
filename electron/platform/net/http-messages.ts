import type { IncomingMessage, ServerResponse } from 'node:http';
import type { ErrorCode } from '@shared/error-codes';
import { DeckhandError } from '@shared/errors';
import { isLoopbackHost } from '@shared/http-options';

const MAX_BODY_BYTES = 16 * 1024 * 1024;

/** A refusal with the HTTP status that carries it. */
export class HttpError extends DeckhandError {
  constructor(
    readonly status: number,
    code: ErrorCode,
    message: string,
    action: string,
  ) {
    super(code, message, action);
  }
}

export function statusOf(error: unknown): number {
  return error instanceof HttpError ? error.status : 500;
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  if (!response.headersSent) response.writeHead(status, { 'Content-Type': 'application/json' });
  response.end(JSON.stringify(body));
}

/** A page whose own name was made to resolve to loopback (DNS rebinding) still sends that name. */
export function requireLoopbackHost({ headers: { host = '' } }: IncomingMessage): void {
  if (isLoopbackHost(host.replace(/:\d+$/, ''))) return;
  throw new HttpError(
    403,
    'MCP_HTTP_HOST_REJECTED',
    `Host '${host}' is not allowed on a loopback server.`,
    'Connect to 127.0.0.1, localhost or [::1].',
  );
}

export function bearerToken({ headers }: IncomingMessage): string | undefined {
  return /^Bearer +(.+)$/i.exec(headers.authorization ?? '')?.[1];
}

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const tooLarge = (): HttpError =>
    new HttpError(413, 'MCP_HTTP_BODY_TOO_LARGE', 'The request body is over 16 MiB.', 'Send it in smaller parts.');
  if (Number(request.headers['content-length']) > MAX_BODY_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  let size = 0;
  // The socket must outlive a refusal, or the client would see a reset instead of the reason.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw tooLarge();
    chunks.push(chunk);
  }
  try {
    return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)));
  } catch {
    throw new HttpError(400, 'MCP_HTTP_INVALID_JSON', 'The request body is not valid JSON.', 'Send one JSON value.');
  }
}
