import * as z from 'zod';
import { readSettings } from '@/platform/config/settings';
import { chosenEngine } from '@/platform/net/web-settings';
import { defineTool } from '../../host/tool';
import type { Engine } from './search-engines';

/** An engine that the user chose is the only one to see the query. */
function enginesInOrder(fallback: boolean): [Engine, Engine?] {
  const chosen = chosenEngine();
  if (chosen !== 'duckduckgo') return [chosen];
  return fallback ? ['bing'] : ['duckduckgo', 'bing'];
}

export const webSearch = defineTool({
  name: 'web_search',
  description: 'Search the web. Returns titles, snippets and links; read a link with web_fetch_docs.',
  keywords: `internet, google, online, duckduckgo, research, news, stackoverflow, tutorial,
    alternatives, others, topic, stack overflow, look up online, find online, find web, latest version,
    newest version, other people, people say, on the web, known problem, look up, find articles`.split(/,\s+/),
  input: z.object({
    query: z.string().trim().min(1).max(400),
    max_results: z.number().int().min(1).max(20).default(10),
    fallback: z.boolean().default(false).describe('Ask Bing in place of DuckDuckGo, unless the user chose an engine'),
  }),
  example: { query: 'vite proxy websocket option' },
  effect: 'guarded',
  intent: ({ query }) => ({ effect: 'guarded', detail: query }),
  availability: () => ({ available: true, note: `Searches the web with ${enginesInOrder(false).join(', then ')}` }),
  async run({ query, max_results, fallback }, { signal }) {
    const { ENDPOINTS, searchWeb } = await import('./search-engines');
    const search = { query, limit: max_results, settings: readSettings().web, signal, endpoints: ENDPOINTS };
    const answer = await searchWeb(enginesInOrder(fallback), search);
    return { query, ...answer, result_count: answer.results.length };
  },
});
