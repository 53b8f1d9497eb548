import { describeError } from '@shared/errors';
import { compareText } from '@/platform/text/strings';
import { chooseWorkspace } from './choose-workspace';
import { INTERNAL_ERROR, INVALID_PARAMS, protocolError, RESOURCE_NOT_FOUND } from './protocol-error';
import type { ProtocolServer } from './protocol-server';
import type { Session } from './session';

const PAGE_SIZE = 25;
// Polling sees every writer and a folder that does not exist yet, which a file watcher does not.
const POLL_MS = 1000;
const CURSOR_PREFIX = 'after ';

export interface Resource {
  uri: string;
  name: string;
  title: string;
  description: string;
  mimeType: string;
  /** Changes when subscribers should read it again. */
  version: string;
  read(): string | Promise<string>;
}

/** Lists a workspace's resources. It is polled, so it must be cheap. */
export type ResourceSource = (root: string) => Resource[];

const cursorAfter = (uri: string): string => Buffer.from(CURSOR_PREFIX + uri).toString('base64url');

function uriBefore(cursor: string): string {
  const text = Buffer.from(cursor, 'base64url').toString();
  if (text.startsWith(CURSOR_PREFIX)) return text.slice(CURSOR_PREFIX.length);
  throw protocolError(INVALID_PARAMS, {
    code: 'MCP_INVALID_CURSOR',
    message: 'That cursor is not one that this server gave out.',
    action: 'List again without a cursor.',
  });
}

function asProtocolError(error: unknown): never {
  throw protocolError(INTERNAL_ERROR, describeError(error));
}

/** One client's view of the resources: paging, reading, and notice of changes once it has shown interest. */
export class SessionResources {
  private readonly subscribed = new Set<string>();
  private versions?: Map<string, string>;

  constructor(
    private readonly source: ResourceSource,
    private readonly session: Session,
    private readonly server: ProtocolServer,
  ) {}

  async list(cursor?: string) {
    const after = cursor === undefined ? '' : uriBefore(cursor);
    // Clients list on connecting, also with no project open, and some drop a server that fails here.
    const all = await this.current().catch(() => []);
    this.watchFrom(all);
    const rest = all.filter(({ uri }) => uri > after).toSorted((a, b) => compareText(a.uri, b.uri));
    const last = rest.length > PAGE_SIZE ? rest[PAGE_SIZE - 1] : undefined;
    return {
      resources: rest.slice(0, PAGE_SIZE).map(({ read: _read, version: _version, ...listed }) => listed),
      nextCursor: last && cursorAfter(last.uri),
    };
  }

  async read(uri: string) {
    const { mimeType, read } = await this.find(uri);
    return { contents: [{ uri, mimeType, text: await Promise.resolve().then(read).catch(asProtocolError) }] };
  }

  async subscribe(uri: string) {
    await this.find(uri);
    this.subscribed.add(uri);
    return {};
  }

  unsubscribe(uri: string) {
    this.subscribed.delete(uri);
    return {};
  }

  private async current(): Promise<Resource[]> {
    return this.source((await chooseWorkspace(this.session, this.session.client.roots)).root);
  }

  private async find(uri: string): Promise<Resource> {
    const all = await this.current().catch(asProtocolError);
    this.watchFrom(all);
    const found = all.find((resource) => resource.uri === uri);
    if (found) return found;
    throw protocolError(RESOURCE_NOT_FOUND, {
      code: 'MCP_RESOURCE_NOT_FOUND',
      message: `There is no resource ${uri}.`,
      action: 'Use a URI from resources/list.',
      availableUris: all.map((resource) => resource.uri),
    });
  }

  private watchFrom(resources: Resource[]): void {
    if (this.versions || resources.length === 0 || this.session.closed.aborted) return;
    this.versions = new Map(resources.map(({ uri, version }) => [uri, version]));
    // A config that is half edited or a client that has gone is tried again at the next tick.
    const timer = setInterval(() => this.announceChanges().catch(() => {}), POLL_MS).unref();
    this.session.closed.addEventListener('abort', () => clearInterval(timer));
  }

  private async announceChanges(): Promise<void> {
    const after = new Map((await this.current()).map(({ uri, version }) => [uri, version]));
    const before = this.versions ?? after;
    this.versions = after;
    const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
      (uri) => before.get(uri) !== after.get(uri),
    );
    if (changed.length > 0) await this.server.notification({ method: 'notifications/resources/list_changed' });
    for (const uri of changed.filter((each) => this.subscribed.has(each)))
      await this.server.notification({ method: 'notifications/resources/updated', params: { uri } });
  }
}
