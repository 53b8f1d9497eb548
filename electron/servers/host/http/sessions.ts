import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CancelledNotificationSchema,
  ErrorCode,
  isInitializeRequest,
  isJSONRPCRequest,
} from '@modelcontextprotocol/sdk/types.js';
import { HttpError, readJsonBody, sendJson } from '@/platform/net/http-messages';
import type { ProtocolServer } from '../protocol-server';

export interface SessionLimits {
  idleMs: number;
  maxSessions: number;
}

const DEFAULT_LIMITS: SessionLimits = { idleMs: 30 * 60_000, maxSessions: 1000 };

interface HttpSession {
  server: ProtocolServer;
  transport: StreamableHTTPServerTransport;
  openRequests: number;
  /** Then one stream may carry the answers to several requests. */
  sendsBatches?: boolean;
  idleTimer?: NodeJS.Timeout;
}

/** The MCP sessions of one HTTP endpoint. Clients often vanish without DELETE, so idle ones expire. */
export class HttpSessions {
  /** Least recently used first. */
  private readonly sessions = new Map<string, HttpSession>();

  constructor(
    private readonly createServer: () => ProtocolServer,
    private readonly limits = DEFAULT_LIMITS,
  ) {}

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const body = request.method === 'POST' ? await readJsonBody(request) : undefined;
    const id = request.headers['mcp-session-id'];
    if (id === undefined && isJSONRPCRequest(body) && body.method === 'server/discover') {
      // Newer clients probe with this, and fall back to `initialize` on exactly this error.
      const error = { code: ErrorCode.MethodNotFound, message: 'Method not found' };
      return sendJson(response, 200, { jsonrpc: '2.0', id: body.id, error });
    }
    const session = id === undefined ? await this.open(body) : this.resume(String(id));
    clearTimeout(session.idleTimer);
    session.openRequests += 1;
    response.once('close', () => {
      if (!response.writableEnded)
        for (const sent of [body].flat().filter(isJSONRPCRequest)) session.server.loseRequest(sent.id);
      this.release(session);
    });
    session.sendsBatches ||= Array.isArray(body);
    await session.transport.handleRequest(request, response, body);
    // A cancelled request gets no answer, so the SDK would hold its stream, and with it the session, open for good.
    const cancelled = CancelledNotificationSchema.safeParse(body).data?.params.requestId;
    if (cancelled !== undefined && !session.sendsBatches) session.transport.closeSSEStream(cancelled);
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.sessions.values()].map(({ transport }) => transport.close()));
  }

  private resume(id: string): HttpSession {
    const session = this.sessions.get(id);
    if (!session) {
      throw new HttpError(404, 'MCP_HTTP_SESSION_NOT_FOUND', 'This session has ended.', 'Send initialize again.');
    }
    this.sessions.delete(id);
    this.sessions.set(id, session);
    return session;
  }

  private async open(body: unknown): Promise<HttpSession> {
    if (!isInitializeRequest(body)) {
      throw new HttpError(
        400,
        'MCP_HTTP_SESSION_REQUIRED',
        'Missing Mcp-Session-Id header.',
        'Send initialize first, then repeat the Mcp-Session-Id of its response on every request.',
      );
    }
    this.makeRoom();
    const transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void this.sessions.set(id, session),
    });
    const session: HttpSession = { server: this.createServer(), transport, openRequests: 0 };
    transport.onclose = () => {
      clearTimeout(session.idleTimer);
      this.sessions.delete(transport.sessionId ?? '');
    };
    await session.server.connect(transport);
    return session;
  }

  private makeRoom(): void {
    if (this.sessions.size < this.limits.maxSessions) return;
    const idle = [...this.sessions.values()].find(({ openRequests }) => openRequests === 0);
    if (idle) return void idle.transport.close();
    throw new HttpError(
      503,
      'MCP_HTTP_TOO_MANY_SESSIONS',
      `${this.limits.maxSessions} sessions are in use.`,
      'Close some clients, then try again.',
    );
  }

  private release(session: HttpSession): void {
    session.openRequests -= 1;
    if (session.openRequests > 0 || !this.sessions.has(session.transport.sessionId ?? '')) return;
    session.idleTimer = setTimeout(() => session.transport.close(), this.limits.idleMs).unref();
  }
}
