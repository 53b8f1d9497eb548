import type { ChildProcess } from 'node:child_process';
import type { ChildMessage } from '@shared/child-messages';
import type { Reply } from '@shared/contract/channel';
import type { ChangeTopic } from '@shared/contract/topics';
import { DeckhandError, failure } from '@shared/errors';
import { fromReply } from '@shared/reply';
import { spawnProgram } from '@/platform/processes/children';
import { nextMessage, tell } from './child-channel';
import { Supervisor } from './supervisor';

/** Asks the store child whatever needs SQLite, which keeps that out of this process. */
export class StoreClient {
  readonly supervisor = new Supervisor<ChildProcess>();
  private readonly waiting = new Map<number, (reply: Reply<unknown>) => void>();
  private lastId = 0;
  private inboxOpen = false;

  constructor(private readonly announce: (topic: ChangeTopic) => void) {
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
    const child = this.supervisor.connection ?? (await this.supervisor.ready());
    const id = ++this.lastId;
    const reply = new Promise<Reply<unknown>>((resolve) => this.waiting.set(id, resolve));
    if (child.connected) tell(child, { type: 'query', id, channel, input });
    else this.failWaiting();
    return fromReply(await reply.finally(() => this.waiting.delete(id)));
  }

  private tellInbox(): void {
    const child = this.supervisor.connection;
    if (child) tell(child, { type: 'inbox', open: this.inboxOpen });
  }

  private async connect(child: ChildProcess): Promise<ChildProcess> {
    child.on('message', (message: ChildMessage) => {
      if (message.type === 'reply') this.waiting.get(message.id)?.(message.reply);
      if (message.type === 'changed') this.announce(message.topic);
    });
    child.on('disconnect', () => this.failWaiting());
    await nextMessage(child, 'store-ready');
    return child;
  }

  private failWaiting(): void {
    const error = new DeckhandError('STORE_STOPPED', 'The process that reads stored data stopped.', 'Try again.');
    for (const resolve of this.waiting.values()) resolve(failure(error));
  }
}
