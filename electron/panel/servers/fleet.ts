import { unwatchFile, watchFile } from 'node:fs';
import { DeckhandError } from '@shared/errors';
import { readSettings, settingsPath } from '@/platform/config/settings';
import { changeWorkspace, requireWorkspace } from '@/platform/config/workspaces';
import { freePortAfter } from '@/platform/net/listen';
import { type Services, WorkspaceServers } from './workspace-servers';

const SETTINGS_POLL_MS = 200;

/** The servers of every workspace. It follows the settings file, whichever process writes it. */
export class Fleet {
  private readonly byRoot = new Map<string, WorkspaceServers>();
  private readonly closing = new Set<Promise<void>>();
  private syncs = Promise.resolve();
  private closed = false;
  private readonly onSettingsChange = (): void => {
    // Damaged settings leave the servers as they are; every screen that reads them shows the cause.
    this.sync().catch(() => this.services.announce('workspaces'));
  };

  constructor(readonly services: Services) {
    watchFile(settingsPath(), { interval: SETTINGS_POLL_MS }, this.onSettingsChange);
    this.onSettingsChange();
  }

  /** In the order of the settings. */
  async all(): Promise<WorkspaceServers[]> {
    await this.syncs;
    return [...this.byRoot.values()];
  }

  async of(path: string): Promise<WorkspaceServers> {
    const { root } = requireWorkspace(path);
    if (!this.byRoot.has(root)) await this.sync();
    const servers = this.byRoot.get(root);
    if (servers) return servers;
    throw new DeckhandError('SERVER_STOPPED', `The servers of ${root} have been stopped.`, 'Reload the panel.');
  }

  sync(): Promise<void> {
    const sync = this.syncs.then(() => this.applySettings());
    this.syncs = sync.catch(() => {});
    return sync;
  }

  async close(): Promise<void> {
    this.closed = true;
    unwatchFile(settingsPath(), this.onSettingsChange);
    const running = await this.all();
    await Promise.all([...this.closing, ...running.map((servers) => servers.close())]);
  }

  private async applySettings(): Promise<void> {
    if (this.closed) return;
    const { workspaces, httpMode } = readSettings();
    for (const [root, servers] of this.byRoot) {
      if (workspaces.some((workspace) => workspace.root === root)) continue;
      this.byRoot.delete(root);
      const closing = servers.close().finally(() => this.closing.delete(closing));
      this.closing.add(closing);
    }
    for (const workspace of workspaces) {
      if (this.byRoot.has(workspace.root)) continue;
      const servers = new WorkspaceServers(workspace, this.services);
      this.byRoot.set(workspace.root, servers);
      servers.update(workspace, false);
    }
    if (httpMode) await this.separateDefaultPorts();
    for (const workspace of readSettings().workspaces) this.byRoot.get(workspace.root)?.update(workspace, httpMode);
    for (const topic of ['workspaces', 'settings', 'servers'] as const) this.services.announce(topic);
  }

  /** Only one workspace can have the default port. Each other gets a port of its own, for good. */
  private async separateDefaultPorts(): Promise<void> {
    const views = [...this.byRoot.values()].map(({ view }) => view);
    const taken = views.filter(({ sources }) => sources.port !== 'default').map(({ options }) => options.port);
    for (const { root, options, sources } of views) {
      const { http } = requireWorkspace(root);
      if (sources.port !== 'default' || http.port !== undefined) continue;
      const port = taken.includes(options.port) ? await freePortAfter(options.host, options.port, taken) : undefined;
      if (port !== undefined) await changeWorkspace(root, { http: { ...http, port } });
      taken.push(port ?? options.port);
    }
  }
}
