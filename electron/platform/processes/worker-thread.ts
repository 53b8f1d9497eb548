import { parentPort, Worker, type WorkerOptions } from 'node:worker_threads';
import { DeckhandError, describeError, type ErrorInfo } from '@shared/errors';
import { type Program, programPath } from './runtime';

type Reply<Answer> = { answer: Answer } | { error: ErrorInfo };

/** A program in a thread, which answers in the order it was asked. While idle it keeps no process alive. */
export class WorkerThread<Request, Answer> {
  private readonly worker: Worker;
  private readonly waiting: ((reply: Reply<Answer>) => void)[] = [];
  private failure: ErrorInfo | undefined;

  constructor(program: Program, options?: WorkerOptions) {
    this.worker = new Worker(programPath(program), options)
      .on('message', (reply: Reply<Answer>) => {
        this.waiting.shift()?.(reply);
        if (this.waiting.length === 0) this.worker.unref();
      })
      .on('error', (error) => this.fail(error))
      .on('exit', () => this.fail(new Error(`${program} stopped.`)));
  }

  private fail(cause: unknown): void {
    const error = (this.failure ??= describeError(cause));
    for (const settle of this.waiting.splice(0)) settle({ error });
  }

  get backlog(): number {
    return this.waiting.length;
  }

  ask(request: Request): Promise<Answer> {
    if (this.failure) return Promise.reject(DeckhandError.from(this.failure));
    this.worker.ref();
    this.worker.postMessage(request);
    return new Promise((resolve, reject) => {
      this.waiting.push((reply) =>
        'error' in reply ? reject(DeckhandError.from(reply.error)) : resolve(reply.answer),
      );
    });
  }

  stop(): void {
    void this.worker.terminate();
  }
}

/** The thread's side of a `WorkerThread`. */
export function answerRequests<Request>(handle: (request: Request) => Promise<unknown>): void {
  let queue = Promise.resolve();
  parentPort?.on('message', (request: Request) => {
    queue = queue
      .then(async () => parentPort?.postMessage({ answer: await handle(request) }))
      .catch((error: unknown) => parentPort?.postMessage({ error: describeError(error) }));
  });
}
