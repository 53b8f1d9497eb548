import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { ErrorCode, type RequestId, type Result } from '@modelcontextprotocol/sdk/types.js';
import type * as z from 'zod';
import { describeIssues } from '@shared/validation';
import { beatingProgress, NO_PROGRESS, type Progress } from './progress';

type Handler = NonNullable<Server['fallbackRequestHandler']>;
type RequestContext = Parameters<Handler>[1];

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

/** The SDK's server, put right where it departs from the specification, and aware of the requests in progress. */
export class ProtocolServer extends Server {
  private readonly handlers = new Map<string, Handler>();
  private readonly inProgress = new Map<Promise<unknown>, { context: RequestContext; gone: AbortController }>();

  constructor(...parameters: ConstructorParameters<typeof Server>) {
    super(...parameters);
    // Clients on this SDK ignore the cancellation of request 0, which would leave the first question on their screen.
    Object.assign(this, { _requestMessageId: 1 });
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

  /** A server without tasks must run a request that asks for one as an ordinary request. */
  protected override assertTaskHandlerCapability(): void {}
}
