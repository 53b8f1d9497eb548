import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test, type TestContext, vi } from 'vitest';
import { readModel } from '@/models/embeddings/model-files';
import { modelOf } from '@/models/language/open-model';
import { proxyFor } from '@/platform/net/proxy';
import { coderAllowing, redirect, reply, site, withPicture } from '../servers/coder/web/site';
import { modelServer } from '../support/model-server';
import { sandbox, scratchFolder, writeFiles } from '../support/sandbox';
import { needProgram } from '../support/system-parts';

afterEach(() => vi.unstubAllEnvs());

const LOGIN = 'ann:p%40ss';
const messages = [{ role: 'user' as const, content: 'Hello' }];

/** A loopback proxy that wants a login, and connects each `host:port` in `ports` to that loopback port. */
async function proxy(ports: Record<string, number | string>) {
  const asked: string[] = [];
  const sockets: Socket[] = [];
  const server = createServer().on('connect', ({ url, headers }, client: Socket) => {
    asked.push(url!);
    sockets.push(client.on('error', () => {}));
    const isKnown = headers['proxy-authorization'] === `Basic ${btoa('ann:p@ss')}`;
    if (!isKnown || !ports[url!]) return client.end(`HTTP/1.1 ${isKnown ? 403 : 407} No\r\n\r\n`);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const remote = connect(Number(ports[url!]), '127.0.0.1').on('error', () => client.destroy());
    client.pipe(remote).pipe(client);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const url = `http://${LOGIN}@127.0.0.1:${(server.address() as any).port}`;
  return { url, asked, env: { HTTP_PROXY: url, HTTPS_PROXY: url } };
}

/** A server for `docs.invalid`, and the variable that makes a program trust it. */
async function secureSite(context: TestContext, listener: any) {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const request = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=docs.invalid'.split(' ');
  execFileSync(needProgram(context, 'openssl'), [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const server = createSecureServer({ key: readFileSync(key), cert: readFileSync(cert) }, listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { port: (server.address() as any).port, env: { NODE_EXTRA_CA_CERTS: cert } };
}

/** A program started with this finds no `.invalid` name, and asks no name server about one. */
function withoutDns() {
  const script = `const dns = require('node:dns/promises'), { lookup } = dns;
    dns.lookup = (host, options) => host.endsWith('.invalid') ? Promise.reject(new Error('ENOTFOUND')) : lookup(host, options);`;
  return {
    NODE_OPTIONS: `--require ${JSON.stringify(join(writeFiles(scratchFolder(), { 'a.cjs': script }), 'a.cjs'))}`,
  };
}

test('the variables are read as curl reads them, and this machine is always exempt', () => {
  vi.stubEnv('https_proxy', 'secure.example:1');
  vi.stubEnv('HTTP_PROXY', 'http://plain.example:2');
  vi.stubEnv('NO_PROXY', 'Corp.example, .a.example,*.b.example,c.example:8443,10.0.0.0/8,fd00::1,');
  const exempt = `localhost:11434 app.localhost 127.0.0.2 [::1] 0.0.0.0 corp.example llm.corp.example. x.a.example
    x.b.example c.example:8443 10.1.2.3 [fd00::1]`.split(/\s+/);
  const others = ['notcorp.example', 'c.example', '11.1.2.3', '[fd00::2]'];
  expect([...exempt, ...others].filter((host) => proxyFor(new URL(`https://${host}`)))).toEqual(others);
  expect(['https', 'http'].map((scheme) => proxyFor(new URL(`${scheme}://d.example`))!.origin)).toEqual([
    'http://secure.example:1',
    'http://plain.example:2',
  ]);
  vi.stubEnv('HTTP_PROXY', `socks5://${LOGIN}@plain.example`);
  expect(() => proxyFor(new URL('http://d.example'))).toThrow(/^HTTP_PROXY is not the URL of an HTTP or HTTPS proxy.$/);
  vi.stubEnv('NO_PROXY', '*');
  expect(proxyFor(new URL('http://d.example'))).toBeUndefined();
});

test('a provider is asked through the proxy, unless it is on this machine', async () => {
  const server = await modelServer([{ text: 'Good day' }]);
  const { url, asked } = await proxy({ 'model.invalid:80': new URL(server.url).port });
  const ask = async (baseUrl: string) => (await modelOf({ provider: 'ollama', model: 'm', baseUrl })).ask({ messages });
  vi.stubEnv('HTTP_PROXY', url);
  expect([(await ask(server.url)).text, asked]).toEqual(['Good day', []]);
  expect([(await ask('http://model.invalid')).text, asked]).toEqual(['Good day', ['model.invalid:80']]);
  expect(JSON.stringify(server.requests)).not.toContain('proxy-authorization');

  vi.stubEnv('HTTP_PROXY', url.replace('ann', 'bob'));
  const error = await ask('http://other.invalid').catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'PROXY_FAILED', message: expect.stringMatching(/^The proxy 127\S+ .* 407\.$/) });
});

test('the built program checks the certificate of a provider behind the proxy', async (context) => {
  const chunk = { choices: [{ delta: { content: 'OK' }, finish_reason: 'stop' }] };
  const server = await secureSite(context, reply(`data: ${JSON.stringify(chunk)}\n\n`));
  const { env } = await proxy({ 'docs.invalid:443': server.port, 'other.invalid:443': server.port });
  const ask = (host: string) =>
    sandbox().run(`deckhand model test --provider custom --model m --base-url https://${host}`.split(' '), {
      env: { ...env, ...server.env },
    });
  expect(await ask('docs.invalid')).toMatchObject({ code: 0, stdout: expect.stringContaining('OK') });
  expect(await ask('other.invalid')).toMatchObject({ code: 1, stderr: expect.stringContaining('certificate') });
});

test("the model's download follows a redirect through the proxy", async () => {
  const files = await site();
  const hub = await site({ '/a/b/resolve/main/model.safetensors': redirect('http://files.invalid/blob') });
  const { url, asked } = await proxy({ 'files.invalid:80': files.port });
  vi.stubEnv('HTTP_PROXY', url);
  vi.stubEnv('HF_ENDPOINT', hub.url);
  await expect(readModel('a/b', {})).rejects.toThrow('answered 404');
  expect([asked, files.seen.requests]).toEqual([['files.invalid:80'], ['/blob']]);
});

test('the web tools give the proxy no name that the user did not allow, and no local address', async (context) => {
  const local = await site({ '/': 'Local' });
  const routes = { '/named': redirect('https://inner.invalid/'), '/local': redirect(local.url) };
  const page = ({ headers, socket }: any, response: any) =>
    reply(`${headers.host} ${socket.servername}`, { 'Content-Type': 'text/html' })(undefined!, response);
  const server = await secureSite(context, (request: any, response: any) =>
    (routes[request.url] ?? page)(request, response),
  );
  const { env, asked } = await proxy({ 'docs.invalid:443': server.port, 'other.invalid:443': server.port });
  const { box, invoke } = await coderAllowing('https://docs.invalid', {
    env: { ...env, ...server.env, ...withoutDns() },
  });
  const read = (url: string) => invoke('web_fetch_docs', { url });

  expect((await read('https://docs.invalid')).content).toBe('docs.invalid docs.invalid');
  expect((await read('https://docs.invalid/named')).error).toMatchObject({
    code: 'PROXY_FAILED',
    action: expect.stringContaining('deckhand web allow https://inner.invalid:443'),
  });
  expect((await read('https://docs.invalid/local')).error.code).toBe('ssrf_blocked');
  await box.run(['deckhand', 'web', 'allow', local.url]);
  expect((await read(local.url)).content).toBe('Local');
  expect(asked).toEqual(Array(3).fill('docs.invalid:443'));

  await box.run(['deckhand', 'web', 'allow', 'https://other.invalid']);
  expect((await read('https://other.invalid')).error.message).toContain('certificate');
});

test("a screenshot's connections go through the proxy under the same rule", async (context) => {
  const CHROME_PATH = needProgram(context, 'chromium', 'google-chrome');
  const server = await site({ '/': '<body style="background:blue"><img src="http://inner.invalid/a.png">' });
  const { env, asked } = await proxy({ 'docs.invalid:80': server.port });
  const agent = await coderAllowing('http://docs.invalid', { env: { ...env, ...withoutDns(), CHROME_PATH } });
  const input = { url: 'http://docs.invalid', timeout_seconds: 60 };
  const { answer, at } = await withPicture(agent, 'capture_url_screenshot', input);
  expect([at(600, 700), asked.filter((name) => !name.startsWith('docs.'))]).toEqual([[0, 0, 255], []]);
  expect(answer.warnings.join()).toContain('no address for inner.invalid');
});
