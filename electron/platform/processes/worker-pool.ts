import { parentPort, Worker } from 'node:worker_threads';
import { DeckhandError, describeError } from '@shared/errors';
import { connectPeer, type Functions, type Peer } from './rpc';
import { type Program, programPath } from './runtime';

const IDLE_MS = 10_000;

interface PoolOptions {
  /** The most that run at a time. One by default. */
  threads?: number;
  /** How many calls a thread is given at a time. One by default, which keeps a single thread's calls in order. */
  callsPerThread?: number;
  /** A thread ends after this long without a call, which frees its memory. With `Infinity` it stays. */
  idleMs?: number;
  heapMb?: number;
  /** Counted from when a thread is given the call. */
  timeLimit?: { seconds: number; late(seconds: number): Error };
  /** For a program whose state an error may leave damaged. */
  endsOnError?: boolean;
}

interface Thread<Api extends Functions<Api>> {
  worker: Worker;
  peer: Peer<Api>;
  calls: number;
  idle?: NodeJS.Timeout;
}

type Answer<Api extends Functions<Api>, Name extends keyof Api> = Promise<Awaited<ReturnType<Api[Name]>>>;

/**
 * Calls the functions that a program gives to `serveCalls`, in threads that start when they are needed. A thread that
 * dies or is ended fails only the calls that it had been given. An idle thread keeps no process alive.
 */
export class WorkerPool<Api extends Functions<Api>> {
  private readonly threads = new Set<Thread<Api>>();
  private readonly waiting: (() => void)[] = [];
  private freeTurns: number;
  private isClosed = false;

  constructor(
    private readonly program: Program,
    private readonly options: PoolOptions = {},
  ) {
    this.freeTurns = (options.threads ?? 1) * (options.callsPerThread ?? 1);
  }

  call<Name extends keyof Api & string>(name: Name, ...input: Parameters<Api[Name]>): Answer<Api, Name> {
    return this.callUntil(undefined, name, ...input);
  }

  /** Aborting ends the thread, since nothing else can interrupt it. */
  async callUntil<Name extends keyof Api & string>(
    signal: AbortSignal | undefined,
    name: Name,
    ...input: Parameters<Api[Name]>
  ): Answer<Api, Name> {
    if (this.freeTurns > 0) this.freeTurns -= 1;
    else await new Promise<void>((resolve) => this.waiting.push(resolve));
    try {
      signal?.throwIfAborted();
      const thread = this.leastBusy();
      return await this.oversee(thread, thread.peer.call(name, ...input), signal);
    } finally {
      const next = this.waiting.shift();
      if (next) next();
      else this.freeTurns += 1;
    }
  }

  /** Fails the calls that are under way, and all later ones. */
  close(): void {
    this.isClosed = true;
    for (const thread of this.threads) this.end(thread);
  }

  private leastBusy(): Thread<Api> {
    if (this.isClosed) throw this.failure();
    const [thread] = [...this.threads].sort((a, b) => a.calls - b.calls);
    const isFull = this.threads.size >= (this.options.threads ?? 1);
    return thread && (thread.calls === 0 || isFull) ? thread : this.start();
  }

  private start(): Thread<Api> {
    const { heapMb } = this.options;
    const worker = new Worker(programPath(this.program), { resourceLimits: { maxOldGenerationSizeMb: heapMb } });
    const peer = connectPeer<Api>({
      post: (message) => worker.postMessage(message),
      listen: (receive) => worker.on('message', receive),
    });
    const thread = { worker, peer, calls: 0 };
    worker.on('error', (error) => this.end(thread, error)).on('exit', () => this.end(thread));
    this.threads.add(thread);
    return thread;
  }

  private async oversee<Result>(thread: Thread<Api>, answer: Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const { timeLimit, idleMs = IDLE_MS, endsOnError } = this.options;
    let cause: unknown;
    const giveUp = (reason: unknown): void => {
      cause = reason;
      this.end(thread);
    };
    const cancel = (): void => giveUp(signal?.reason);
    const timer = timeLimit && setTimeout(() => giveUp(timeLimit.late(timeLimit.seconds)), timeLimit.seconds * 1000);
    signal?.addEventListener('abort', cancel);
    clearTimeout(thread.idle);
    thread.calls += 1;
    thread.worker.ref();
    try {
      return await answer;
    } catch (error) {
      if (endsOnError) this.end(thread);
      throw cause ?? error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener('abort', cancel);
      thread.calls -= 1;
      if (thread.calls === 0 && this.threads.has(thread)) {
        thread.worker.unref();
        if (idleMs < Infinity) thread.idle = setTimeout(() => this.end(thread), idleMs).unref();
      }
    }
  }

  private end(thread: Thread<Api>, cause?: unknown): void {
    if (!this.threads.delete(thread)) return;
    clearTimeout(thread.idle);
    thread.peer.close(this.failure(cause));
    void thread.worker.terminate();
  }

  private failure(cause: unknown = new Error(`${this.program} stopped.`)): DeckhandError {
    return DeckhandError.from(describeError(cause));
  }
}

/** The thread's side of a `WorkerPool`, whose type argument is `typeof functions`. */
export function serveCalls(functions: object): void {
  connectPeer(
    { post: (message) => parentPort?.postMessage(message), listen: (receive) => parentPort?.on('message', receive) },
    functions,
  );
}
