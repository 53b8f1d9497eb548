import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { configureRuntime } from '@/platform/processes/runtime';
import { searchWeb } from '@/servers/coder/web/search-engines';
import { program, sandbox } from '../../../support/sandbox';
import { startKeyring } from '../../../support/system-parts';
import { coder } from '../commands/coder';
import { redirect, reply, site } from './site';

configureRuntime({ programs: dirname(program('html-worker')) });

const json = (value: object) => reply(JSON.stringify(value), { 'Content-Type': 'application/json' });

const duckHit = (classes: string, href: string, title: string) => `<div class="result results_links ${classes}">
  <h2 class="result__title"><a class="result__a" href="${href}">${title}</a></h2>
  <a class="result__snippet" href="${href}">Use <b>Map&lt;K&gt;</b>\n here</a></div>`;

const DUCK_PAGE = `<div id="links">
  ${duckHit('result--ad web-result', 'https://ads.example/', 'Buy')}
  ${duckHit('web-result', '//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fx%3D1&amp;rut=9', 'A &amp; B')}
  ${duckHit('web-result', 'https://b.example/', 'Direct')}
  ${duckHit('web-result', 'https://b.example/', 'Again')}</div>`;

const BING_PAGE = `<ol id="b_results"><li class="b_algo">
  <h2><a href="https://www.bing.com/ck/a?!&amp;u=a1${Buffer.from('https://c.example/').toString('base64url')}">C</a></h2>
  <div class="b_caption"><p><span class="algoSlug_icon">WEB</span>About C</p></div></li></ol>`;

/** The engines as loopback servers that speak their formats. */
async function engines(routes: Parameters<typeof site>[0], allowed: string[] = []) {
  const server = await site(routes);
  const endpoints = { duckduckgo: `${server.url}/duck`, bing: `${server.url}/bing`, brave: `${server.url}/brave` };
  const settings = { allowedOrigins: [server.url, ...allowed], useBrave: false };
  const keychain: any = { get: async () => 'brave-key' };
  const search = (order: any, query = 'maps') =>
    searchWeb(order, { query, limit: 5, settings, endpoints, keychain, signal: new AbortController().signal });
  return { server, search };
}

test('DuckDuckGo results come without adverts, repeats or click counters', async () => {
  let form = new URLSearchParams();
  const { server, search } = await engines({
    '/duck': async (request, response) => {
      form = new URLSearchParams(await text(request));
      response.end(DUCK_PAGE);
    },
  });
  expect(await search(['duckduckgo', 'bing'], 'c++ & !important é')).toEqual({
    source: 'duckduckgo',
    results: [
      { title: 'A & B', snippet: 'Use Map<K> here', link: 'https://a.example/?x=1' },
      { title: 'Direct', snippet: 'Use Map<K> here', link: 'https://b.example/' },
    ],
  });
  expect(form.get('q')).toBe('c++ & "!important" é');
  expect(server.seen.requests).toEqual(['/duck']);
});

test('a robot check falls back to Bing, and is never taken for an empty result', async () => {
  const robotCheck = '<form id="challenge-form"></form>';
  const { server, search } = await engines({ '/duck': reply(robotCheck, {}, 202), '/bing': BING_PAGE });
  expect(await search(['duckduckgo', 'bing'])).toMatchObject({
    source: 'bing',
    results: [{ title: 'C', snippet: 'About C', link: 'https://c.example/' }],
    warning: expect.stringContaining('limiting'),
  });
  Object.assign(server.routes, { '/duck': robotCheck, '/bing': '<p>A new layout</p>' });
  await expect(search(['duckduckgo', 'bing'])).rejects.toMatchObject({ code: 'search_failed' });
  server.routes['/duck'] = '<div class="no-results">No results.</div>';
  expect(await search(['duckduckgo', 'bing'])).toEqual({ source: 'duckduckgo', results: [] });
});

test("Brave's key goes to Brave, and not on to where it redirects", async () => {
  const keys: unknown[] = [];
  const noting = (next: any) => (request: any, response: any) => {
    keys.push(request.headers['x-subscription-token']);
    next(request, response);
  };
  const results = [{ title: 'D &amp; E', url: 'https://d.example/', description: 'It&#x27;s <strong>D</strong>' }];
  const other = await site({ '/': noting(json({ type: 'search', web: { results } })) });
  const { server, search } = await engines({ '/brave': noting(redirect(other.url)) }, [other.url]);
  expect((await search(['brave'])).results).toEqual([
    { title: 'D & E', snippet: "It's D", link: 'https://d.example/' },
  ]);
  expect(keys).toEqual(['brave-key', undefined]);
  server.routes['/brave'] = reply('{}', {}, 422);
  await expect(search(['brave'])).rejects.toMatchObject({ action: expect.stringContaining('search-engine brave') });
});

test('Brave is sent no more words than it takes', async () => {
  const { server, search } = await engines({ '/brave': json({ type: 'search' }) });
  await search(['brave'], 'a '.repeat(60));
  expect(server.seen.requests[0].match(/[=+]a/g)).toHaveLength(50);
});

test("the user's SearXNG answers searches, and stays closed to the other tools", async () => {
  const server = await site({
    '/sx/search': json({ results: [{ title: 'E', url: 'https://e.example/', content: 'About E' }] }),
  });
  const { box, invoke } = await coder();
  expect((await box.run(['deckhand', 'web', 'search-engine', 'searxng', `${server.url}/sx/`])).code).toBe(0);
  const search = () => invoke('web_search', { query: 'a&b' });
  expect(await search()).toMatchObject({ source: 'searxng', result_count: 1, results: [{ snippet: 'About E' }] });
  expect((await invoke('web_fetch_docs', { url: server.url })).error.code).toBe('ssrf_blocked');
  expect(server.seen.requests).toEqual(['/sx/search?q=a%26b&format=json']);

  server.routes['/sx/search'] = reply('', {}, 403);
  expect((await search()).error.action).toContain('search.formats');
  server.routes['/sx/search'] = '<p>Sign in</p>';
  expect((await search()).error.code).toBe('search_failed');
});

test("Brave's key is kept in the keychain until it is removed", async (context) => {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  const web = (words: string[], input = '') => box.run(['deckhand', 'web', ...words], { input });
  expect((await web(['search-engine', 'brave'])).code).not.toBe(0);
  await web(['search-engine', 'brave'], 'BSA-test-key\n');
  await web(['search-engine', 'duckduckgo']);
  expect((await web(['search-engine', 'brave'], 'two words')).code).not.toBe(0);
  expect((await web([])).stdout).toContain('Search engine: duckduckgo');
  await web(['search-engine', 'brave'], '\n');
  expect((await web([])).stdout).toContain('Search engine: brave');
  expect(keyring.secrets()).toEqual(['BSA-test-key']);
  await web(['remove-key']);
  expect(keyring.secrets()).toEqual([]);
});
