import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect, type LookupFunction, type Socket } from 'node:net';
import { networkInterfaces } from 'node:os';
import ipaddr from 'ipaddr.js';
import { DeckhandError } from '@shared/errors';
import { portOf, proxyFor } from '@/platform/net/proxy';

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
const NAT64 = ipaddr.parseCIDR('64:ff9b::/96');
/** Azure serves each machine's configuration from an address that looks public. */
const AZURE_HOST = '168.63.129.16';

export interface Target {
  /** As in a URL: lower case, and IPv6 in brackets. */
  hostname: string;
  port: number;
}

export const targetOf = (url: URL): Target => ({ hostname: url.hostname, port: portOf(url) });

const ownAddresses = (): string[] =>
  Object.values(networkInterfaces()).flatMap((list = []) => list.map(({ address }) => address));

/** Whether `text` is an address on the internet that is not one of this machine's. */
export function isPublicAddress(text: string, own = ownAddresses()): boolean {
  if (!ipaddr.isValid(text)) return false;
  const address = ipaddr.process(text);
  if (address.kind() === 'ipv6') {
    // An IPv6-only network reaches every IPv4 site this way.
    if (address.match(NAT64)) return isPublicAddress(address.toByteArray().slice(12).join('.'), own);
    if (!address.match(GLOBAL_IPV6)) return false;
  }
  const refused = [AZURE_HOST, ...own].map((other) => ipaddr.process(other).toString());
  return address.range() === 'unicast' && !refused.includes(address.toString());
}

function allowCommand({ hostname, port }: Target): string {
  return `\`deckhand web allow ${port === 443 ? 'https' : 'http'}://${hostname}:${port}\``;
}

function blocked(target: Target): DeckhandError {
  return new DeckhandError(
    'ssrf_blocked',
    `${target.hostname}:${target.port} is a private, loopback or link-local address, so it was not contacted.`,
    `If it is the user's own server, ask them to run ${allowCommand(target)}.`,
  );
}

function unchecked(target: Target, problem: string): DeckhandError {
  return new DeckhandError(
    'PROXY_FAILED',
    `${problem} The proxy is given only an address that was checked here, never the name ${target.hostname}.`,
    `Check the URL and the proxy. If the proxy needs the name, ask the user to run ${allowCommand(target)}.`,
  );
}

export interface Permission {
  allowedOrigins: string[];
  /** The host is Deckhand's own choice, and not an agent's or a page's. */
  isBuiltIn?: boolean | undefined;
}

type Route =
  | { host: string; port: number; autoSelectFamily: true; lookup: LookupFunction }
  | { proxy: URL; authority: string; byName: boolean };

/**
 * Resolves the target once and checks every address. The route holds those very addresses, so that a name cannot
 * answer differently between the check and the connection. A proxy would resolve a name again, perhaps to its own
 * machine or network, so it gets one only if the user or Deckhand chose that name.
 */
export async function checkedRoute(
  target: Target,
  { allowedOrigins, isBuiltIn = false }: Permission,
  resolve = (host: string): Promise<LookupAddress[]> => lookup(host, { all: true }),
): Promise<Route> {
  const { hostname, port } = target;
  const host = hostname.replace(/^\[|\]$/g, '');
  const isAllowed = allowedOrigins.some((origin) => {
    const allowed = URL.canParse(origin) ? targetOf(new URL(origin)) : undefined;
    return allowed?.hostname === hostname && allowed.port === port;
  });
  const byName = isAllowed || isBuiltIn;
  // A browser's connections do not tell their scheme.
  const findProxy = () => proxyFor({ ...target, protocol: port === 80 ? 'http:' : 'https:' });
  // Browsers keep these names on loopback, whatever DNS says.
  const addresses = await resolve(/(^|\.)localhost\.?$/.test(host) ? 'localhost' : host).catch((error: unknown) => {
    if (!findProxy()) throw error;
    if (!byName) throw unchecked(target, `This machine finds no address for ${hostname}.`);
    return [];
  });
  const isPublic = addresses.every(({ address }) => isPublicAddress(address));
  if (!isAllowed && !isPublic) throw blocked(target);
  const proxy = isPublic && findProxy();
  if (!proxy) {
    return {
      host,
      port,
      autoSelectFamily: true,
      lookup: (_host, _options, done) => process.nextTick(done, null, addresses),
    };
  }
  const pinned = addresses.find(({ family }) => family === 4)?.address ?? `[${addresses[0]?.address}]`;
  return { proxy, authority: `${byName ? hostname : pinned}:${port}`, byName };
}

/** The only way out for the web tools. */
export async function checkedConnection(target: Target, permission: Permission, signal: AbortSignal): Promise<Socket> {
  const route = await checkedRoute(target, permission);
  signal.throwIfAborted();
  if ('proxy' in route) {
    const { openTunnel } = await import('@/platform/net/proxy-tunnel');
    return openTunnel(route.proxy, route.authority, signal).catch((error: DeckhandError) => {
      throw route.byName ? error : unchecked(target, error.message);
    });
  }
  const socket = connect(route);
  await once(socket, 'connect', { signal }).catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
  return socket;
}
