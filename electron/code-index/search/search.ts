import type { EmbeddingMode } from '@shared/embedding-modes';
import { DeckhandError } from '@shared/errors';
import { readProjectConfig } from '@/platform/config/project-config';
import { sql } from '@/platform/storage/sqlite';
import type { Chunk } from '../chunks';
import type { ContentType } from '../content-types';
import { ensureFresh, freshUnlessBusy } from '../freshness';
import { indexGaps } from '../gaps';
import { hasIndex, openIndex } from '../index-store';
import { RECIPE, withSoundIndex } from '../reindex';
import { stampOf } from '../walk';
import { collectionOf } from './collection';
import { corpusOf } from './corpus';
import { meaningOf } from './meaning';
import { parseQuery } from './query';
import { rank } from './rank';
import { snippetOf } from './snippet';

const RESULTS_WITH_CONTENT = 3;
const MAX_CONTENT_LENGTH = 4000;
const BEHIND = 'Indexing is under way. These results are current, but others may be missing; search again shortly.';

export interface SearchResult extends Pick<Chunk, 'section' | 'startLine' | 'endLine'> {
  /** 0 to 100, relative to the best result. */
  relevance: number;
  source: string;
  docType: ContentType;
  snippet: string;
  content?: string | undefined;
}

export interface SearchAnswer {
  /** `hybrid` if embeddings took part. */
  mode: 'hybrid' | 'lexical';
  /** What is lacking: embeddings, or files that are yet to be indexed. */
  note?: string | undefined;
  /** Files that the index does not hold in full, and keys of the config that have no effect. */
  warnings?: string[] | undefined;
  results: SearchResult[];
}

export interface SearchOptions {
  limit: number;
  types?: readonly ContentType[] | undefined;
  embeddingMode?: EmbeddingMode | undefined;
  /** For a process that ends after this search, and so starts nothing in the background. */
  once?: boolean;
}

function noIndex(code: string, message: string): DeckhandError {
  return new DeckhandError(
    code,
    message,
    'Run `handover reindex` there, or call regenerate_docs with target search-index, then retry.',
  );
}

async function answer(root: string, text: string, options: SearchOptions, distrust = false): Promise<SearchAnswer> {
  const { limit, types, embeddingMode, once } = options;
  const followed = await (once ? ensureFresh : freshUnlessBusy)(root, { distrust });
  const isBehind = !followed;
  const config = followed ?? readProjectConfig(root);
  const query = parseQuery(text);

  const request = { root, index: openIndex(root), config, embeddingMode, fillsVectors: !once && !isBehind };
  const { meaning, note } = await meaningOf(query.isName ? undefined : text, request);

  const index = openIndex(root);
  // One snapshot, or a file that another process is indexing again would drop out between the two reads.
  const { hits, results } = index.transaction(() => {
    const all = corpusOf(index);
    if (all.files.length === 0 && !isBehind) {
      const causes = [
        `The search index of ${root} holds no files.`,
        ...indexGaps(root, { query: text, isFound: false }),
      ];
      throw noIndex('SEARCH_INDEX_EMPTY', causes.join(' '));
    }
    const ranked = rank(collectionOf(all, types), query, meaning, limit);

    const chunkAt = sql<Chunk>(
      index,
      'SELECT section, start_line AS startLine, end_line AS endLine, text FROM chunks WHERE file = ? AND position = ?',
    );
    const current = ranked.flatMap(({ file, position, score }, order): SearchResult[] => {
      // A watcher's news can be late, so each file is checked once more.
      const isCurrent = stampOf(root, file.path)?.stamp + RECIPE === file.stamp;
      const chunk = isCurrent && chunkAt.get(file.id, position);
      if (!chunk) return [];
      const { text: body, ...place } = chunk;
      const relevance = Math.round((100 * score) / (ranked[0]?.score ?? score));
      const content = order < RESULTS_WITH_CONTENT ? body.slice(0, MAX_CONTENT_LENGTH) : undefined;
      return [{ relevance, source: file.path, docType: file.type, ...place, snippet: snippetOf(body, query), content }];
    });
    return { hits: ranked, results: current };
  })();
  if (results.length < hits.length && !distrust && !isBehind) return answer(root, text, options, true);
  const warnings = [...config.warnings, ...indexGaps(root, { query: text, isFound: results.length > 0 })];
  const mode = meaning ? 'hybrid' : 'lexical';
  return { mode, note: isBehind ? BEHIND : note, warnings: warnings.length > 0 ? warnings : undefined, results };
}

/** Searches the files as they are now. */
export async function search(root: string, text: string, options: SearchOptions): Promise<SearchAnswer> {
  if (!hasIndex(root)) throw noIndex('SEARCH_INDEX_MISSING', `${root} has no search index yet.`);
  return withSoundIndex(root, () => answer(root, text, options));
}
