import type { ChildProcess } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { ChildState, ChildStatus } from '@shared/contract/servers';
import { DeckhandError, type ErrorInfo, messageOf } from '@shared/errors';
import { describeExit, hasExited, stopStepwise } from '@/platform/processes/children';
import { LogBuffer } from './log-buffer';
import type { ChildMessage } from './messages';

export interface RestartPolicy {
  firstDelayMs: number;
  /** This many crashes in a row are a crash loop. */
  maxCrashes: number;
  /** A child that ran this long starts the count again. */
  stableAfterMs: number;
  readyTimeoutMs: number;
  stopStepMs?: number;
  silentAfterMs?: number;
}

/** Several missed heartbeats. */
const SILENT_AFTER_MS = 15_000;

const DEFAULT_POLICY: RestartPolicy = {
  firstDelayMs: 250,
  maxCrashes: 5,
  stableAfterMs: 30_000,
  readyTimeoutMs: 20_000,
};

export interface Supervised<Connection> {
  spawn(): ChildProcess;
  /** Resolves once the child has proved that it works. */
  connect(child: ChildProcess): Promise<Connection>;
}

interface Ending {
  error: ErrorInfo;
  /** The child said that it cannot work, as opposed to crashing. */
  refused: boolean;
}

function crashed(message: string): Ending {
  const action = 'Read its log, remove the cause, then restart it.';
  return { error: { code: 'SERVER_CRASHED', message, action }, refused: false };
}

/** `spawn` throws some failures instead of emitting them, as when memory is short or an antivirus blocks the program. */
const notStarted = (error: unknown): Ending => crashed(`The server could not be started: ${messageOf(error)}`);

/** Keeps one child process running. Emits `status` and `log` when those change, and each `message` of the child. */
export class Supervisor<Connection> extends EventEmitter<{ status: []; log: []; message: [ChildMessage] }> {
  readonly log = new LogBuffer(() => this.emit('log'));
  status: ChildStatus = { state: 'stopped', since: new Date().toISOString(), restarts: 0 };
  /** Set while the state is `running` or `unresponsive`. */
  connection: Connection | undefined;

  private stopping = new AbortController();
  /** Each run waits for the one before, so two children never overlap. */
  private runs = Promise.resolve();

  constructor(private readonly policy = DEFAULT_POLICY) {
    super();
    this.setMaxListeners(0);
  }

  /** Starts the child, stopping an earlier one first. */
  start(child: Supervised<Connection>): void {
    void this.replaceRun((signal) => this.supervise(child, signal));
  }

  stop(): Promise<void> {
    return this.replaceRun(() => this.enter('stopped'));
  }

  /** Stops the child and shows why it cannot run. */
  refuse(error: ErrorInfo): Promise<void> {
    return this.replaceRun(() => this.enter('failed', { error }));
  }

  /** Waits through a start or restart. Throws the cause if the child will not run. */
  async ready(): Promise<Connection> {
    await sleep(0);
    while (['starting', 'restarting', 'stopping'].includes(this.status.state)) await once(this, 'status');
    if (this.connection !== undefined) return this.connection;
    const stopped = { code: 'SERVER_STOPPED', message: 'The server is stopped.', action: 'Restart it.' } as const;
    throw DeckhandError.from(this.status.error ?? stopped);
  }

  private replaceRun(run: (signal: AbortSignal) => void | Promise<void>): Promise<void> {
    this.stopping.abort();
    const { signal } = (this.stopping = new AbortController());
    this.runs = this.runs.then(() => (signal.aborted ? undefined : run(signal)));
    return this.runs;
  }

  private enter(state: ChildState, details: Partial<ChildStatus> = {}): void {
    if (state !== 'running') this.connection = undefined;
    this.status = { state, since: new Date().toISOString(), restarts: this.status.restarts, ...details };
    this.emit('status');
  }

  private amend(changes: Partial<ChildStatus>): void {
    const amended = { ...this.status, ...changes };
    if (isDeepStrictEqual(amended, this.status)) return;
    this.status = amended;
    this.emit('status');
  }

  private async supervise(supervised: Supervised<Connection>, signal: AbortSignal): Promise<void> {
    for (let crashes = 1; !signal.aborted; crashes += 1) {
      const startedAt = Date.now();
      const { error, refused } = await this.runOnce(supervised, signal).catch(notStarted);
      if (signal.aborted) return;
      this.log.add(error.message);
      if (refused) return this.enter('failed', { error });
      if (Date.now() - startedAt >= this.policy.stableAfterMs) crashes = 1;
      if (crashes >= this.policy.maxCrashes) return this.enter('crash-loop', { error });
      this.enter('restarting', { error, restarts: this.status.restarts + 1 });
      await sleep(this.policy.firstDelayMs * 2 ** (crashes - 1), undefined, { signal }).catch(() => {});
    }
  }

  private async runOnce({ spawn, connect }: Supervised<Connection>, signal: AbortSignal): Promise<Ending> {
    const logStart = this.log.position;
    const child = spawn();
    if (child.stderr) this.log.follow(child.stderr);
    this.enter('starting', { pid: child.pid });

    const over = new AbortController();
    let refusal: ErrorInfo | undefined;
    let problem: string | undefined;
    const end = (cause?: string): void => {
      if (!over.signal.aborted) problem = cause;
      over.abort();
    };
    const ended = once(over.signal, 'abort');
    const onStop = (): void => end();
    const timer = setTimeout(() => end('did not answer the handshake in time'), this.policy.readyTimeoutMs);
    // It may only be busy, so it is reported and not restarted.
    const onSilence = (): unknown => this.status.state === 'running' && this.amend({ state: 'unresponsive' });
    const silence = setTimeout(onSilence, this.policy.silentAfterMs ?? SILENT_AFTER_MS);
    signal.addEventListener('abort', onStop);
    child.on('error', (error) => end(child.pid ? undefined : `could not be started: ${error.message}`));
    // Its last words may still be in the pipes, which a grandchild can hold open for ever.
    child.on('close', () => end()).on('exit', () => setTimeout(end, 200));
    child.on('message', (message: ChildMessage) => {
      this.emit('message', message);
      if (message.type === 'heartbeat' && !over.signal.aborted) {
        this.amend({ mebibytes: message.mebibytes, ...(this.status.state === 'unresponsive' && { state: 'running' }) });
        silence.refresh();
      }
      if (message.type !== 'failed') return;
      refusal = message.error;
      end();
    });
    connect(child).then(
      (connection) => {
        clearTimeout(timer);
        if (over.signal.aborted) return;
        this.connection = connection;
        this.enter('running', { pid: child.pid, mebibytes: this.status.mebibytes });
      },
      (error: unknown) => hasExited(child) || end(`failed the handshake: ${messageOf(error)}`),
    );

    await ended;
    clearTimeout(timer);
    clearTimeout(silence);
    signal.removeEventListener('abort', onStop);
    if (signal.aborted) this.enter('stopping', { pid: child.pid });
    await stopStepwise(child, this.policy.stopStepMs);

    if (refusal) return { error: refusal, refused: true };
    const cause = this.log.causeAfter(logStart);
    return crashed(`The server ${problem ?? describeExit(child)}${cause ? `: ${cause}` : '.'}`);
  }
}
