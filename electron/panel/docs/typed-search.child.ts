import type { SearchHit } from '@shared/contract/docs';
import { symbolsNamed } from '@/code-index/queries';
import { search } from '@/code-index/search/search';

const MAX_HITS = 30;

/** The index holds whole words only, and a name that is still being typed is none yet. */
function completionsOf(root: string, query: string): SearchHit[] {
  if (!/^[\p{L}\p{N}_$.]{3,}$/u.test(query)) return [];
  return symbolsNamed(root, query, { partial: true })
    .sort((a, b) => a.qualifiedName.length - b.qualifiedName.length)
    .map(({ path, qualifiedName, startLine, endLine, signature }) => ({
      source: path,
      section: qualifiedName,
      startLine,
      endLine,
      snippet: signature,
    }));
}

/** By words alone: a keystroke must not download or load an embedding model, or call a paid one. */
export async function searchAsTyped(root: string, query: string): Promise<SearchHit[]> {
  const { results } = await search(root, query, { limit: MAX_HITS, embeddingMode: 'off' });
  const hits = results.map(({ content: _content, ...hit }) => hit);
  if (hits.length === MAX_HITS) return hits;
  const isNew = ({ source, section }: SearchHit): boolean =>
    !hits.some((hit) => hit.source === source && hit.section === section);
  return [...hits, ...completionsOf(root, query).filter(isNew)].slice(0, MAX_HITS);
}
