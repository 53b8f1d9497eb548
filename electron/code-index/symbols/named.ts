import { giveWay } from '@/platform/processes/give-way';
import { sql } from '@/platform/storage/sqlite';
import { compareText } from '@/platform/text/strings';
import { openIndex } from '../index-store';
import type { IndexedSymbol } from '../language-kit/symbols';
import { endsWithName, lastName, narrow } from './names';
import { isInScope, type Scope } from './scope';

const FILES_PER_STEP = 200;
const END_OF_STEP = `SELECT max(file) FROM (SELECT file FROM outlines WHERE file > ? ORDER BY file LIMIT ${FILES_PER_STEP})`;
const OUTLINES_WITH = `SELECT path, symbols FROM outlines JOIN files ON file = id
  WHERE file > ? AND file <= ? AND instr(names, ?)`;

export type LocatedSymbol = IndexedSymbol & { path: string };

/** The symbols whose qualified name holds `part`, in any case, and that pass `keep`. Sorted by path. */
export async function symbolsHolding(
  root: string,
  part: string,
  keep: (symbol: LocatedSymbol) => boolean = () => true,
): Promise<LocatedSymbol[]> {
  const [index, lowerCase] = [openIndex(root), part.toLowerCase()];
  // A file that is indexed again meanwhile gets a higher id, so it is met twice and never missed.
  const byPath = new Map<string, LocatedSymbol[]>();
  for (let from = 0, to; (to = sql<number | null>(index, END_OF_STEP).pluck().get(from)); from = to) {
    for (const { path, symbols } of sql<Record<'path' | 'symbols', string>>(index, OUTLINES_WITH).all(
      from,
      to,
      lowerCase,
    )) {
      const named = (JSON.parse(symbols) as IndexedSymbol[])
        .filter(({ qualifiedName }) => qualifiedName.toLowerCase().includes(lowerCase))
        .map((symbol) => ({ ...symbol, path }));
      byPath.set(path, named.filter(keep));
      await giveWay();
    }
    await giveWay();
  }
  return [...byPath].sort(([a], [b]) => compareText(a, b)).flatMap(([, symbols]) => symbols);
}

/** The files most likely to define `wanted`, a dotted name. */
export async function filesDefining(root: string, wanted: string, scope: Scope): Promise<string[]> {
  const lowerCase = wanted.toLowerCase();
  const related = await symbolsHolding(root, lastName(wanted), ({ path, qualifiedName }) => {
    const known = qualifiedName.toLowerCase();
    return isInScope(scope, path) && (endsWithName(known, lowerCase) || endsWithName(lowerCase, known));
  });
  const likely = narrow(
    related,
    ({ qualifiedName }) => endsWithName(qualifiedName.toLowerCase(), lowerCase),
    ({ name }) => name === lastName(wanted),
    ({ qualifiedName }) => qualifiedName === wanted,
  );
  return [...new Set(likely.map(({ path }) => path))];
}

/** The shortest names that hold `part`, for a name that is still being typed. */
export async function completionsOf(root: string, part: string, limit: number): Promise<LocatedSymbol[]> {
  const symbols = await symbolsHolding(root, part);
  return symbols.sort((a, b) => a.qualifiedName.length - b.qualifiedName.length).slice(0, limit);
}
