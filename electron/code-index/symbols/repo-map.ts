import { giveWay } from '@/platform/processes/give-way';
import { excerpt } from '@/platform/text/excerpt';
import { rankedFiles } from '../imports/held-graph';
import type { IndexedSymbol } from '../language-kit/symbols';
import { symbolsOf } from '../queries';
import { partsOf } from '../words/terms';
import { symbolsHolding } from './named';
import { isInScope, type Scope } from './scope';

/** Signatures and paths take more tokens than prose, so this errs on the side of a shorter map. */
const CHARACTERS_PER_TOKEN = 3;
const SYMBOLS_PER_FILE = 6;
const FOCUS_BOOST = 20;

export interface MapQuery {
  /** Words to favour. */
  query: string | undefined;
  scope: Scope;
  maxTokens: number;
}

/** Public, outer and large symbols say most about a file. */
function importance({ name, exported, parent, startLine, endLine }: IndexedSymbol, focus: string[]): number {
  const focused = focus.some((word) => name.toLowerCase().includes(word));
  return Math.log(2 + endLine - startLine) * (exported ? 3 : 1) * (parent ? 1 : 2) * (focused ? FOCUS_BOOST : 1);
}

function sectionOf(root: string, path: string, focus: string[], room: number): string | undefined {
  const symbols = symbolsOf(root, path).filter(({ kind }) => kind !== 'module' && kind !== 'impl');
  const chosen = symbols.sort((a, b) => importance(b, focus) - importance(a, focus)).slice(0, SYMBOLS_PER_FILE);
  for (; chosen.length > 0; chosen.pop()) {
    const lines = chosen
      .toSorted((a, b) => a.line - b.line)
      .map(
        ({ line, signature, parent }) =>
          ` ${line} ${parent ? `${parent}: ` : ''}${excerpt(signature.replace(/\s+/g, ' ').trim(), 100)}\n`,
      );
    const section = `${path}\n${lines.join('')}`;
    if (section.length <= room) return section;
  }
  return undefined;
}

/** The files that the rest of the code leans on most, with their main symbols, within `maxTokens`. */
export async function repositoryMap(root: string, { query = '', scope, maxTokens }: MapQuery) {
  const focus = partsOf(query)
    .filter((word) => word.length > 2)
    .slice(0, 8);
  const holders: Set<string>[] = [];
  for (const word of focus) holders.push(new Set((await symbolsHolding(root, word)).map(({ path }) => path)));
  const files = (await rankedFiles(root))
    .filter(({ path }) => isInScope(scope, path))
    .map(({ path, lines, isTest, rank }) => {
      const hits =
        focus.filter((word) => path.toLowerCase().includes(word)).length +
        holders.filter((paths) => paths.has(path)).length;
      return { path, score: rank * Math.log(2 + lines) * (isTest ? 0.1 : 1) * FOCUS_BOOST ** hits };
    })
    .sort((a, b) => b.score - a.score);

  const budget = maxTokens * CHARACTERS_PER_TOKEN;
  let [map, shown] = ['', 0];
  for (const { path } of files) {
    if (budget - map.length < 120) break;
    await giveWay();
    const section = sectionOf(root, path, focus, budget - map.length);
    if (section) [map, shown] = [map + section, shown + 1];
  }
  const hint =
    shown < files.length ? 'For more, raise max_tokens, or pass a folder as file_path or a query.' : undefined;
  return { map, files_shown: shown, files_total: files.length, hint };
}
