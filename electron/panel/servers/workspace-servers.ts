import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { WorkspaceServersView } from '@shared/contract/servers';
import type { ChangeTopic } from '@shared/contract/topics';
import { DeckhandError, describeError, type ErrorInfo, type Failure } from '@shared/errors';
import { normalizeOrigin } from '@shared/http-options';
import { requireAccepted } from '@/platform/config/config-trust';
import { resolveHttpOptions } from '@/platform/config/http-config';
import { PROJECT_CONFIG_NAME, type ProjectConfig, readProjectConfig } from '@/platform/config/project-config';
import type { WorkspaceSettings } from '@/platform/config/settings';
import { probePort } from '@/platform/net/listen';
import { realFolder } from '@/platform/project-files/project-roots';
import type { WorkspaceTokens } from '@/platform/secrets/workspace-tokens';
import { Supervisor } from '../children/supervisor';
import { httpChild, stdioChild } from './server-children';

const WATCH_INTERVAL_MS = 1000;
const MAX_REJECTED_ORIGINS = 5;
const NO_CONFIG: Pick<ProjectConfig, 'serve'> = { serve: { transport: 'stdio', http: {} } };

type Transport = 'stdio' | 'http';

export interface Services {
  tokens: WorkspaceTokens;
  announce(topic: ChangeTopic): void;
  reindex(root: string): Promise<void>;
}

/** The two children of one workspace, kept in line with its settings, its folder and its config file. */
export class WorkspaceServers {
  readonly stdio = new Supervisor<Client>();
  readonly http = new Supervisor<string>();
  problem: ErrorInfo | undefined;

  private config: ProjectConfig | undefined;
  private httpMode = false;
  private closed = false;
  private rejectedOrigins: WorkspaceServersView['rejectedOrigins'] = [];
  private keychainError: ErrorInfo | undefined;
  /** What each child was last told to be, so that only a real change restarts it. */
  private readonly applied: Partial<Record<Transport, string>> = {};
  private readonly watched: string[];
  private readonly onDiskChange = (): void => {
    this.services.announce('settings');
    void this.reconcile();
  };

  constructor(
    private settings: WorkspaceSettings,
    private readonly services: Services,
  ) {
    const { announce } = services;
    this.http.on('message', (message) => message.type === 'origin-rejected' && this.noteRejected(message.origin));
    this.http.on('status', () => void this.waitForPort());
    for (const supervisor of [this.stdio, this.http]) {
      supervisor.on('status', () => announce('servers')).on('log', () => announce('logs'));
    }
    this.watched = [settings.root, join(settings.root, PROJECT_CONFIG_NAME)];
    for (const path of this.watched) watchFile(path, { interval: WATCH_INTERVAL_MS }, this.onDiskChange);
  }

  get view(): WorkspaceServersView {
    const { root, http: overrides } = this.settings;
    const resolved = resolveHttpOptions(overrides, this.config ?? NO_CONFIG);
    const allowed = resolved.options.allowedOrigins.map(normalizeOrigin);
    return {
      root,
      stdio: this.stdio.status,
      http: this.http.status,
      url: this.http.connection,
      ...resolved,
      overrides,
      rejectedOrigins: this.rejectedOrigins.filter(({ origin }) => !allowed.includes(origin) && !allowed.includes('*')),
      keychainError: this.keychainError,
    };
  }

  update(settings: WorkspaceSettings, httpMode: boolean): void {
    this.settings = settings;
    this.httpMode = httpMode;
    void this.reconcile();
  }

  restart(transport: Transport): Promise<void> {
    delete this.applied[transport];
    return this.reconcile();
  }

  async token(): Promise<string> {
    const { value, keychainError } = await this.services.tokens.get(this.settings.root);
    if (keychainError !== this.keychainError) this.services.announce('servers');
    this.keychainError = keychainError;
    return value;
  }

  async rotateToken(): Promise<void> {
    await this.services.tokens.rotate(this.settings.root);
    await this.token();
    await this.reconcile();
  }

  /** Calls a published tool through the stdio child, as any client would. */
  async callTool(name: string, input: Record<string, unknown>): Promise<object> {
    const { content } = await (await this.stdio.ready()).callTool({ name, arguments: input });
    const answer: { ok: true } | Failure = JSON.parse((content as [{ text: string }])[0].text);
    if (!answer.ok) throw DeckhandError.from(answer.error);
    return answer;
  }

  reindex(): Promise<void> {
    return this.services.reindex(this.settings.root);
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const path of this.watched) unwatchFile(path, this.onDiskChange);
    await Promise.all([this.stdio.stop(), this.http.stop()]);
  }

  /** The port's holder is often another panel, and this one takes over when that closes. */
  private async waitForPort(): Promise<void> {
    const { status } = this.http;
    while (status.error?.code === 'PORT_IN_USE' && status === this.http.status) {
      const { host, port } = this.view.options;
      if ((await probePort(host, port)) && status === this.http.status) return this.restart('http');
      await sleep(WATCH_INTERVAL_MS, undefined, { ref: false });
    }
  }

  private noteRejected(origin: string): void {
    // Any web page can send this header, and `*` must never be one click away.
    if (origin === '*' || origin.length > 200 || normalizeOrigin(origin) !== origin) return;
    const others = this.rejectedOrigins.filter((rejected) => rejected.origin !== origin);
    this.rejectedOrigins = [{ origin, at: new Date().toISOString() }, ...others].slice(0, MAX_REJECTED_ORIGINS);
    this.services.announce('servers');
  }

  private changes(transport: Transport, wanted: unknown): boolean {
    const earlier = this.applied[transport];
    this.applied[transport] = JSON.stringify(wanted);
    return !this.closed && earlier !== this.applied[transport];
  }

  /** Returns the problem if the folder itself is gone. A broken config file leaves the last good one in force. */
  private inspectDisk(): ErrorInfo | undefined {
    const [earlier, earlierWarnings] = [this.problem, this.config?.warnings.join()];
    let folderExists = false;
    try {
      realFolder(this.settings.root);
      folderExists = true;
      this.config = readProjectConfig(this.settings.root);
      this.problem = undefined;
    } catch (error) {
      this.problem = describeError(error);
    }
    const isSame = earlier?.message === this.problem?.message && earlierWarnings === this.config?.warnings.join();
    if (!isSame) this.services.announce('workspaces');
    return folderExists ? undefined : this.problem;
  }

  private async reconcile(): Promise<void> {
    const hadProblem = this.problem !== undefined;
    const missing = this.inspectDisk();
    const stdioChanges = this.changes('stdio', missing ?? 'run');
    if (stdioChanges && missing) void this.stdio.refuse(missing);
    else if (stdioChanges) this.stdio.start(stdioChild(this.settings.root));
    if (!this.problem && (stdioChanges || hadProblem)) {
      this.reindex().catch((error: unknown) => this.stdio.log.add(`Not indexed: ${describeError(error).message}`));
    }
    // The keychain may take long to give the new token, and the old one must not serve meanwhile.
    if (this.httpMode && this.services.tokens.isOutdated(this.settings.root) && this.changes('http', 'revoked')) {
      void this.http.stop();
    }
    this.reconcileHttp(this.httpMode ? await this.token() : undefined, missing);
    this.services.announce('servers');
  }

  private reconcileHttp(token: string | undefined, missing: ErrorInfo | undefined): void {
    if (!this.httpMode || token === undefined) {
      if (!this.httpMode && this.changes('http', 'off')) void this.http.stop();
      return;
    }
    try {
      if (missing || !this.config) throw DeckhandError.from((missing ?? this.problem) as ErrorInfo);
      const { root, options, sources } = this.view;
      if (sources.host === 'file') requireAccepted(root, this.config, 'serve.http.host');
      if (this.changes('http', [options, token])) this.http.start(httpChild(root, options, token));
    } catch (error) {
      if (this.changes('http', describeError(error))) void this.http.refuse(describeError(error));
    }
  }
}
