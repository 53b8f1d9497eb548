import { centrality, importGraph } from '@/code-index/imports/graph';
import type { IndexedSymbol } from '@/code-index/language-kit/symbols';
import { listFiles, symbolsNamed, symbolsOf } from '@/code-index/queries';
import { partsOf } from '@/code-index/search/terms';
import { excerpt } from '../reply-size';
import type { IntelInput } from './input';
import { fromIndex, scopeOf } from './workspace-code';

/** Signatures and paths take more tokens than prose, so this errs on the side of a shorter map. */
const CHARACTERS_PER_TOKEN = 3;
const SYMBOLS_PER_FILE = 6;
const FOCUS_BOOST = 20;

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

/** The files that the rest of the code leans on most, with their main symbols, within `max_tokens`. */
export function repositoryMap(root: string, input: IntelInput): Promise<object> {
  const inScope = scopeOf(root, input);
  const focus = partsOf(input.query ?? '')
    .filter((word) => word.length > 2)
    .slice(0, 8);
  return fromIndex(root, input, () => {
    const ranks = centrality(importGraph(root));
    const holders = focus.map((word) => new Set(symbolsNamed(root, word, { partial: true }).map(({ path }) => path)));
    const files = listFiles(root)
      .filter(({ path, language }) => language && inScope(path))
      .map(({ path, lines, isTest }) => {
        const hits =
          focus.filter((word) => path.toLowerCase().includes(word)).length +
          holders.filter((paths) => paths.has(path)).length;
        return { path, score: (ranks.get(path) ?? 0) * Math.log(2 + lines) * (isTest ? 0.1 : 1) * FOCUS_BOOST ** hits };
      })
      .sort((a, b) => b.score - a.score);

    const budget = input.max_tokens * CHARACTERS_PER_TOKEN;
    let [map, shown] = ['', 0];
    for (const { path } of files) {
      if (budget - map.length < 120) break;
      const section = sectionOf(root, path, focus, budget - map.length);
      if (section) [map, shown] = [map + section, shown + 1];
    }
    const hint =
      shown < files.length ? 'For more, raise max_tokens, or pass a folder as file_path or a query.' : undefined;
    return { map, files_shown: shown, files_total: files.length, hint };
  });
}
