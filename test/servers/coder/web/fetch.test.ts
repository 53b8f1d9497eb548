import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { program, scratchFolder } from '../../../support/sandbox';
import { needProgram } from '../../../support/system-parts';
import { coder } from '../commands/coder';
import { coderAllowing, endless, redirect, reply, site } from './site';

const HTML = { 'Content-Type': 'text/html' };

async function fetching(routes: Parameters<typeof site>[0]) {
  const server = await site(routes);
  const agent = await coderAllowing(server.url);
  const fetchPage = (path: string, rest = {}) => agent.invoke('web_fetch_docs', { url: server.url + path, ...rest });
  return { server, fetchPage, ...agent };
}

test('a page becomes Markdown of its readable part', async () => {
  const { server, fetchPage } = await fetching({
    '/old': redirect('/docs/cart'),
    '/docs/cart': `<title>Cart &amp; tax</title><header>Sign in</header><nav><a href="/">Home</a></nav>
      <main><h1>Cart<a href="#cart">¶</a></h1><script>track()</script>
      <p>Call <code>add_item</code> as in <a href="../guide?a=1">the guide</a>, with max_items &lt; 5.
      <div class="highlight-python"><div><pre><span>def</span> f():\n<span>    </span>return "\`\`\`"\n</pre></div></div>
      <pre data-language="js"><code><div>a()</div><div>  b()</div></code><button>Copy</button></pre>
      <table><tr><th>Name<th><th>Type<tr><td rowspan=2>size<td><td><p>int | None<tr><td colspan=2>10<sup>3</sup></table>
      <ol start="3"><li>One<ul><li>Inner</ul><li>Two</ol><aside class=sidebar>Mind the tax.</aside></main><footer>Legal</footer>`,
  });
  const page = await fetchPage('/old');
  expect(page).toMatchObject({
    title: 'Cart & tax',
    final_url: `${server.url}/docs/cart`,
    http_status: 200,
    next_offset: null,
  });
  expect(page.content.split('\n\n')).toEqual([
    '# Cart',
    `Call \`add_item\` as in [the guide](${server.url}/guide?a=1), with max_items < 5.`,
    '````python\ndef f():\n    return "```"\n````',
    '```js\na()\n  b()\n```',
    '| Name |  | Type |\n| --- | --- | --- |\n| size |  | int \\| None |\n| size | 10^3 |  |',
    '3. One\n   - Inner\n4. Two',
    'Mind the tax.',
  ]);
  expect((await fetchPage('/old', { html2text: true })).content).toMatch(/Sign in[^]*Home[^]*Legal/);
});

test('encodings and compression give the same text', async () => {
  const page = '<p>Café “crème”</p>';
  const legacy = (start: string) => Buffer.from(`${start}<p>Caf\xe9 \x93cr\xe8me\x94</p>`, 'latin1');
  const routes = {
    '/plain': page,
    '/gzip': reply(gzipSync(page), { ...HTML, 'Content-Encoding': 'gzip' }),
    '/br': reply(brotliCompressSync(page), { ...HTML, 'Content-Encoding': 'br' }),
    '/header': reply(legacy(''), { 'Content-Type': 'TEXT/HTML; charset="ISO-8859-1"' }),
    '/meta': reply(legacy('<meta charset=windows-1252>'), HTML),
    '/utf16': reply(Buffer.from(`\uFEFF${page}`, 'utf16le'), HTML),
    '/untyped': reply(`<!DOCTYPE html>${page}`),
    '/markdown': reply('\uFEFFCafé “crème”', { 'Content-Type': 'text/markdown' }),
  };
  const { fetchPage } = await fetching(routes);
  for (const path of Object.keys(routes))
    expect([path, (await fetchPage(path)).content]).toEqual([path, 'Café “crème”']);
});

test('the pages of a long text join up, from one download', async () => {
  const lines = Array.from({ length: 3000 }, (_, index) => `Paragraph ${index} 🙂`);
  const { server, fetchPage } = await fetching({ '/': lines.map((line) => `<p>${line}</p>`).join('\n') });
  let text = '';
  for (let offset = 0; offset !== null;) {
    const page = await fetchPage('/', { offset });
    expect(page.content.length).toBeLessThanOrEqual(20_000);
    text += page.content;
    offset = page.next_offset;
  }
  expect(text).toBe(lines.join('\n\n'));
  expect(server.seen.requests).toHaveLength(1);
  expect((await fetchPage('/', { offset: text.length + 1 })).error.code).toBe('invalid_range');
  server.routes['/'] = 'Edited';
  expect((await fetchPage('/')).content).toBe('Edited');
});

test('huge, endless, stalled and broken pages give coded errors, and the server carries on', async () => {
  const { server, fetchPage } = await fetching({
    '/endless': endless,
    '/packed': reply(Buffer.concat(Array(1000).fill(gzipSync(Buffer.alloc(8 << 20)))), {
      ...HTML,
      'Content-Encoding': 'gzip',
    }),
    '/stalled': (_request, response) => void response.writeHead(200, HTML).write('<p>'),
    '/cut': (_request, response) => void response.writeHead(200, HTML).write('<p>', () => response.destroy()),
    '/garbled': reply('not gzip', { ...HTML, 'Content-Encoding': 'gzip' }),
    '/loop': redirect('/loop'),
    '/file': redirect('file:///notes.txt'),
    '/pdf': reply('%PDF', { 'Content-Type': 'application/pdf' }),
    '/binary': reply(Buffer.alloc(9), { 'Content-Type': 'application/octet-stream' }),
    '/deep': `${'<span>'.repeat(200_000)}x`,
    '/fine': 'Fine',
  });
  const codes = {
    '/endless': 'page_too_large',
    '/packed': 'page_too_large',
    '/cut': 'network_error',
    '/garbled': 'network_error',
    '/loop': 'too_many_redirects',
    '/file': 'invalid_url',
    '/pdf': 'unsupported_content',
    '/binary': 'unsupported_content',
    '/deep': 'page_too_complex',
    '/missing': 'http_error',
  };
  for (const [path, code] of Object.entries(codes))
    expect([path, (await fetchPage(path)).error?.code]).toEqual([path, code]);
  expect((await fetchPage('/stalled', { timeout_seconds: 1 })).error.code).toBe('timeout');
  expect((await fetchPage('/fine')).content).toBe('Fine');
  server.close();
  expect((await fetchPage('/fine')).error.code).toBe('network_error');
});

test('a local server gets no connection until the user allows it, however it is named or reached', async () => {
  const other = await site({ '/': 'Private' });
  const { box, invoke, fetchPage } = await fetching({ '/away': redirect(other.url) });
  const open = (url: string) => invoke('web_fetch_docs', { url });
  for (const host of ['127.0.0.1', 'localhost', 'app.localhost', '2130706433', '0x7f.1', '[::ffff:127.0.0.1]']) {
    expect([host, (await open(`http://${host}:${other.port}`)).error.code]).toEqual([host, 'ssrf_blocked']);
  }
  expect((await fetchPage('/away')).error).toMatchObject({
    code: 'ssrf_blocked',
    action: expect.stringContaining(`deckhand web allow ${other.url}`),
  });
  expect(other.seen.connections).toBe(0);

  await box.run(['deckhand', 'web', 'allow', `localhost:${other.port}`]);
  expect((await open(`http://localhost:${other.port}`)).content).toBe('Private');
  await box.run(['deckhand', 'web', 'disallow', `http://localhost:${other.port}/`]);
  expect((await open(`http://localhost:${other.port}`)).error.code).toBe('ssrf_blocked');
});

test('neither a repository nor an agent can allow an origin', async () => {
  const server = await site({ '/': 'Private' });
  const { box, exec, invoke } = await coder({
    '.handover.yml': `web:\n  allowedOrigins: [${server.url}]\n`,
    'allow.cjs': `process.argv.push('web', 'allow', '${server.url}'); require(${JSON.stringify(program('deckhand'))});`,
  });
  expect((await exec('node allow.cjs')).stderr).toContain('USER_ONLY');
  expect((await invoke('web_fetch_docs', { url: server.url })).error.code).toBe('ssrf_blocked');
  for (const vague of ['*', '*.localhost', '3000'])
    expect((await box.run(['deckhand', 'web', 'allow', vague])).code).toBe(1);
  expect(JSON.parse((await box.run(['deckhand', 'web', 'status', '--json'])).stdout).allowedOrigins).toEqual([]);
});

test('each web tool needs approval at the ask level', async () => {
  const server = await site({ '/': 'Hello' });
  const { box, invoke } = await coderAllowing(server.url, { access: 'ask' });
  await box.run(['deckhand', 'web', 'search-engine', 'searxng', server.url]);
  const answers = [
    await invoke('web_fetch_docs', { url: server.url }),
    await invoke('capture_url_screenshot', { url: server.url }),
    await invoke('web_search', { query: 'tax' }),
  ];
  expect(answers.map(({ error }) => error.code)).toEqual(Array(3).fill('approval_required'));
  expect(server.seen.connections).toBe(0);
});

test('HTTPS checks the certificate against the name in the URL', async (context) => {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchFolder(), name));
  const request = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=localhost'.split(' ');
  execFileSync(needProgram(context, 'openssl'), [...request, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, reply('Secure', HTML));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const [named, numeric] = ['localhost', '127.0.0.1'].map(
    (host) => `https://${host}:${(server.address() as any).port}`,
  );
  const { box, invoke } = await coderAllowing(named, { env: { NODE_EXTRA_CA_CERTS: cert } });
  await box.run(['deckhand', 'web', 'allow', numeric]);
  expect((await invoke('web_fetch_docs', { url: named })).content).toBe('Secure');
  expect((await invoke('web_fetch_docs', { url: numeric })).error.message).toContain('certificate');
});
