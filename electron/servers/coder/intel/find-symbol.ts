import { DeckhandError } from '@shared/errors';
import { nearestName } from '@shared/nearest-name';
import type { CodeSymbol } from '@/code-index/language-kit/symbols';
import { symbolsNamed } from '@/code-index/queries';
import { confine } from '@/platform/files/confine';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { statIfPresent } from '../file-errors';
import type { IntelInput } from './input';
import { openSource, type SourceFile, trySource } from './source-file';
import { describeSymbol, fromIndex, scopeOf } from './workspace-code';

const MAX_LISTED = 20;

export interface FoundSymbol {
  source: SourceFile;
  symbol: CodeSymbol;
}

/** `Cart::total()`, `Cart#total` and `Cart.total` are one name. */
export const dottedName = (name: string): string =>
  name
    .trim()
    .replace(/::|\\|->|(?<=\w)#/g, '.')
    .replace(/\(\)$/, '');
export const lastName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
const endsWithName = (whole: string, end: string): boolean => `.${whole}`.endsWith(`.${end}`);

/** Keeps the items that pass each test in turn, passing over a test that none passes. */
function narrow<Item>(items: Item[], ...tests: ((item: Item) => boolean)[]): Item[] {
  return tests.reduce((kept, test) => (kept.some(test) ? kept.filter(test) : kept), items);
}

/** What may stand in front of a file's symbols: its package or namespace, else its path, as in Python. */
function moduleOf({ package: declared, file }: SourceFile): string {
  return dottedName(declared) || file.path.replace(/(\/(__init__|index|mod))?\.\w+$/, '').replaceAll('/', '.');
}

async function candidateFiles(
  root: string,
  wanted: string,
  input: IntelInput,
  context: ToolContext,
): Promise<SourceFile[]> {
  const { file_path } = input;
  if (file_path && statIfPresent(confine(root, file_path))?.isFile())
    return [await openSource(file_path, input, context)];
  const inScope = scopeOf(root, input);
  const lowerCase = wanted.toLowerCase();
  const named = await fromIndex(root, input, () => symbolsNamed(root, lastName(wanted), { partial: true }));
  const related = named.filter(({ path, qualifiedName }) => {
    const known = qualifiedName.toLowerCase();
    return inScope(path) && (endsWithName(known, lowerCase) || endsWithName(lowerCase, known));
  });
  const likely = narrow(
    related,
    ({ qualifiedName }) => endsWithName(qualifiedName.toLowerCase(), lowerCase),
    ({ name }) => name === lastName(wanted),
    ({ qualifiedName }) => qualifiedName === wanted,
  );
  const paths = [...new Set(likely.map(({ path }) => path))].slice(0, MAX_LISTED);
  return (await Promise.all(paths.map((path) => trySource(path, input, context)))).filter(
    (source) => source !== undefined,
  );
}

/** The one symbol that the input names. An exact spelling wins over one in another case or inside another symbol. */
export async function findSymbol(root: string, input: IntelInput, context: ToolContext): Promise<FoundSymbol> {
  const wanted = dottedName(requiredParameter(input, 'symbol'));
  const { line } = input;
  const sources = await candidateFiles(root, wanted, input, context);
  const all = sources.flatMap((source) =>
    source.symbols.map((symbol) => ({
      source,
      symbol,
      fullName: `${moduleOf(source)}.${symbol.qualifiedName}`,
    })),
  );
  const named = all.filter(({ fullName }) => endsWithName(fullName.toLowerCase(), wanted.toLowerCase()));
  const matches = narrow(
    named.filter(({ symbol }) => !line || (symbol.docLine <= line && line <= symbol.endLine)),
    ({ fullName }) => endsWithName(fullName, wanted),
    ({ symbol }) => endsWithName(symbol.qualifiedName, wanted),
    ({ symbol }) => symbol.line === line,
    ({ symbol }) => symbol.kind !== 'impl',
    ({ symbol }) => symbol.qualifiedName === wanted,
    // A constructor has its class's name.
    ({ symbol }) => !symbol.parent || lastName(symbol.parent) !== symbol.name,
  );
  if (matches[0] && matches.length === 1) return matches[0];
  if (matches.length > 1) {
    const listed = matches
      .slice(0, MAX_LISTED)
      .map(({ source, symbol }) => ({ path: source.file.path, ...describeSymbol(symbol) }));
    const action = 'Choose one with a dotted name, file_path or line.';
    throw new DeckhandError('ambiguous_symbol', `Several symbols are named ${wanted}.`, action, { matches: listed });
  }
  const nearest = nearestName(
    wanted,
    all.map(({ symbol }) => (wanted.includes('.') ? symbol.qualifiedName : symbol.name)),
  );
  throw new DeckhandError(
    'symbol_not_found',
    `There is no symbol ${wanted}${input.file_path ? ` in ${input.file_path}` : ''}${line ? ` at line ${line}` : ''}.`,
    (nearest && nearest !== wanted
      ? `Did you mean ${nearest}?`
      : 'Look for it with the action search_code or outline.') +
      (sources.every(({ file }) => file.isEncodingKnown) ? '' : ' The file is not UTF-8: pass its encoding.'),
  );
}

/** Where the symbol's source starts: with its indentation, if it is first on its line. */
export function sourceStart({ source: { view }, symbol }: FoundSymbol): number {
  const lineStart = symbol.start === 0 ? 0 : view.lastIndexOf('\n', symbol.start - 1) + 1;
  return view.slice(lineStart, symbol.start).trim() === '' ? lineStart : symbol.start;
}
