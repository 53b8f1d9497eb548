import { DeckhandError, describeError } from '@shared/errors';
import type { CodeSymbol } from '@/code-index/language-kit/symbols';
import { findReferences } from '@/code-index/parse/parse';
import { enclosing } from '@/code-index/symbols/describe';
import { dottedName, lastName } from '@/code-index/symbols/names';
import type { Anchor } from '@/engine/language-servers/requests';
import { relativePosix } from '@/platform/files/paths';
import { wholeWord } from '@/platform/text/whole-word';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { existingLocation } from '../common/locations';
import { lineOffset } from '../text/lines';
import { findSymbol, type FoundSymbol } from './find-symbol';
import type { IntelInput } from './input';
import { Listing } from './listing';
import { type SourceFile, trySource } from './source-file';

export const isCallable = ({ kind }: CodeSymbol): boolean => kind === 'function' || kind === 'method';
export const isType = ({ kind }: CodeSymbol): boolean =>
  ['class', 'interface', 'struct', 'enum', 'trait', 'impl'].includes(kind);

/** The symbol that a lookup or a rename is about. */
export interface Target {
  anchor: Anchor;
  /** Absent if the anchor is a use, or declares something that outlines leave out. */
  declared?: Pick<FoundSymbol, 'source' | 'symbol'> | undefined;
  lag: FoundSymbol['lag'];
}

export const hasCode = (error: unknown, ...codes: string[]): boolean => codes.includes(describeError(error).code);

/** A declaration's line can hold its name twice, as in `func (c *Command) Command()` or `Color Color { get; }`. */
function anchorOf({ file, view, symbols }: SourceFile, symbol: CodeSymbol): Anchor {
  const { name, line } = symbol;
  const lineStart = lineOffset(view, line) ?? 0;
  const [text = ''] = view.slice(lineStart, Math.max(lineStart, symbol.end) + name.length).split('\n', 1);
  const follows = isCallable(symbol) ? /^\s*[(<[=:]/ : /^(?!\s+[\p{L}_])|^\s+(extends|implements|struct|interface)\b/u;
  const matches = [...text.matchAll(wholeWord(name))];
  const isOwn = ({ index }: RegExpExecArray): boolean => lineStart + index >= symbol.start;
  const best = matches.findIndex((match) => isOwn(match) && follows.test(text.slice(match.index + name.length)));
  const nth = best >= 0 ? best : Math.max(0, matches.findIndex(isOwn));
  const overloads = symbols.filter(({ qualifiedName }) => qualifiedName === symbol.qualifiedName);
  const owner = symbol.parent && lastName(symbol.parent);
  const isMethod = isCallable(symbol) && owner && ![owner, 'constructor', '__init__'].includes(name);
  return {
    path: file.path,
    line,
    name,
    nth,
    owner,
    methodLines: isMethod ? overloads.map((each) => each.line) : undefined,
  };
}

export const targetOf = (source: SourceFile, symbol: CodeSymbol, lag = {}): Target => ({
  anchor: anchorOf(source, symbol),
  declared: { source, symbol },
  lag,
});

/** The name where it stands on a given line, which may be a use of it, a parameter or a local variable. */
async function targetOnLine(root: string, wanted: string, input: IntelInput, context: ToolContext) {
  const { file_path, line } = input;
  if (!file_path || !line) return undefined;
  const path = relativePosix(root, existingLocation(root, file_path).location);
  const name = lastName(wanted);
  const text = await new Listing(context, input.encoding).lineAt({ path, line });
  const matches = [...text.matchAll(wholeWord(name))];
  if (matches.length === 0) return undefined;
  const source = await trySource(path, input, context);
  if (source?.symbols.some((symbol) => symbol.name === name && symbol.line === line)) return undefined;
  // `cart.total` picks that one from a line that also has `order.total`.
  const nth = matches.findIndex(({ index }) => dottedName(text.slice(0, index + name.length)).endsWith(wanted));
  // Otherwise its first part has to be an owner that exists.
  if (nth < 0)
    await findSymbol(
      root,
      { ...input, symbol: wanted.slice(0, -name.length - 1), file_path: undefined, line: undefined },
      context,
    ).catch((error: unknown) => {
      if (!hasCode(error, 'ambiguous_symbol')) throw error;
    });
  return { anchor: { path, line, name, nth: Math.max(0, nth) }, lag: {} };
}

/** A field or an attribute that no outline lists: the name in its owner's own body, or after `self.` or `this.`. */
async function memberOf({ source, symbol: owner, lag }: FoundSymbol, name: string): Promise<Target | undefined> {
  const { file, view, symbols } = source;
  const inside = (await findReferences(file.path, view, name))?.filter(
    ({ start }) => start > owner.start && start < owner.end,
  );
  const before = (start: number): string => view.slice(Math.max(0, start - 8), start);
  const member =
    inside?.find(({ line, start }) => enclosing(symbols, line)[0] === owner && !/[.(]$/.test(before(start))) ??
    inside?.find(({ start }) => /\b(self|this)(\.|->)$/.test(before(start)));
  if (!member) return undefined;
  const nth = view.slice(member.start - member.column + 1, member.start).match(wholeWord(name))?.length ?? 0;
  const { line, start, end } = member;
  const place = { line, startLine: line, endLine: line, docLine: line, start, end };
  const names = { name, parent: owner.qualifiedName, qualifiedName: `${owner.qualifiedName}.${name}` };
  const symbol: CodeSymbol = { ...owner, ...place, ...names, kind: 'property' };
  return { anchor: { path: file.path, line, name, nth }, declared: { source, symbol }, lag };
}

export async function findTarget(root: string, input: IntelInput, context: ToolContext): Promise<Target> {
  const wanted = dottedName(requiredParameter(input, 'symbol'));
  const onLine = await targetOnLine(root, wanted, input, context);
  if (onLine) return onLine;
  try {
    const { source, symbol, lag } = await findSymbol(root, input, context);
    return targetOf(source, symbol, lag);
  } catch (error) {
    const name = lastName(wanted);
    if (name === wanted || !hasCode(error, 'symbol_not_found')) throw error;
    const ownerName = wanted.slice(0, -name.length - 1);
    const owner = await findSymbol(root, { ...input, symbol: ownerName }, context).catch((failure: unknown) => {
      if (!hasCode(failure, 'symbol_not_found')) throw failure;
      const { message, action } = describeError(error);
      throw new DeckhandError('symbol_not_found', `${message} No class or type ${ownerName} is known either.`, action);
    });
    const member = isType(owner.symbol) ? await memberOf(owner, name) : undefined;
    if (member) return member;
    throw error;
  }
}
