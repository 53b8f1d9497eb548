import { indexStatus } from '@/code-index/index-store';
import type { IndexedSymbol } from '@/code-index/language-kit/symbols';
import { symbolsNamed, symbolsOf } from '@/code-index/queries';
import { search } from '@/code-index/search/search';
import { partsOf, stemOf, wholeOf } from '@/code-index/search/terms';
import { isTestPath } from '@/platform/text/test-paths';
import { requiredParameter } from '../../host/required';
import { excerpt } from '../reply-size';
import { dottedName } from './find-symbol';
import type { IntelInput } from './input';
import { describeSymbol, enclosing, fromIndex, scopeOf } from './workspace-code';

const TEXT_CANDIDATES = 200;

type Located = IndexedSymbol & { path: string };

/** 3 for the name as written, 2 for the same words, 1 for a name that holds them all, else 0. */
function closeness({ name, qualifiedName }: Located, query: string, stems: string[]): number {
  if (`.${qualifiedName}`.endsWith(`.${query}`)) return 3;
  const own = partsOf(name).map(stemOf);
  if (own.join('') === stems.join('') || wholeOf(qualifiedName) === wholeOf(query)) return 2;
  const all = partsOf(qualifiedName).map(stemOf);
  const begins = (stem: string) => (part: string) => part.startsWith(stem);
  return Number(stems.every((stem) => all.some(begins(stem))) && stems.some((stem) => own.some(begins(stem))));
}

function byName(root: string, query: string) {
  const stems = partsOf(query).map(stemOf);
  const longest = stems.reduce((best, stem) => (stem.length > best.length ? stem : best), '');
  // A stem may end in a letter that the word lacks, as `queri` does.
  const candidates = symbolsNamed(root, longest.replace(/(?<=..)[ie]$/, '') || query, { partial: true });
  const size = ({ startLine, endLine }: Located): number => endLine - startLine;
  return (
    candidates
      .map((symbol) => ({ symbol, score: closeness(symbol, query, stems), isTest: Number(isTestPath(symbol.path)) }))
      // Tests are named after what they test, so only their exact names count.
      .filter(({ score, isTest }) => score > isTest)
      .sort(
        (a, b) =>
          b.score - a.score ||
          a.isTest - b.isTest ||
          a.symbol.name.length - b.symbol.name.length ||
          size(b.symbol) - size(a.symbol),
      )
      .map(({ symbol, score }) => ({
        path: symbol.path,
        ...describeSymbol(symbol),
        snippet: excerpt(symbol.doc || symbol.signature, 200),
        match_reason: score > 1 ? 'exact_name' : 'name',
        matched_fields: ['name'],
      }))
  );
}

async function byText(root: string, query: string, inScope: (path: string) => boolean) {
  const { results } = await search(root, query, { limit: TEXT_CANDIDATES, types: ['code'], embeddingMode: 'off' });
  return results
    .filter(({ source }) => inScope(source))
    .map(({ source: path, startLine, endLine, snippet }) => {
      const symbols = symbolsOf(root, path);
      const inside = symbols.find((symbol) => symbol.line >= startLine && symbol.line <= endLine);
      const symbol = inside ?? enclosing(symbols, startLine)[0];
      const place = symbol ? describeSymbol(symbol) : { kind: 'text', start_line: startLine, end_line: endLine };
      return { path, ...place, snippet: excerpt(snippet, 200), match_reason: 'text', matched_fields: ['source'] };
    });
}

/** Symbols by name first, then, while there is room, code that only holds the words. */
export function searchCode(root: string, input: IntelInput): Promise<object> {
  const query = requiredParameter(input, 'query');
  const inScope = scopeOf(root, input);
  const end = input.offset + input.limit;
  return fromIndex(root, input, async () => {
    const named = byName(root, dottedName(query)).filter(({ path }) => inScope(path));
    const all =
      named.length > end || indexStatus(root)?.files === 0
        ? named
        : [...named, ...(await byText(root, query, inScope))];
    const places = new Set<string>();
    const results = all.filter((hit) => places.size < places.add(`${hit.path}:${hit.start_line}:${hit.kind}`).size);
    return { results: results.slice(input.offset, end), next_offset: results.length > end ? end : undefined };
  });
}
