import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import * as lsp from 'vscode-languageserver-protocol/node';
import { describeExit } from '@/platform/processes/children';
import { within } from '@/platform/processes/deadline';
import type { Leader } from '@/platform/processes/process-tree';
import { endCommands, guardedEnvironment, guardLeader } from '@/platform/processes/reaper';
import { withPipes } from '@/platform/processes/start-failure';
import { oneLine } from '@/platform/text/strings';
import type { Launch } from './requests';

const POLL_MS = 10;
const RETRY_MS = 50;
const MAX_INITIALIZE_MS = 120_000;
const KEPT_OUTPUT = 400;
const ASK_AGAIN: number[] = [lsp.LSPErrorCodes.ContentModified, lsp.LSPErrorCodes.ServerCancelled];

const CAPABILITIES: lsp.ClientCapabilities = {
  general: { positionEncodings: ['utf-16'] },
  window: { workDoneProgress: true },
  workspace: {
    configuration: true,
    workspaceFolders: true,
    didChangeWatchedFiles: { dynamicRegistration: true },
    workspaceEdit: { documentChanges: true, resourceOperations: ['create', 'rename', 'delete'] },
  },
  textDocument: {
    synchronization: { didSave: true },
    definition: {},
    implementation: {},
    references: {},
    rename: {},
    documentSymbol: { hierarchicalDocumentSymbolSupport: true },
    publishDiagnostics: { versionSupport: true },
    diagnostic: { dynamicRegistration: true },
  },
  experimental: { serverStatusNotification: true },
};

const sectionOf = (settings: unknown, section = ''): unknown =>
  section
    .split('.')
    .filter(Boolean)
    .reduce((value, name) => (value as Record<string, unknown> | undefined)?.[name], settings) ?? null;

/** One run of a language server's program, and the connection to it. */
export class ServerProcess {
  capabilities: lsp.ServerCapabilities = {};
  /** The methods that it has offered since its start. */
  readonly registered = new Set<string>();
  /** What it last said that it could not load. */
  trouble: string | undefined;
  onDiagnostics: (published: lsp.PublishDiagnosticsParams) => void = () => {};
  /** Aborts when it has ended, with an error that says how. */
  readonly ended: AbortSignal;
  private readonly ending = new AbortController();
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly connection: lsp.ProtocolConnection;
  private readonly tasks = new Set<lsp.ProgressToken>();
  private readonly startedAt = Date.now();
  private isInitialized = false;
  private wasLoaded = false;
  private silentSince: number | undefined;
  private saysLoaded: boolean;

  constructor(
    private readonly launch: Launch,
    folder: string,
  ) {
    const [label, before] = [randomUUID(), Date.now()];
    this.ended = this.ending.signal;
    this.saysLoaded = !launch.loaded;
    const child = (this.child = withPipes(
      spawn(launch.file, launch.args, {
        cwd: folder,
        env: guardedEnvironment(launch.env, label),
        detached: process.platform !== 'win32',
        windowsHide: true,
        windowsVerbatimArguments: launch.verbatim,
      }),
    ));
    const leader: Leader | undefined = child.pid ? { pid: child.pid, spawnedBetween: [before, Date.now()] } : undefined;
    const unguard = leader && guardLeader(leader);
    let output = '';
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-KEPT_OUTPUT)));
    child.stdin.on('error', () => {});
    child.on('error', (error) => this.ending.abort(error));
    child.on('exit', () => this.ending.abort(new Error(oneLine(`It ${describeExit(child)}. ${output}`))));
    this.connection = lsp.createProtocolConnection(child.stdout, child.stdin);
    child.stdout.on('data', () => (this.silentSince = undefined));
    this.ended.addEventListener('abort', () => {
      this.connection.dispose();
      void endCommands(label, leader).then(unguard);
    });
    this.initialize(folder).catch((error: unknown) => sleep(RETRY_MS).then(() => this.ending.abort(error)));
  }

  get pid(): number | undefined {
    return this.child.pid;
  }

  private get isLoaded(): boolean {
    return this.isInitialized && this.saysLoaded && this.tasks.size === 0;
  }

  /** Also while it is busy with a later change. */
  get hasLoaded(): boolean {
    return (this.wasLoaded ||= this.isLoaded);
  }

  /** Zero once it has loaded. */
  get loadingMs(): number {
    return this.hasLoaded ? 0 : Date.now() - this.startedAt;
  }

  /** For how long it has owed an answer and sent nothing. */
  get silentMs(): number {
    return this.silentSince ? Date.now() - this.silentSince : 0;
  }

  stop(): void {
    this.ending.abort(new Error('It was stopped.'));
  }

  async until(isTrue: () => boolean, signal: AbortSignal): Promise<void> {
    while (!isTrue()) {
      this.ended.throwIfAborted();
      await sleep(POLL_MS, undefined, { signal });
    }
  }

  async whenLoaded(signal: AbortSignal): Promise<void> {
    await this.until(() => this.isLoaded, signal);
    this.wasLoaded = true;
  }

  notify(method: string, parameters: object): void {
    // That it has gone is reported by its exit.
    (async () => this.connection.sendNotification(method, parameters))().catch(() => {});
  }

  /** Gives up when `signal` aborts, whether or not the server heeds the cancellation. */
  async request<Result>(method: string, parameters: object, signal: AbortSignal): Promise<Result> {
    for (; ; await sleep(RETRY_MS, undefined, { signal })) {
      signal.throwIfAborted();
      this.silentSince ??= Date.now();
      const cancellation = new lsp.CancellationTokenSource();
      let giveUp = (): void => {};
      try {
        return await new Promise<Result>((resolve, reject) => {
          giveUp = () => (reject(signal.reason), cancellation.cancel());
          signal.addEventListener('abort', giveUp);
          this.connection.sendRequest<Result>(method, parameters, cancellation.token).then(resolve, reject);
        });
      } catch (error) {
        if (error instanceof lsp.ResponseError && ASK_AGAIN.includes(error.code)) continue;
        // A pipe breaks a moment before the exit is known.
        if (!signal.aborted && !this.child.stdout.readable) await this.until(() => false, signal);
        this.ended.throwIfAborted();
        throw error;
      } finally {
        signal.removeEventListener('abort', giveUp);
      }
    }
  }

  private listen(workspaceFolders: lsp.WorkspaceFolder[]): void {
    const { connection, launch, tasks } = this;
    connection.onRequest(lsp.ConfigurationRequest.type, ({ items }) =>
      items.map(({ section }) => sectionOf(launch.settings, section)),
    );
    connection.onRequest(lsp.WorkspaceFoldersRequest.type, () => workspaceFolders);
    connection.onRequest(lsp.RegistrationRequest.type, ({ registrations }) => {
      for (const { method } of registrations) this.registered.add(method);
    });
    connection.onRequest(lsp.WorkDoneProgressCreateRequest.type, ({ token }) => {
      const listening = connection.onProgress(lsp.WorkDoneProgress.type, token, ({ kind }) => {
        if (kind === 'begin') tasks.add(token);
        if (kind === 'end' && tasks.delete(token)) listening.dispose();
      });
    });
    // Files are changed only by the caller, which journals the change.
    connection.onRequest(lsp.ApplyWorkspaceEditRequest.type, () => ({ applied: false }));
    for (const { method } of [lsp.UnregistrationRequest, lsp.ShowMessageRequest, lsp.DiagnosticRefreshRequest])
      connection.onRequest(method, () => null);
    connection.onNotification(lsp.PublishDiagnosticsNotification.type, (published) => this.onDiagnostics(published));
    const { loaded } = launch;
    if (loaded) {
      connection.onNotification(loaded.method, (status: Record<string, unknown>) => {
        if (loaded.trouble?.is.includes(status[loaded.trouble.field])) this.trouble = oneLine(String(status.message));
        const value = status[loaded.field];
        if (value === loaded.is || value === loaded.isNot) this.saysLoaded = value === loaded.is;
      });
    }
    connection.listen();
  }

  private async initialize(folder: string): Promise<void> {
    const uri = pathToFileURL(folder).href;
    const workspaceFolders = [{ uri, name: basename(folder) }];
    this.listen(workspaceFolders);
    const answer = this.connection.sendRequest(lsp.InitializeRequest.type, {
      processId: process.pid,
      clientInfo: { name: 'Deckhand' },
      rootUri: uri,
      workspaceFolders,
      capabilities: CAPABILITIES,
      initializationOptions: this.launch.options ?? {},
    });
    const { capabilities } = (await within(MAX_INITIALIZE_MS, answer)) ?? {};
    if (!capabilities) throw new Error(`It did not finish its start within ${MAX_INITIALIZE_MS / 1000} s.`);
    this.capabilities = capabilities;
    this.notify('initialized', {});
    if (this.launch.settings) this.notify('workspace/didChangeConfiguration', { settings: this.launch.settings });
    this.isInitialized = true;
  }
}
