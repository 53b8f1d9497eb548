import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { systemCodeOf } from '@shared/errors';
import { connectPeer, type Peer } from '@/platform/processes/rpc';
import { type Control, type Membership, portOf } from './protocol';
import type { Queries } from './queries';
import { type EngineRecord, thisPlace } from './records';

const PING_EVERY_MS = 1000;
/** Counted in pings rather than by the clock, which also runs while the machine sleeps. */
const MAX_UNANSWERED_PINGS = 6;
/** Any other failure, such as a sandbox's refusal, is this process's own and no reason to replace the engine. */
const NOBODY_LISTENS = /^E(NOENT|CONNREFUSED|CONNRESET|NOTSOCK|AGAIN)$/;

type Engine = Control & Membership & Queries;

/** The engine ended, or stopped answering, before it replied. */
export class EngineLost extends Error {}

/** A connection to an engine. While no call is under way it keeps no process alive. */
export class Connection {
  readonly call: Peer<Engine>['call'];
  private wasSilent = false;
  private isLeaving = false;
  private calls = 0;
  private unanswered = 0;
  private pinging: NodeJS.Timeout | undefined;
  private readonly peer: Peer<Engine>;

  private constructor(
    readonly record: EngineRecord,
    private readonly socket: Socket,
    callbacks: object,
  ) {
    this.peer = connectPeer<Engine>(portOf(socket), callbacks);
    socket.on('data', () => (this.unanswered = 0)).on('close', () => this.close());
    this.call = (name, ...input) => this.watched(() => this.peer.call(name, ...input));
  }

  /** Undefined if nothing listens there. The caller must `greet` before anything else. */
  static async open(record: EngineRecord, callbacks: object = {}): Promise<Connection | undefined> {
    const socket = connect(record.address).on('error', () => {});
    try {
      await once(socket, 'connect');
    } catch (error) {
      if (NOBODY_LISTENS.test(systemCodeOf(error) ?? '')) return undefined;
      throw error;
    }
    return new Connection(record, socket.unref(), callbacks);
  }

  get isClosed(): boolean {
    return this.socket.destroyed;
  }

  async greet(): Promise<void> {
    if ((await this.call('greet', this.record.key)) === this.record.proof) return;
    this.close();
    throw new EngineLost('Something else listens at its address.');
  }

  close(): void {
    this.socket.destroy();
    this.peer.close(new EngineLost(this.wasSilent ? 'It stopped answering.' : 'It ended.'));
  }

  /** Closes once the calls that are under way have their answers. */
  leave(): void {
    this.isLeaving = true;
    if (this.calls === 0) this.close();
  }

  /** For an engine that will not end when asked. That its socket is still open shows that the id is still its own. */
  kill(): void {
    try {
      if (!this.isClosed && this.record.place === thisPlace()) process.kill(this.record.pid, 'SIGKILL');
    } catch {
      // It has just ended.
    }
    this.close();
  }

  private async watched<Result>(call: () => Promise<Result>): Promise<Result> {
    if (this.calls++ === 0) {
      this.unanswered = 0;
      this.pinging = setInterval(() => this.ping(), PING_EVERY_MS);
    }
    try {
      return await call();
    } finally {
      if (--this.calls === 0) clearInterval(this.pinging);
      if (this.isLeaving) this.leave();
    }
  }

  private ping(): void {
    if (this.unanswered++ < MAX_UNANSWERED_PINGS) return void this.peer.call('ping').catch(() => {});
    this.wasSilent = true;
    this.kill();
  }
}
