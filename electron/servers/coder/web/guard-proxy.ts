import { once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { DeckhandError } from '@shared/errors';
import { listen } from '@/platform/net/listen';
import { checkedConnection, type Target } from './address-guard';
import { connectionError } from './download';

const MAX_BYTES = 100 * 1024 * 1024;
const MAX_CONNECTIONS = 256;
const MAX_FAILURES = 100;

const NO_AUTHENTICATION = Buffer.from([5, 0]);
/** Chromium always asks to connect by name, even to an address. */
const CONNECT_BY_NAME = Buffer.from([5, 1, 0, 3]);
const CONNECTED = Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]);

export const targetName = ({ hostname, port }: Target): string => `${hostname}:${port}`;

async function readBytes(socket: Socket, count: number): Promise<Buffer> {
  for (;;) {
    const bytes: Buffer | null = socket.read(count);
    if (bytes) return bytes;
    await once(socket, 'readable');
  }
}

async function readTarget(client: Socket): Promise<Target> {
  await readBytes(client, (await readBytes(client, 2)).readUInt8(1));
  client.write(NO_AUTHENTICATION);
  if (!(await readBytes(client, 4)).equals(CONNECT_BY_NAME)) throw new Error('Not a SOCKS5 connect request.');
  const host = String(await readBytes(client, (await readBytes(client, 1)).readUInt8()));
  const port = (await readBytes(client, 2)).readUInt16BE();
  return { hostname: /^[^[].*:|^:/.test(host) ? `[${host}]` : host, port };
}

/**
 * A SOCKS5 proxy that makes each of a browser's connections through the address guard.
 * It works below HTTP, so frames, workers, redirects and WebSockets are all the same to it.
 */
export class GuardProxy {
  /** Why connections were not made, by `host:port`. */
  readonly failures = new Map<string, DeckhandError>();
  /** Rejects when the page has loaded too much. */
  readonly overrun: Promise<never>;
  private reportOverrun: (error: Error) => void = () => {};
  private bytes = 0;
  private readonly sockets = new Set<Socket>();
  private readonly server = createServer((client) => void this.serve(client).catch(() => client.destroy()));

  constructor(private readonly allowedOrigins: string[]) {
    this.server.maxConnections = MAX_CONNECTIONS;
    this.overrun = new Promise((_, reject) => (this.reportOverrun = reject));
    this.overrun.catch(() => {});
  }

  async start(): Promise<string> {
    return `socks5://127.0.0.1:${await listen(this.server, '127.0.0.1', 0)}`;
  }

  close(): void {
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private track(socket: Socket): Socket {
    this.sockets.add(socket);
    return socket.on('error', () => {}).on('close', () => this.sockets.delete(socket));
  }

  private count(bytes: number): void {
    if ((this.bytes += bytes) <= MAX_BYTES) return;
    this.reportOverrun(
      new DeckhandError('page_too_large', `The page loads over ${MAX_BYTES / 2 ** 20} MiB.`, 'Try a lighter page.'),
    );
    this.close();
  }

  private async serve(client: Socket): Promise<void> {
    const target = await readTarget(this.track(client));
    try {
      const gone = new AbortController();
      client.on('close', () => gone.abort());
      const remote = this.track(await checkedConnection(target, { allowedOrigins: this.allowedOrigins }, gone.signal));
      if (client.destroyed) return void remote.destroy();
      client.on('close', () => remote.destroy());
      client.write(CONNECTED);
      client.pipe(remote).pipe(client);
      remote.on('data', (chunk) => this.count(chunk.length)).on('error', () => client.destroy());
    } catch (error) {
      const name = targetName(target);
      if (!client.destroyed && this.failures.size < MAX_FAILURES) this.failures.set(name, connectionError(error, name));
      client.destroy();
    }
  }
}
