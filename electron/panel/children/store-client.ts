import type { ChildProcess } from 'node:child_process';
import type { ChangeTopic } from '@shared/contract/topics';
import { DeckhandError } from '@shared/errors';
import { connectChild } from '@/platform/processes/child-rpc';
import { spawnProgram } from '@/platform/processes/children';
import type { Peer } from '@/platform/processes/rpc';
import type { StoreCalls } from './messages';
import { Supervisor } from './supervisor';

/** Asks the store child whatever needs SQLite, which keeps that out of this process. */
export class StoreClient {
  readonly supervisor = new Supervisor<Peer<StoreCalls>>();
  private inboxOpen = false;

  constructor(announce: (topic: ChangeTopic) => void) {
    this.supervisor.on('message', (message) => message.type === 'changed' && announce(message.topic));
    this.supervisor.on('status', () => {
      announce('servers');
      this.tellInbox();
    });
    this.start();
  }

  start(): void {
    this.supervisor.start({ spawn: () => spawnProgram('store-child'), connect: (child) => this.connect(child) });
  }

  setInboxOpen(open: boolean): void {
    this.inboxOpen = open;
    this.tellInbox();
  }

  async query(channel: string, input: unknown): Promise<unknown> {
    if (this.supervisor.status.state === 'crash-loop') this.start();
    const store = this.supervisor.connection ?? (await this.supervisor.ready());
    return store.call('query', channel, input);
  }

  private tellInbox(): void {
    // If the child has stopped, the next one is told.
    this.supervisor.connection?.call('setInboxOpen', this.inboxOpen).catch(() => {});
  }

  private async connect(child: ChildProcess): Promise<Peer<StoreCalls>> {
    const store = connectChild<StoreCalls>(child);
    // Not at `disconnect`: the supervisor would take a child that crashes as it starts for one that fails the handshake.
    child.on('exit', () =>
      store.close(new DeckhandError('STORE_STOPPED', 'The process that reads stored data stopped.', 'Try again.')),
    );
    await store.call('setInboxOpen', this.inboxOpen);
    return store;
  }
}
