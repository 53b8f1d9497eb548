import { DeckhandError } from '@shared/errors';
import { nearestName } from '@shared/nearest-name';
import type { CodeSymbol } from '@/code-index/language-kit/symbols';
import { standsForFolder } from '@/code-index/languages';
import { describeSymbol } from '@/code-index/symbols/describe';
import { dottedName, endsWithName, lastName, narrow } from '@/code-index/symbols/names';
import type { Behind } from '@/code-index/waiting';
import { confine } from '@/platform/files/confine';
import { requiredParameter } from '../../host/required';
import { sessionEngine } from '../../host/session-engine';
import type { ToolContext } from '../../host/tool';
import { statIfPresent } from '../common/file-errors';
import type { IntelInput } from './input';
import { scopeOf } from './scope';
import { openSource, type SourceFile, trySource } from './source-file';
import { indexWarnings } from './warnings';

const MAX_LISTED = 20;

export interface FoundSymbol {
  source: SourceFile;
  symbol: CodeSymbol;
  /** Set if files that are not indexed yet may define the name too. */
  lag: Partial<Behind>;
}

/** What may stand in front of a file's symbols: its package or namespace, else its path, as in Python. */
function moduleOf({ package: declared, file }: SourceFile): string {
  const ending = standsForFolder(file.path) ? /\/[^/]+$|\.\w+$/ : /\.\w+$/;
  return dottedName(declared) || file.path.replace(ending, '').replaceAll('/', '.');
}

async function candidateFiles(
  root: string,
  wanted: string,
  input: IntelInput,
  context: ToolContext,
): Promise<{ sources: SourceFile[]; lag: Partial<Behind> }> {
  const { file_path, auto_index: autoIndex } = input;
  if (file_path && statIfPresent(confine(root, file_path))?.isFile())
    return { sources: [await openSource(file_path, input, context)], lag: {} };
  const query = { name: wanted, scope: scopeOf(root, input), autoIndex };
  const { paths, ...lag } = await sessionEngine(context.session, root)('filesDefining', query);
  const sources = await Promise.all(paths.slice(0, MAX_LISTED).map((path) => trySource(path, input, context)));
  return { sources: sources.filter((source) => source !== undefined), lag };
}

/** For what cannot be told from a part of the index: that a symbol is absent, or that it is the only one. */
export function stillIndexing({ note, indexing }: Partial<Behind>, problem: string): DeckhandError {
  const action = 'Pass the file as file_path, or call again shortly.';
  return new DeckhandError('index_unavailable', `${problem} ${note}`, action, { indexing });
}

/** The one symbol that the input names. An exact spelling wins over one in another case or inside another symbol. */
export async function findSymbol(root: string, input: IntelInput, context: ToolContext): Promise<FoundSymbol> {
  const wanted = dottedName(requiredParameter(input, 'symbol'));
  const { line } = input;
  const { sources, lag } = await candidateFiles(root, wanted, input, context);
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
  if (matches[0] && matches.length === 1) return { ...matches[0], lag };
  if (matches.length > 1) {
    const listed = matches
      .slice(0, MAX_LISTED)
      .map(({ source, symbol }) => ({ path: source.file.path, ...describeSymbol(symbol) }));
    const action = 'Choose one with a dotted name, file_path or line.';
    throw new DeckhandError('ambiguous_symbol', `Several symbols are named ${wanted}.`, action, {
      matches: listed,
      ...lag,
    });
  }
  if (lag.partial) throw stillIndexing(lag, `${wanted} has not been found so far.`);
  const nearest = nearestName(
    wanted,
    all.map(({ symbol }) => (wanted.includes('.') ? symbol.qualifiedName : symbol.name)),
  );
  const absence = `There is no symbol ${wanted}${input.file_path ? ` in ${input.file_path}` : ''}${line ? ` at line ${line}` : ''}.`;
  const warnings = input.file_path ? undefined : await indexWarnings(root, context.session, wanted, false);
  throw new DeckhandError(
    'symbol_not_found',
    [absence, ...(warnings ?? [])].join(' '),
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
