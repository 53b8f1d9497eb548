import { setTimeout as sleep } from 'node:timers/promises';
import {
  type Bridge,
  type ChannelInput,
  type ChannelName,
  type ChannelResult,
  channels,
  type coreChannels,
  storeChannels,
} from '@shared/contract';
import type { Handlers } from '@shared/contract/channel';
import type { ChangeTopic } from '@shared/contract/topics';
import { DeckhandError } from '@shared/errors';
import { fromReply, type Reply, toReply } from '@shared/reply';
import { describeIssues } from '@shared/validation';
import { WorkspaceTokens } from '@/platform/secrets/workspace-tokens';
import { StoreClient } from './children/store-client';
import { clientHandlers } from './clients/handlers';
import { type DesktopHandlers, withoutDesktop } from './desktop/handlers';
import { questionHandlers } from './docs/handlers';
import { Fleet } from './servers/fleet';
import { serverHandlers } from './servers/handlers';
import { settingsHandlers } from './settings/handlers';
import { toolHandlers } from './tools/handlers';
import { workspaceHandlers } from './workspaces/handlers';

const ANNOUNCE_DELAY_MS = 20;
/** Indexing takes every core, so it waits until the first screen is up. */
const START_MS = 1000;

/** Everything the panel does, the same object under Electron and behind `deckhand panel`. */
export class PanelCore implements Bridge {
  private readonly listeners = new Set<(topic: ChangeTopic) => void>();
  private readonly unannounced = new Set<ChangeTopic>();
  private readonly viewers = new Set<symbol>();
  private readonly store: StoreClient;
  private readonly fleet: Fleet;
  private readonly handlers: Handlers<typeof coreChannels>;
  private closed = false;

  /** The children start at once, and again if this process then gains variables that they need. */
  constructor(desktop: DesktopHandlers = withoutDesktop, gainedVariables = Promise.resolve(false)) {
    const announce = (topic: ChangeTopic): void => this.announce(topic);
    const settled = gainedVariables.then((gained) => (gained ? this.restartChildren() : undefined));
    const started = Promise.all([settled, sleep(START_MS, undefined, { ref: false })]);
    this.store = new StoreClient(announce);
    this.fleet = new Fleet({
      tokens: new WorkspaceTokens(),
      announce,
      reindex: (root) =>
        started.then(async () => void (await this.ask('jobs.start', { root, target: 'search-index' }))),
    });
    this.handlers = {
      ...workspaceHandlers(this.fleet, this.store),
      ...serverHandlers(this.fleet, this.store),
      ...clientHandlers(() => announce('clients')),
      ...toolHandlers(this.fleet),
      ...settingsHandlers(this.fleet, this.store),
      ...questionHandlers(this.fleet),
      ...desktop,
    };
  }

  /** The one way in for the renderer. Both arguments are untrusted. */
  request(name: unknown, rawInput: unknown): Promise<Reply<unknown>> {
    return toReply(() => {
      if (typeof name !== 'string' || !Object.hasOwn(channels, name)) {
        throw new DeckhandError('PANEL_UNKNOWN_REQUEST', 'The panel has no such request.', 'Reload the panel.');
      }
      const input = channels[name as ChannelName].input.safeParse(rawInput);
      if (!input.success) {
        throw new DeckhandError('PANEL_INVALID_INPUT', describeIssues(input.error), 'Correct that value.');
      }
      if (name in storeChannels) return this.store.query(name, input.data);
      const handler = this.handlers[name as keyof typeof coreChannels] as (input: unknown) => unknown;
      return handler(input.data);
    });
  }

  /** `request` with types, for the tray and the menu. */
  async ask<Name extends ChannelName>(name: Name, input: ChannelInput<Name>): Promise<ChannelResult<Name>> {
    return fromReply(await this.request(name, input)) as ChannelResult<Name>;
  }

  subscribe(listener: (topic: ChangeTopic) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Says that a person can see approvals, until the returned function is called. With nobody, agents ask elsewhere. */
  attendApprovals(): () => void {
    const viewer = Symbol();
    this.viewers.add(viewer);
    this.store.setInboxOpen(true);
    return () => {
      this.viewers.delete(viewer);
      this.store.setInboxOpen(this.viewers.size > 0);
    };
  }

  /** Resolves once every child has ended. */
  async close(): Promise<void> {
    this.closed = true;
    this.listeners.clear();
    await Promise.all([this.fleet.close(), this.store.supervisor.stop()]);
  }

  private async restartChildren(): Promise<void> {
    const workspaces = await this.fleet.all();
    if (this.closed) return;
    this.store.start();
    for (const servers of workspaces)
      for (const transport of ['stdio', 'http'] as const) void servers.restart(transport);
    await this.store.supervisor.ready().catch(() => {});
    // The restart failed the queries that were under way. The new child announces the other topics itself.
    for (const topic of ['settings', 'files'] as const) this.announce(topic);
  }

  /** A burst of changes to one topic becomes one event. */
  private announce(topic: ChangeTopic): void {
    if (this.unannounced.has(topic)) return;
    this.unannounced.add(topic);
    setTimeout(() => {
      this.unannounced.delete(topic);
      for (const listener of this.listeners) listener(topic);
    }, ANNOUNCE_DELAY_MS);
  }
}
