import { extname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FileChangeType, type Position, type PublishDiagnosticsParams } from 'vscode-languageserver-protocol';
import { stampOf } from '@/code-index/walk';
import { isInside, pathOfFileUrl, relativePosix } from '@/platform/files/paths';
import { giveWay } from '@/platform/processes/give-way';
import { DiskChanges } from './disk-changes';
import { Document } from './document';
import type { Launch, Place } from './requests';
import { ServerProcess } from './server-process';

/** Servers keep a syntax tree and types for each open file. */
const MAX_KEPT_OPEN = 200;
const EVENT_TYPES = {
  created: FileChangeType.Created,
  changed: FileChangeType.Changed,
  deleted: FileChangeType.Deleted,
};

/** After a change as large as another branch, a new start is quicker and surer than the news of each file. */
export class OutOfStep extends Error {}

/** A running server, and what it has been told about the files. */
export class LanguageServer {
  readonly process: ServerProcess;
  /** What it has said about each place, until a file changes. */
  readonly answers = new Map<string, Place[]>();
  /** By path, the last diagnostics that it sent unasked. */
  readonly published = new Map<string, PublishDiagnosticsParams>();
  sendsVersions = false;
  /** The most recently used come last. */
  private readonly opened = new Map<string, Document>();
  private readonly unread = new Set<string>();
  private version = 0;

  private constructor(
    readonly root: string,
    folder: string,
    readonly launch: Launch,
    private readonly changes: DiskChanges,
  ) {
    this.process = new ServerProcess(launch, folder);
    this.process.onDiagnostics = (published) => {
      this.sendsVersions ||= Boolean(published.version);
      this.published.set(this.pathOf(published.uri), published);
    };
    this.process.ended.addEventListener('abort', () => this.changes.close());
  }

  /** Looks at the files first, so that none can change unseen between the server's reading and ours. */
  static async start(root: string, folder: string, launch: Launch): Promise<LanguageServer> {
    const changes = new DiskChanges(root);
    await changes.take();
    return new LanguageServer(root, folder, launch, changes);
  }

  reads(path: string): boolean {
    return this.documentId(path) !== undefined;
  }

  isOpen(path: string): boolean {
    return this.opened.has(path);
  }

  pathOf(uri: string): string {
    const location = pathOfFileUrl(uri);
    return !location ? uri : isInside(this.root, location) ? relativePosix(this.root, location) : location;
  }

  placeOf(uri: string, { line, character }: Position): Place {
    return { path: this.pathOf(uri), line: line + 1, column: character + 1 };
  }

  /** The parameters that name a place in a request. */
  at({ path, line, column }: Place) {
    return { textDocument: { uri: this.uriOf(path) }, position: { line: line - 1, character: column - 1 } };
  }

  /** Tells it what has changed on disk. Returns whether that included source files. */
  async catchUp(): Promise<boolean> {
    const changes = await this.changes.take();
    const sources = changes.filter(({ path }) => this.reads(path));
    if (sources.length > MAX_KEPT_OPEN) throw new OutOfStep();
    if (changes.length > 0) {
      this.answers.clear();
      const events = changes.map(({ path, kind }) => ({ uri: this.uriOf(path), type: EVENT_TYPES[kind] }));
      this.process.notify('workspace/didChangeWatchedFiles', { changes: events });
    }
    // A server may act on such an event late, but an open file's text counts at once.
    for (const { path } of sources) this.open(path);
    return sources.length > 0;
  }

  /** Gives it the file as it is on disk. */
  open(path: string): Document | undefined {
    const known = this.opened.get(path);
    const isCurrent = known?.stamp !== undefined && known.stamp === stampOf(this.root, path)?.stamp;
    const document = isCurrent ? known : Document.read(this.root, path);
    if (document) this.show(document);
    else this.close(path);
    return document;
  }

  /** Opening a file is what makes a server load the project that it belongs to. */
  async openAll(paths: string[], signal: AbortSignal): Promise<Document[]> {
    const documents: Document[] = [];
    for (const path of paths) {
      await giveWay();
      const document = this.open(path);
      if (document) documents.push(document);
    }
    const unread = documents.filter(({ path }) => this.unread.has(path));
    // An answer shows that it has dealt with all that came before, and has announced what that set off.
    for (const { path, uri } of this.launch.readsOnDemand ? unread : unread.slice(-1)) {
      await this.process.request('textDocument/documentSymbol', { textDocument: { uri } }, signal).catch(() => {});
      signal.throwIfAborted();
      this.unread.delete(path);
    }
    for (const { path } of unread) this.unread.delete(path);
    await this.process.whenLoaded(signal);
    return documents;
  }

  /** Gives it a text, which need not be the one on disk. Returns the text's version if it was sent. */
  show(document: Document, { evenIfKnown = false } = {}): number | undefined {
    const { path, uri, text } = document;
    const known = this.opened.get(path);
    this.opened.delete(path);
    this.opened.set(path, document);
    if (known?.text === text && !evenIfKnown) return undefined;
    const version = (this.version += 1);
    this.unread.add(path);
    if (!known) {
      const textDocument = { uri, version, text, languageId: this.documentId(path) };
      this.process.notify('textDocument/didOpen', { textDocument });
      return version;
    }
    this.answers.clear();
    // Some servers take only changes to a range.
    const range = { start: known.positionAt(0), end: known.positionAt(known.text.length) };
    const { textDocumentSync: sync } = this.process.capabilities;
    const isIncremental = (typeof sync === 'object' ? sync.change : sync) === 2;
    const contentChanges = [isIncremental ? { range, text } : { text }];
    this.process.notify('textDocument/didChange', { textDocument: { uri, version }, contentChanges });
    if (this.launch.readsOnDemand && document.stamp) {
      // It reads the files that include this one from disk, and again only when told of a save.
      this.process.notify('textDocument/didSave', { textDocument: { uri } });
      for (const other of this.opened.keys()) this.unread.add(other);
    }
    return version;
  }

  /** Ends a piece of work: no text but that on disk stays, and no more open files than are worth keeping. */
  tidy(): void {
    for (const { path } of [...this.opened.values()].filter(({ stamp }) => !stamp)) this.open(path);
    for (const path of [...this.opened.keys()].slice(0, -MAX_KEPT_OPEN)) this.close(path);
  }

  close(path: string): void {
    if (!this.opened.delete(path)) return;
    this.unread.delete(path);
    this.process.notify('textDocument/didClose', { textDocument: { uri: this.uriOf(path) } });
  }

  private documentId(path: string): string | undefined {
    const [{ documentIds }, extension] = [this.launch, extname(path).slice(1).toLowerCase()];
    return Object.hasOwn(documentIds, extension) ? documentIds[extension] : undefined;
  }

  private uriOf(path: string): string {
    return pathToFileURL(resolve(this.root, path)).href;
  }
}
