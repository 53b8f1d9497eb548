import { DeckhandError, messageOf } from '@shared/errors';
import type { Embedder } from '@/models/embeddings/embedder';
import type { Peer } from '@/platform/processes/rpc';
import { type Connection, EngineLost } from './connection';
import { connectOrStart, connectToRunning } from './launch';
import type { Callbacks } from './protocol';
import type { Queries } from './queries';
import { currentBuild, engineId, logPath } from './records';

/** A query that ends two new engines in a row would end the next one too. */
const MAX_TRIES = 3;
const RETRY_START_MS = 60_000;

export interface EngineUser {
  /** Tells it from every other user in this process. */
  id: string;
  name: string;
  /** Aborts when it needs the engine no longer. Without it, that is when this process or thread ends. */
  closed?: AbortSignal;
  /** For a command, which uses an engine that is running but leaves none behind. */
  startsNone?: boolean;
}

export type Ask = Peer<Queries>['call'];

/** One user's way to one checkout's engine. It finds or starts the engine, and replaces one that is lost. */
class EngineLink {
  private connection: Promise<Connection | undefined> | undefined;
  /** Of the engine that was last joined. Joining again means that it was lost. */
  private lostKey: string | undefined;
  private failedAt = -Infinity;
  private readonly embedders = new Map<string, Embedder>();

  constructor(
    private readonly root: string,
    private readonly user: EngineUser,
  ) {}

  readonly ask: Ask = async (name, ...input) => {
    for (let tries = 1; ; tries += 1) {
      const connecting = (this.connection ??= this.join());
      try {
        const connection = await connecting;
        if (connection) return (await connection.call(name, ...input)) as never;
        this.connection = undefined;
        return (await this.askHere(name, ...input)) as never;
      } catch (error) {
        if (!(error instanceof EngineLost)) throw error;
        if (this.connection === connecting) this.connection = undefined;
        this.user.closed?.throwIfAborted();
        if (tries === MAX_TRIES) throw this.failure(error);
      }
    }
  };

  async leave(): Promise<void> {
    (await this.connection?.catch(() => undefined))?.leave();
  }

  /** Where no engine can run, as with a read-only data folder or a sandbox that forbids sockets. */
  private readonly askHere: Ask = async (name, ...input) => {
    const [{ queriesOn }, { thisProcess }] = await Promise.all([import('./queries'), import('@/code-index/asker')]);
    return (queriesOn(this.root, thisProcess)[name] as (...given: typeof input) => never)(...input);
  };

  private async join(): Promise<Connection | undefined> {
    const connection = await this.connect();
    if (!connection) return undefined;
    this.lostKey = connection.record.key;
    const { HANDOVER_OUTPUT: output, DECKHAND_EMBEDDINGS: embeddings } = process.env;
    const client = { name: this.user.name, pid: process.pid };
    await connection.greet();
    await connection.call('join', { build: currentBuild(), client, variables: { output, embeddings } });
    return connection;
  }

  private async connect(): Promise<Connection | undefined> {
    const callbacks = this.callbacks();
    if (this.user.startsNone || Date.now() - this.failedAt < RETRY_START_MS)
      return connectToRunning(this.root, callbacks, this.lostKey).catch(() => undefined);
    let cause = `see ${logPath(engineId(this.root))}`;
    try {
      const connection = await connectOrStart(this.root, callbacks, this.lostKey);
      if (connection) return connection;
    } catch (error) {
      cause = messageOf(error);
    }
    this.failedAt = Date.now();
    console.error(`The workspace engine could not be reached (${cause}), so this server holds the index itself.`);
    return undefined;
  }

  private callbacks(): Callbacks {
    return {
      openEmbedder: async (choice) => {
        const onNotice = (text: string): void => {
          console.error(text);
          this.connection?.then((connection) => connection?.call('hearNotice', choice.model, text)).catch(() => {});
        };
        const { openEmbedder } = await import('@/models/embeddings/choose');
        const embedder = await openEmbedder(choice, { onNotice });
        this.embedders.set(choice.model, embedder);
        return { concurrency: embedder.concurrency };
      },
      embed: async ({ model, texts, use }) =>
        ((await this.embedders.get(model)?.embed(texts, use)) ?? []).map((vector) => [...vector]),
    };
  }

  private failure(lost: EngineLost): DeckhandError {
    return new DeckhandError(
      'ENGINE_STOPPED',
      `The workspace engine was lost ${MAX_TRIES} times during this call. ${lost.message}`,
      `Try again, or use search_text. If it happens again, report it with ${logPath(engineId(this.root))}.`,
    );
  }
}

const links = new Map<string, EngineLink>();

/** Asks the engine of the checkout at `root`, which the first call starts. */
export function engineOf(root: string, user: EngineUser): Ask {
  user.closed?.throwIfAborted();
  const key = `${user.id}\0${root}`;
  const known = links.get(key);
  if (known) return known.ask;
  const link = new EngineLink(root, user);
  links.set(key, link);
  user.closed?.addEventListener('abort', () => links.delete(key) && link.leave());
  return link.ask;
}
