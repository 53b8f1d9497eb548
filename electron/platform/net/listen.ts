import { once } from 'node:events';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { DeckhandError, messageOf, systemCodeOf } from '@shared/errors';

async function bind(server: Server, host: string, port: number): Promise<number> {
  await once(server.listen(port, host), 'listening');
  return (server.address() as AddressInfo).port;
}

/** The port, if it is free now. */
export async function probePort(host: string, port: number): Promise<number | undefined> {
  const probe = createServer();
  const bound = await bind(probe, host, port).catch(() => undefined);
  if (bound !== undefined) await once(probe.close(), 'close');
  return bound;
}

/** A port that is free now, close after `port` where possible. */
export async function freePortAfter(host: string, port: number, avoid: number[] = []): Promise<number> {
  const nearby = Array.from({ length: 50 }, (_, step) => port + step + 1);
  for (const candidate of [...nearby.filter((next) => next <= 65535 && !avoid.includes(next)), 0]) {
    const free = await probePort(host, candidate);
    if (free !== undefined) return free;
  }
  return 0;
}

/** Starts listening and returns the port. A taken port is named, with a free one in `suggestedPort`. */
export async function listen(server: Server, host: string, port: number): Promise<number> {
  try {
    return await bind(server, host, port);
  } catch (error) {
    // Windows has no privileged ports. It answers EACCES for one that is held exclusively or that Hyper-V has reserved.
    const taken = process.platform === 'win32' ? ['EADDRINUSE', 'EACCES'] : ['EADDRINUSE'];
    if (!taken.includes(systemCodeOf(error) ?? '')) {
      throw new DeckhandError(
        'LISTEN_FAILED',
        `Cannot listen on host ${host}, port ${port}: ${messageOf(error)}`,
        'Use a host that is an address of this machine, such as 127.0.0.1, and a port above 1023.',
      );
    }
    const suggestedPort = await freePortAfter(host, port);
    throw new DeckhandError(
      'PORT_IN_USE',
      `Port ${port} on ${host} is already in use.`,
      `Use port ${suggestedPort}, which is free, or stop the program that holds port ${port}.`,
      { suggestedPort },
    );
  }
}
