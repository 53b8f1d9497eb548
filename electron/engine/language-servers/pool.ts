import { setMaxListeners } from 'node:events';
import { ResponseError } from 'vscode-languageserver-protocol';
import { messageOf } from '@shared/errors';
import { within } from '@/platform/processes/deadline';
import { LanguageServer, OutOfStep } from './language-server';
import type { Asked, Launch, OnChange, Outcome, ServerKey } from './requests';

const IDLE_MS = 15 * 60_000;
/** A server that ends this often within `CRASH_MEMORY_MS` has failed. */
const MAX_CRASHES = 3;
const CRASH_MEMORY_MS = 60_000;
/** A server that leaves a request unanswered this long is hung. */
const MAX_SILENT_MS = 180_000;
/** For work that has run out of time to hand over what it has. */
const GRACE_MS = 200;

export type Work<Answer> = (server: LanguageServer, signal: AbortSignal) => Promise<Answer>;

/** The server of some languages in one project, through its restarts. Callers take turns, so each sees one state of the files. */
class Slot {
  server: LanguageServer | undefined;
  private crashes: { at: number; reason: string }[] = [];
  private queue: Promise<unknown> = Promise.resolve();
  private idle: NodeJS.Timeout;

  constructor(
    private readonly root: string,
    readonly key: ServerKey,
    private readonly launch: Launch,
    private readonly events: { onChange(): void; onEnd(): void },
  ) {
    this.idle = setTimeout(() => this.end(), IDLE_MS).unref();
  }

  get failure(): string | undefined {
    return this.crashes[MAX_CRASHES - 1]?.reason;
  }

  async run<Answer>(work: Work<Answer>, waitMs: number, mayStart: boolean): Promise<Outcome<Answer>> {
    if (!this.failure) this.idle.refresh();
    const signal = AbortSignal.timeout(waitMs);
    setMaxListeners(0, signal);
    const turn = this.queue.then(() => this.attempt(work, signal, mayStart));
    this.queue = turn.catch(() => {});
    return (await within(waitMs + GRACE_MS, turn)) ?? { state: 'loading' };
  }

  private end(): void {
    clearTimeout(this.idle);
    this.stop();
    this.events.onEnd();
  }

  private stop(): void {
    const { server } = this;
    this.server = undefined;
    server?.process.stop();
    this.events.onChange();
  }

  private async start(): Promise<LanguageServer> {
    const server = (this.server = await LanguageServer.start(this.root, this.key.folder, this.launch));
    const { ended } = server.process;
    ended.addEventListener('abort', () => {
      if (this.server !== server) return;
      this.crashes = this.crashes.filter(({ at }) => Date.now() - at < CRASH_MEMORY_MS);
      this.crashes.push({ at: Date.now(), reason: messageOf(ended.reason) });
      this.stop();
      if (!this.failure) return;
      // Soon a caller may start it anew, since the user may have mended it.
      clearTimeout(this.idle);
      this.idle = setTimeout(() => this.end(), CRASH_MEMORY_MS).unref();
    });
    this.events.onChange();
    return server;
  }

  private async attempt<Answer>(work: Work<Answer>, signal: AbortSignal, mayStart: boolean): Promise<Outcome<Answer>> {
    while (!signal.aborted) {
      if ((this.server?.process.silentMs ?? 0) > MAX_SILENT_MS) this.stop();
      if (this.failure) return { state: 'failed', reason: this.failure };
      if (!this.server && !mayStart) return { state: 'stopped' };
      const server = this.server ?? (await this.start());
      try {
        await server.process.whenLoaded(signal);
        await server.catchUp();
        const answer = await work(server, signal);
        server.process.ended.throwIfAborted();
        return { state: 'answered', server: this.launch.name, answer };
      } catch (error) {
        if (error instanceof OutOfStep) this.stop();
        else if (signal.aborted || server.process.ended.aborted) continue;
        else if (error instanceof ResponseError) return { state: 'refused', reason: error.message };
        else throw error;
      } finally {
        server.tidy();
      }
    }
    return { state: 'loading' };
  }
}

const idOf = ({ languages, folder }: ServerKey): string => `${languages}\0${folder}`;

/** The language servers of one checkout, which all of its engine's clients share. */
export class ServerPool {
  private readonly slots = new Map<string, Slot>();

  constructor(
    private readonly root: string,
    private readonly onChange: OnChange,
  ) {}

  /** A server that was approved once is restarted after a crash with no new question. */
  async run<Answer>({ key, launch, waitMs, isPatient }: Asked, work: Work<Answer>): Promise<Outcome<Answer>> {
    const id = idOf(key);
    if (launch && !this.slots.has(id)) {
      const events = { onChange: () => this.announce(), onEnd: () => void this.slots.delete(id) };
      this.slots.set(id, new Slot(this.root, key, launch, events));
    }
    const slot = this.slots.get(id);
    if (!isPatient && (slot?.server?.process.loadingMs ?? 0) > waitMs) return { state: 'loading' };
    return (await slot?.run(work, waitMs, true)) ?? { state: 'stopped' };
  }

  /** Starts nothing, and waits for no server that is loading. */
  async runIfWarm<Answer>({ key, waitMs }: Asked, work: Work<Answer>): Promise<Outcome<Answer>> {
    const slot = this.slots.get(idOf(key));
    return slot?.server?.process.hasLoaded ? slot.run(work, waitMs, false) : { state: 'stopped' };
  }

  private announce(): void {
    const running = [...this.slots.values()].flatMap(({ key, server }) =>
      server ? [{ ...key, name: server.launch.name, pid: server.process.pid }] : [],
    );
    this.onChange(running);
  }
}
