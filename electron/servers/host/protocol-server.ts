import { Protocol, type RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  ErrorCode,
  type InitializeRequest,
  InitializeRequestSchema,
  type InitializeResult,
  LATEST_PROTOCOL_VERSION,
  type RequestId,
  type Result,
  type ServerNotification,
  type ServerRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import type * as z from 'zod';
import { describeIssues } from '@shared/validation';
import { beatingProgress, NO_PROGRESS, type Progress } from './progress';
import { numberedFromOne } from './request-numbers';

type RequestContext = RequestHandlerExtra<ServerRequest, ServerNotification>;
type Handler = (request: { method: string }, context: RequestContext) => Promise<Result>;

interface Line {
  progress: Progress;
  /** Aborts when the answer can no longer be delivered. */
  gone: AbortSignal;
}

const refusal = (code: ErrorCode, message: string): Error => Object.assign(new Error(message), { code });

function progressOf({ _meta: { progressToken } = {}, sendNotification }: RequestContext): Progress {
  if (progressToken === undefined) return NO_PROGRESS;
  return beatingProgress((progress, message) => {
    const params = { progressToken, progress, message };
    // A client that has gone needs no progress.
    sendNotification({ method: 'notifications/progress', params }).catch(() => {});
  });
}

/**
 * The server's side of a connection, aware of the requests in progress. It extends the SDK's `Protocol`, because the
 * SDK's `Server` loads a JSON Schema compiler at every start, and keeps it, only to check the answer to a form.
 */
export class ProtocolServer extends Protocol<ServerRequest, ServerNotification, Result> {
  /** What the client said of itself in `initialize`. */
  client?: InitializeRequest['params'];
  private readonly handlers = new Map<string, Handler>();
  private readonly inProgress = new Map<Promise<unknown>, { context: RequestContext; gone: AbortController }>();

  constructor(introduction: Pick<InitializeResult, 'serverInfo' | 'capabilities' | 'instructions'>) {
    super();
    this.answer(InitializeRequestSchema, async ({ params }) => {
      this.client = params;
      const isSupported = SUPPORTED_PROTOCOL_VERSIONS.includes(params.protocolVersion);
      return { protocolVersion: isSupported ? params.protocolVersion : LATEST_PROTOCOL_VERSION, ...introduction };
    });
  }

  override connect(transport: Transport): Promise<void> {
    return super.connect(numberedFromOne(transport));
  }

  /** In place of `setRequestHandler`, which reports bad parameters as an internal error. */
  answer<Schema extends z.ZodObject<{ method: z.ZodLiteral<string> }>>(
    schema: Schema,
    work: (request: z.output<Schema>, context: RequestContext, line: Line) => Promise<Result>,
  ): void {
    this.handlers.set(schema.shape.method.value, (request, context) => {
      const parsed = schema.safeParse(request);
      if (!parsed.success) throw refusal(ErrorCode.InvalidParams, describeIssues(parsed.error));
      const progress = progressOf(context);
      const gone = new AbortController();
      const answer = work(parsed.data, context, { progress, gone: gone.signal }).finally(() => {
        progress.end();
        this.inProgress.delete(answer);
      });
      this.inProgress.set(answer, { context, gone });
      return answer;
    });
  }

  override fallbackRequestHandler: Handler = (request, context) => {
    const handler = this.handlers.get(request.method);
    if (!handler) throw refusal(ErrorCode.MethodNotFound, 'Method not found');
    return handler(request, context);
  };

  /** The newest request whose answer the client still waits for. */
  openRequest(): RequestId | undefined {
    return [...this.inProgress.values()].findLast(
      ({ context, gone }) => !context.signal.aborted && !gone.signal.aborted,
    )?.context.requestId;
  }

  /** The stream that would carry the answer to this request has closed. The protocol does not count that as cancelling. */
  loseRequest(id: RequestId): void {
    for (const { context, gone } of this.inProgress.values()) if (context.requestId === id) gone.abort();
  }

  /** Resolves once every request now in progress has its answer. */
  settled(): Promise<unknown> {
    return Promise.allSettled(this.inProgress.keys());
  }

  // A handler is set only for a capability that is declared, and `clientPeer` asks only for what the client declares.
  protected override assertCapabilityForMethod(): void {}
  protected override assertNotificationCapability(): void {}
  protected override assertRequestHandlerCapability(): void {}
  protected override assertTaskCapability(): void {}
  /** A server without tasks must run a request that asks for one as an ordinary request. */
  protected override assertTaskHandlerCapability(): void {}
}
