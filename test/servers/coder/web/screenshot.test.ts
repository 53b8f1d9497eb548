import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, type TestContext } from 'vitest';
import { scratchFolder, writeFiles } from '../../../support/sandbox';
import { needProgram } from '../../../support/system-parts';
import { coderAllowing, endless, redirect, site, withPicture } from './site';

async function browsing(context: TestContext, routes: Parameters<typeof site>[0], TMPDIR = scratchFolder()) {
  const env = { CHROME_PATH: needProgram(context, 'chromium', 'google-chrome'), TMPDIR };
  const server = await site(routes);
  const agent = await coderAllowing(server.url, { env });
  const input = (path: string, rest = {}) => ({ url: server.url + path, timeout_seconds: 60, ...rest });
  return {
    ...agent,
    server,
    leftovers: () => readdirSync(env.TMPDIR),
    shoot: (path: string, rest = {}) => withPicture(agent, 'capture_url_screenshot', input(path, rest)),
    failure: async (path: string, rest = {}) =>
      (await agent.invoke('capture_url_screenshot', input(path, rest))).error?.code,
  };
}

test('a page is shown as its scripts drew it, and is saved only on request', async (context) => {
  const { root, shoot, invoke, failure, leftovers } = await browsing(context, {
    '/colour': 'rgb(0,0,255)',
    '/': `<body style="margin:0;height:3136px"><script>alert('Hello'); console.error('No tax', 7);
      fetch('/colour').then((answer) => answer.text()).then((colour) => (document.body.style.background = colour))</script>`,
  });
  const view = await shoot('/', { debug: true });
  expect(view.answer).toMatchObject({
    http_status: 200,
    page_height: 3136,
    timed_out: false,
    console: ['error: No tax 7'],
  });
  expect([view.size, view.at(600, 700)]).toEqual([
    [1280, 800],
    [0, 0, 255],
  ]);
  expect(readdirSync(root)).toEqual(['.git']);

  const whole = await shoot('/', { full_page: true, width: 400, save_path: 'shots/home.png' });
  expect(whole.size).toEqual([200, 1568]);
  expect(readFileSync(join(root, 'shots/home.png')).readUInt32BE(20)).toBe(3136);
  await invoke('undo_edit', { change_id: whole.answer.change_id });
  expect(existsSync(join(root, 'shots'))).toBe(false);
  expect(await failure('/', { save_path: '../home.png' })).toBe('path_escape');
  expect(leftovers()).toEqual([]);
}, 120_000);

test('nothing in a page reaches a local server that is not allowed', async (context) => {
  const other = await site({ '/': 'Private' });
  const udp = createSocket('udp4').bind(0, '127.0.0.1');
  await once(udp, 'listening');
  onTestFinished(() => void udp.close());
  let packets = 0;
  udp.on('message', () => (packets += 1));
  const { server, shoot, failure } = await browsing(context, {
    '/away': redirect(other.url),
    '/moves': `<script>location = '${other.url}'</script>`,
    '/': `<link rel=preconnect href="${other.url}"><img src="${other.url}/a"><img src="/away">
      <iframe src="http://localhost:${other.port}"></iframe><script>
      fetch('${other.url}/b', { method: 'POST' });
      new WebSocket('ws://127.0.0.1:${other.port}');
      new WebSocket('ws://' + location.host);
      new Worker(URL.createObjectURL(new Blob(["fetch('${other.url}/c')"])));
      const peer = new RTCPeerConnection({ iceServers: [
        { urls: 'stun:127.0.0.1:${udp.address().port}' },
        { urls: 'turn:127.0.0.1:${other.port}?transport=tcp', username: 'a', credential: 'b' }] });
      peer.createDataChannel('d');
      peer.setLocalDescription().then(() => fetch('/offered'));</script>`,
  });
  const { warnings } = (await shoot('/')).answer;
  const refused = warnings
    .filter((warning: string) => !warning.includes('sandbox'))
    .map((warning: string) => warning.split(' ')[0]);
  expect(refused.toSorted()).toEqual([`127.0.0.1:${other.port}`, `localhost:${other.port}`]);
  expect(server.seen).toMatchObject({ upgrades: 1, requests: expect.arrayContaining(['/offered']) });
  expect([await failure('/away'), await failure('/moves')]).toEqual(['ssrf_blocked', 'ssrf_blocked']);
  expect([other.seen.connections, packets]).toEqual([0, 0]);
}, 120_000);

test('a page that never ends gives a coded error and leaves nothing behind', async (context) => {
  const { server, failure, leftovers } = await browsing(context, {
    '/busy': '<script>for (;;);</script>',
    '/stream': endless,
    '/greedy':
      "<script>fetch('/stream').then((answer) => answer.body.pipeTo(new WritableStream()))</script><img src=/never>",
    '/never': () => {},
  });
  expect(await failure('/busy', { timeout_seconds: 3 })).toBe('timeout');
  expect(await failure('/greedy')).toBe('page_too_large');
  server.close();
  expect(await failure('/')).toBe('network_error');
  expect(leftovers()).toEqual([]);
}, 120_000);

test('with no browser, the tool and get_capabilities say how to add one', async () => {
  const server = await site();
  const { call, invoke } = await coderAllowing(server.url, { env: { CHROME_PATH: join(scratchFolder(), 'none') } });
  expect((await invoke('capture_url_screenshot', { url: server.url })).error.code).toBe('browser_not_found');
  expect((await call('get_capabilities')).tools.capture_url_screenshot).toMatchObject({
    available: false,
    note: expect.stringContaining('Install Chrome'),
  });
});

test('the browser starts when the temporary folder has a long path', async (context) => {
  const { shoot } = await browsing(context, { '/': 'Hello' }, writeFiles(join(scratchFolder(), 'long'.repeat(20)), {}));
  expect((await shoot('/')).size).toEqual([1280, 800]);
}, 120_000);
