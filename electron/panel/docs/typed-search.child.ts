import type { TypedSearch } from '@shared/contract/docs';
import { engineOf } from '@/engine/client';

const MAX_HITS = 30;

/** By words alone: a keystroke must not download or load an embedding model, or call a paid one. */
export async function searchAsTyped(root: string, query: string): Promise<TypedSearch> {
  const engine = engineOf(root, { id: 'panel', name: 'Deckhand panel' });
  const found = await engine('search', { query, limit: MAX_HITS, embeddingMode: 'off' });
  const note = found.partial && found.note;
  const hits = found.results.map(({ content: _content, ...hit }) => hit);
  // The index holds whole words only, and a name that is still being typed is none yet.
  if (hits.length === MAX_HITS || !/^[\p{L}\p{N}_$.]{3,}$/u.test(query)) return { hits, note };
  const completions = (await engine('completions', { part: query, limit: 2 * MAX_HITS }))
    .filter(
      ({ path, qualifiedName }) => !hits.some(({ source, section }) => source === path && section === qualifiedName),
    )
    .map(({ path, qualifiedName, startLine, endLine, signature }) => ({
      source: path,
      section: qualifiedName,
      startLine,
      endLine,
      snippet: signature,
    }));
  return { hits: [...hits, ...completions].slice(0, MAX_HITS), note };
}
