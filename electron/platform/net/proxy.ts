import ipaddr from 'ipaddr.js';
import { DeckhandError } from '@shared/errors';
import { isLoopbackHost } from '@shared/http-options';

interface Destination {
  protocol: string;
  /** As in a URL: lower case, and IPv6 in brackets. */
  hostname: string;
  port: string | number;
}

const variable = (name: string): string => (process.env[name.toLowerCase()] || process.env[name] || '').trim();

/** Servers print the last two as their address when they listen on all of them. */
const isThisMachine = (hostname: string): boolean =>
  isLoopbackHost(hostname) || hostname.endsWith('.localhost') || hostname === '0.0.0.0' || hostname === '[::]';

/** As curl reads it: an entry is a range of addresses, or stands for a name and all below it. */
function isExempt(hostname: string, port: number): boolean {
  const host = hostname.replace(/^\[|\]$/g, '');
  const address = ipaddr.isValid(host) ? ipaddr.parse(host) : undefined;
  function matches(entry: string): boolean {
    const range = ipaddr.isValidCIDR(entry) && ipaddr.parseCIDR(entry);
    if (range) return address?.kind() === range[0].kind() && address.match(range);
    const name = entry.replace(/^\*?\./, '');
    return name === '*' || [host, hostname, `${hostname}:${port}`].some((own) => `.${own}`.endsWith(`.${name}`));
  }
  return variable('NO_PROXY')
    .toLowerCase()
    .split(/[\s,]+/)
    .some(matches);
}

export const portOf = ({ port, protocol }: Destination): number => Number(port || (protocol === 'https:' ? 443 : 80));

/** The proxy that the environment names for `destination`. This machine is never reached through one. */
export function proxyFor(destination: Destination): URL | undefined {
  const name = destination.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const [given, hostname] = [variable(name), destination.hostname.replace(/\.$/, '')];
  if (!given || isThisMachine(hostname) || isExempt(hostname, portOf(destination))) return undefined;
  const proxy = URL.parse(given.includes('://') ? given : `http://${given}`);
  if (proxy?.protocol === 'http:' || proxy?.protocol === 'https:') return proxy;
  // The value may hold a password, so it is not repeated.
  throw new DeckhandError(
    'PROXY_FAILED',
    `${name} is not the URL of an HTTP or HTTPS proxy.`,
    `Set it to one such as http://proxy.example:3128, or add ${hostname} to NO_PROXY.`,
  );
}

export const namesProxy = (): boolean => Boolean(variable('HTTPS_PROXY') || variable('HTTP_PROXY'));
