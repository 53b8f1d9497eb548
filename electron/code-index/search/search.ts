import { DeckhandError } from '@shared/errors';
import { readProjectConfig } from '@/platform/config/project-config';
import { type Database, sql } from '@/platform/storage/sqlite';
import type { Asker } from '../asker';
import type { Chunk } from '../chunks';
import { indexGaps } from '../gaps';
import { hasIndex, openIndex } from '../index-store';
import { withSoundIndex } from '../reindex';
import { RECIPE } from '../store-outcome';
import { behind, freshIndex, INDEX_WAIT_MS } from '../waiting';
import { stampOf } from '../walk';
import type { SearchAnswer, SearchRequest, SearchResult } from './answer';
import { collectionOf } from './collection';
import { corpusOf } from './corpus';
import { FILL_WAIT_MS, meaningOf } from './meaning';
import { parseQuery, type Query } from './query';
import { type Hit, rank } from './rank';
import { snippetOf } from './snippet';

const RESULTS_WITH_CONTENT = 3;
const MAX_CONTENT_LENGTH = 4000;
/** A file that keeps changing must not keep a search going. */
const MAX_ATTEMPTS = 2;

function noIndex(code: 'SEARCH_INDEX_EMPTY' | 'SEARCH_INDEX_MISSING', message: string): DeckhandError {
  return new DeckhandError(
    code,
    message,
    'Run `handover reindex` there, or call regenerate_docs with target search-index, then retry.',
  );
}

/** Leaves out the hits in files that have changed since they were indexed, as a watcher's news can be late. */
function currentResults(root: string, index: Database, hits: Hit[], query: Query, whole = false): SearchResult[] {
  const chunkAt = sql<Chunk>(
    index,
    'SELECT section, start_line AS startLine, end_line AS endLine, text FROM chunks WHERE file = ? AND position = ?',
  );
  const read = index.transaction(() =>
    hits.flatMap(({ file, position, score }, order): SearchResult[] => {
      const isCurrent = stampOf(root, file.path)?.stamp + RECIPE === file.stamp;
      const chunk = isCurrent && chunkAt.get(file.id, position);
      if (!chunk) return [];
      const { text, ...place } = chunk;
      const relevance = Math.round((100 * score) / (hits[0]?.score ?? score));
      const content = whole || order < RESULTS_WITH_CONTENT ? text.slice(0, MAX_CONTENT_LENGTH) : undefined;
      const result = { relevance, source: file.path, docType: file.type, ...place, snippet: snippetOf(text, query) };
      return [{ ...result, content, position: whole ? position : undefined }];
    }),
  );
  return read();
}

/** Searches the files as they are now. */
export async function search(root: string, request: SearchRequest, asker: Asker): Promise<SearchAnswer> {
  const { query: text, limit, types, embeddingMode, buildsIndex, whole, patience = 'brief' } = request;
  const isFirst = !hasIndex(root);
  if (isFirst && !buildsIndex) throw noIndex('SEARCH_INDEX_MISSING', `${root} has no search index yet.`);
  const query = parseQuery(text);
  const deadline = Date.now() + INDEX_WAIT_MS;

  async function answer(attempt: number): Promise<SearchAnswer> {
    const update = await freshIndex(root, asker, patience, { distrust: attempt > 1 });
    const lag = update ? undefined : behind(root);
    const config = update?.config ?? readProjectConfig(root, asker.output);
    const index = openIndex(root);
    // The call that builds a small project's index waits for its vectors too.
    const vectorsMs = Math.max(FILL_WAIT_MS, isFirst ? deadline - Date.now() : 0);
    const fillWaitMs = lag || patience === 'unlimited' ? undefined : vectorsMs;
    const meaningRequest = { root, index, config, embeddingMode, asker, fillWaitMs };
    const { meaning, note } = await meaningOf(query.isName ? undefined : text, meaningRequest);

    const corpus = await corpusOf(index);
    if (corpus.files.length === 0 && !lag) {
      const gaps = indexGaps(root, { query: text, isFound: false });
      throw noIndex('SEARCH_INDEX_EMPTY', [`The search index of ${root} holds no files.`, ...gaps].join(' '));
    }
    const hits = await rank(collectionOf(corpus, types), query, meaning, limit);
    const results = currentResults(root, index, hits, query, whole);
    const isOutrun = results.length < hits.length && !lag;
    if (isOutrun && attempt < MAX_ATTEMPTS) return answer(attempt + 1);

    const warnings = [...config.warnings, ...indexGaps(root, { query: text, isFound: results.length > 0 })];
    if (isOutrun) warnings.push('Some results are left out, because their files changed during the search.');
    const mode = meaning ? 'hybrid' : 'lexical';
    return { mode, note, ...lag, warnings: warnings.length > 0 ? warnings : undefined, results };
  }
  return withSoundIndex(root, () => answer(1));
}
