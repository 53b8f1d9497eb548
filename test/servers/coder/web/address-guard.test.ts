import { afterEach, expect, test, vi } from 'vitest';
import { parseWebUrl } from '@/platform/net/web-settings';
import { checkedRoute, isPublicAddress, targetOf } from '@/servers/coder/web/address-guard';
import { findBrowser } from '@/servers/coder/web/find-browser';

// Every address here is only an argument: nothing is resolved or connected to.

const resolvingTo = (...addresses: string[]) => vi.fn(async () => addresses.map((address) => ({ address, family: 4 })));
afterEach(() => vi.unstubAllEnvs());
const target = (url: string) => targetOf(parseWebUrl(url));

test('only addresses on the internet are public', () => {
  const local = `0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.169.254 168.63.129.16 172.16.0.1
    172.31.255.255 192.0.0.192 192.168.1.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::ffff:127.0.0.1
    ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1 fc00::1 fd00:ec2::254 fe80::1%eth0
    fec0::1 ff02::1 nonsense`.split(/\s+/);
  const internet = ['1.1.1.1', '172.32.0.1', '100.128.0.1', '2606:4700::1111', '::ffff:8.8.8.8', '64:ff9b::808:808'];
  expect([...local, ...internet].filter((address) => isPublicAddress(address, []))).toEqual(internet);
  expect(isPublicAddress('2606:4700:0::1111', ['2606:4700::1111'])).toBe(false);
});

test('a name is refused if any of its addresses is local', async () => {
  const checking = checkedRoute(
    target('https://docs.example'),
    { allowedOrigins: [] },
    resolvingTo('1.1.1.1', '10.0.0.1'),
  );
  await expect(checking).rejects.toMatchObject({ code: 'ssrf_blocked' });
});

test('the connection gets the addresses that were checked, with no second look-up', async () => {
  const resolve = resolvingTo('1.1.1.1');
  const { lookup } = await checkedRoute(target('https://docs.example'), { allowedOrigins: [] }, resolve);
  const addresses = await new Promise((done) => lookup('docs.example', { all: true }, (_error, found) => done(found)));
  expect(addresses).toEqual([{ address: '1.1.1.1', family: 4 }]);
  expect(resolve).toHaveBeenCalledTimes(1);
});

test('an allowed origin opens its own host and port only', async () => {
  const check = (url: string) =>
    checkedRoute(target(url), { allowedOrigins: ['http://localhost:3000'] }, resolvingTo('127.0.0.1')).then(
      () => 'open',
      ({ code }) => code,
    );
  const urls = ['http://LOCALHOST:3000/a', 'http://localhost:3001', 'http://localhost', 'http://other.example:3000'];
  expect(await Promise.all(urls.map(check))).toEqual(['open', 'ssrf_blocked', 'ssrf_blocked', 'ssrf_blocked']);
});

test('a proxy gets the address that was checked, and a name only if the user or Deckhand chose it', async () => {
  vi.stubEnv('HTTPS_PROXY', 'http://proxy.example:3128');
  const unknown = () => Promise.reject(new Error('ENOTFOUND'));
  const route = (resolve: any, permission = {}) =>
    checkedRoute(target('https://docs.example'), { allowedOrigins: [], ...permission }, resolve).then(
      ({ authority = 'direct' }) => authority,
      ({ code }) => code,
    );
  const routes = (permission?: object) =>
    Promise.all([resolvingTo('1.1.1.1'), resolvingTo('10.0.0.1'), unknown].map((each) => route(each, permission)));
  expect(await routes()).toEqual(['1.1.1.1:443', 'ssrf_blocked', 'PROXY_FAILED']);
  expect(await routes({ isBuiltIn: true })).toEqual(['docs.example:443', 'ssrf_blocked', 'docs.example:443']);
  expect(await routes({ allowedOrigins: ['https://docs.example'] })).toEqual([
    'docs.example:443',
    'direct',
    'docs.example:443',
  ]);
});

test.each(['file:///notes.txt', 'ftp://example.com', 'example.com', 'https://user:word@example.com'])(
  '%s is no web URL',
  (url) => {
    expect(() => parseWebUrl(url)).toThrow(expect.objectContaining({ code: 'invalid_url' }));
  },
);

test.each([
  ['win32', 'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe'],
  ['darwin', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
  ['linux', '/snap/bin/chromium'],
] as const)('the browser is found in its usual place on %s', (platform, path) => {
  expect(findBrowser({ PATH: '/usr/bin:/snap/bin' }, platform, (file) => file === path)).toBe(path);
});
