import * as z from 'zod';
import { DeckhandError, messageOf } from '@shared/errors';
import type { Settings } from '@/platform/config/settings';
import { BRAVE_KEY_ACCOUNT } from '@/platform/net/web-settings';
import { type Keychain, osKeychain } from '@/platform/secrets/keychain';
import { excerpt } from '@/platform/text/excerpt';
import { type Download, download, type WebRequest } from './download';
import { parseHtml, textOf } from './html';
import type { Hit, KeylessEngine } from './result-pages';

export const ENDPOINTS = {
  duckduckgo: 'https://html.duckduckgo.com/html/',
  bing: 'https://www.bing.com/search',
  brave: 'https://api.search.brave.com/res/v1/web/search',
};

export type Engine = keyof typeof ENDPOINTS | 'searxng';

export interface Search {
  query: string;
  limit: number;
  settings: Settings['web'];
  signal: AbortSignal;
  endpoints: typeof ENDPOINTS;
  keychain?: Keychain;
}

const SECONDS = 10;
const BRAVE_MAX_WORDS = 50;
const OTHER_ENGINE = 'Try again later, or ask the user to choose an engine with `deckhand web search-engine`.';
const NEW_KEY = 'Ask the user to enter a key with `deckhand web search-engine brave`.';

const entries = z.array(
  z.object({
    title: z.string().nullish(),
    url: z.string().nullish(),
    content: z.string().nullish(),
    description: z.string().nullish(),
  }),
);
const searxngAnswer = z.object({ results: entries, unresponsive_engines: z.array(z.unknown()).default([]) });
const braveAnswer = z.object({ type: z.literal('search'), web: z.object({ results: entries }).nullish() });

function failed(message: string, action = OTHER_ENGINE): DeckhandError {
  return new DeckhandError('search_failed', message, action);
}

function withQuery(endpoint: string, parameters: Record<string, string>): URL {
  const url = new URL(endpoint);
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);
  return url;
}

/** `remedies` says, by status, what a refusal means for this engine. */
function ask(search: Search, request: Partial<WebRequest> & { url: URL }, remedies: Record<number, string> = {}) {
  const check: WebRequest['check'] = ({ status }) => {
    // DuckDuckGo sends its robot check as 202.
    if (status === 202 || status === 429)
      throw new DeckhandError('rate_limited', `${request.url.host} is limiting requests.`, OTHER_ENGINE);
    if (status !== 200) throw failed(`${request.url.host} answered with status ${status}.`, remedies[status]);
  };
  const { allowedOrigins } = search.settings;
  return download(
    { accept: 'application/json', seconds: SECONDS, allowedOrigins, isBuiltIn: true, check, ...request },
    search.signal,
  );
}

function parseJson<Answer>(schema: z.ZodType<Answer>, answer: Download): Answer {
  try {
    return schema.parse(JSON.parse(textOf(answer)));
  } catch {
    throw failed(`${answer.url.host} did not answer with search results.`);
  }
}

async function keyless(search: Search, engine: KeylessEngine, request: { url: URL; form?: URLSearchParams }) {
  const answer = await ask(search, { ...request, accept: 'text/html' });
  const hits = await parseHtml(search.signal, 'parseResultPage', engine, textOf(answer));
  if (!hits) throw failed(`${request.url.host} answered with a robot check or an unknown page.`);
  return hits;
}

const ENGINES: Record<Engine, (search: Search) => Promise<Hit[]>> = {
  duckduckgo(search) {
    // A word such as `!important` would be taken as an order to redirect to another site.
    const q = search.query.replace(/(?<!\S)![^\s"]+/g, '"$&"');
    return keyless(search, 'duckduckgo', {
      url: new URL(search.endpoints.duckduckgo),
      form: new URLSearchParams({ q, b: '' }),
    });
  },

  bing: (search) => keyless(search, 'bing', { url: withQuery(search.endpoints.bing, { q: search.query }) }),

  async searxng(search) {
    const url = withQuery(search.settings.searxngUrl ?? '', { q: search.query, format: 'json' });
    url.pathname = url.pathname.replace(/(\/search)?\/?$/, '/search');
    const remedies = { 403: "Ask the user to add json to `search.formats` in SearXNG's settings.yml." };
    // The user named this server, so it may be local. That opens it to searches only.
    const answer = parseJson(searxngAnswer, await ask(search, { url, allowedOrigins: [url.origin] }, remedies));
    if (answer.results.length === 0 && answer.unresponsive_engines.length > 0) {
      throw failed(`SearXNG got no answer from ${excerpt(answer.unresponsive_engines.join('; '), 300)}.`);
    }
    return answer.results.map(({ title, content, url: link }) => ({
      title: title ?? '',
      snippet: content ?? '',
      link: link ?? '',
    }));
  },

  async brave(search) {
    const key = await (search.keychain ?? osKeychain).get(BRAVE_KEY_ACCOUNT);
    if (!key) throw failed('The keychain holds no Brave key.', NEW_KEY);
    // Brave refuses more words, with the same status as for a wrong key.
    const q = search.query.split(/\s+/, BRAVE_MAX_WORDS).join(' ');
    const url = withQuery(search.endpoints.brave, { q, count: String(search.limit) });
    const answer = await ask(
      search,
      { url, headers: { 'X-Subscription-Token': key } },
      { 401: NEW_KEY, 403: NEW_KEY, 422: NEW_KEY },
    );
    const results = parseJson(braveAnswer, answer).web?.results ?? [];
    const fragments = results.flatMap(({ title, description }) => [title ?? '', description ?? '']);
    const texts = await parseHtml(search.signal, 'plainTexts', fragments);
    return results.map(({ url: link }, index) => ({
      title: texts[2 * index] ?? '',
      snippet: texts[2 * index + 1] ?? '',
      link: link ?? '',
    }));
  },
};

function tidyHits(hits: Hit[], limit: number): Hit[] {
  const seen = new Set<string>();
  return hits
    .filter(({ link }) => /^https?:\/\/\S{1,2000}$/.test(link) && !seen.has(link) && seen.add(link))
    .slice(0, limit)
    .map(({ title, snippet, link }) => ({ title: excerpt(title, 200), snippet: excerpt(snippet, 500), link }));
}

/** Asks `engine`, and `second` only if that fails. */
export async function searchWeb([engine, second]: [Engine, Engine?], search: Search) {
  const answerOf = async (source: Engine) => ({
    source,
    results: tidyHits(await ENGINES[source](search), search.limit),
  });
  try {
    return await answerOf(engine);
  } catch (first) {
    if (!second || search.signal.aborted) throw first;
    const answer = await answerOf(second).catch((error: unknown) => {
      throw failed(`${messageOf(first)} ${messageOf(error)}`);
    });
    return { ...answer, warning: messageOf(first) };
  }
}
