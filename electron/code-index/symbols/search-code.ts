import { giveWay } from '@/platform/processes/give-way';
import { excerpt } from '@/platform/text/excerpt';
import { isTestPath } from '@/platform/text/test-paths';
import type { Asker } from '../asker';
import { indexStatus } from '../index-store';
import { symbolsOf } from '../queries';
import { search } from '../search/search';
import { partsOf, stemOf, wholeOf } from '../words/terms';
import { describeSymbol, enclosing } from './describe';
import { type LocatedSymbol, symbolsHolding } from './named';
import { dottedName } from './names';
import { isInScope, type Scope } from './scope';

const TEXT_CANDIDATES = 200;

export interface CodeQuery {
  query: string;
  scope: Scope;
  offset: number;
  limit: number;
}

/** 3 for the name as written, 2 for the same words, 1 for a name that holds them all, else 0. */
function closeness({ name, qualifiedName }: LocatedSymbol, query: string, stems: string[]): number {
  if (`.${qualifiedName}`.endsWith(`.${query}`)) return 3;
  const own = partsOf(name).map(stemOf);
  if (own.join('') === stems.join('') || wholeOf(qualifiedName) === wholeOf(query)) return 2;
  const all = partsOf(qualifiedName).map(stemOf);
  const begins = (stem: string) => (part: string) => part.startsWith(stem);
  return Number(stems.every((stem) => all.some(begins(stem))) && stems.some((stem) => own.some(begins(stem))));
}

async function byName(root: string, query: string, scope: Scope) {
  const stems = partsOf(query).map(stemOf);
  const longest = stems.reduce((best, stem) => (stem.length > best.length ? stem : best), '');
  const scored: { symbol: LocatedSymbol; score: number; isTest: number }[] = [];
  // A stem may end in a letter that the word lacks, as `queri` does.
  for (const symbol of await symbolsHolding(root, longest.replace(/(?<=..)[ie]$/, '') || query)) {
    await giveWay();
    const [score, isTest] = [closeness(symbol, query, stems), Number(isTestPath(symbol.path))];
    // Tests are named after what they test, so only their exact names count.
    if (score > isTest && isInScope(scope, symbol.path)) scored.push({ symbol, score, isTest });
  }
  const size = ({ startLine, endLine }: LocatedSymbol): number => endLine - startLine;
  scored.sort(
    (a, b) =>
      b.score - a.score ||
      a.isTest - b.isTest ||
      a.symbol.name.length - b.symbol.name.length ||
      size(b.symbol) - size(a.symbol),
  );
  return scored.map(({ symbol, score }) => ({
    path: symbol.path,
    ...describeSymbol(symbol),
    snippet: excerpt(symbol.doc || symbol.signature, 200),
    match_reason: score > 1 ? 'exact_name' : 'name',
    matched_fields: ['name'],
  }));
}

async function byText(root: string, query: string, scope: Scope, asker: Asker) {
  const { results } = await search(
    root,
    { query, limit: TEXT_CANDIDATES, types: ['code'], embeddingMode: 'off' },
    asker,
  );
  return results
    .filter(({ source }) => isInScope(scope, source))
    .map(({ source: path, startLine, endLine, snippet }) => {
      const symbols = symbolsOf(root, path);
      const inside = symbols.find((symbol) => symbol.line >= startLine && symbol.line <= endLine);
      const symbol = inside ?? enclosing(symbols, startLine)[0];
      const place = symbol ? describeSymbol(symbol) : { kind: 'text', start_line: startLine, end_line: endLine };
      return { path, ...place, snippet: excerpt(snippet, 200), match_reason: 'text', matched_fields: ['source'] };
    });
}

/** Symbols by name first, then, while there is room, code that only holds the words. */
export async function searchCode(root: string, { query, scope, offset, limit }: CodeQuery, asker: Asker) {
  const end = offset + limit;
  const named = await byName(root, dottedName(query), scope);
  const isEnough = named.length > end || indexStatus(root)?.files === 0;
  const all = isEnough ? named : [...named, ...(await byText(root, query, scope, asker))];
  const places = new Set<string>();
  const results = all.filter((hit) => places.size < places.add(`${hit.path}:${hit.start_line}:${hit.kind}`).size);
  return { results: results.slice(offset, end), next_offset: results.length > end ? end : undefined };
}
