import type { QueryMatch } from 'web-tree-sitter';
import type { GrammarRules } from '../language-kit/language';
import { countUpTo, lineStartsOf } from '../language-kit/offsets';
import type { CodeSymbol, ParsedSource, SymbolKind } from '../language-kit/symbols';
import { type Captures, type Definition, sortCaptures, trimmedEnd } from './captures';
import { fileComment, proseOf, type Span, startOfRun } from './comments';

const MAX_SIGNATURE_LENGTH = 240;
const MAX_NESTING = 20;
const VALUES = new Set<SymbolKind>(['constant', 'variable', 'property']);
const CALLABLES = new Set<SymbolKind>(['function', 'method']);

/** An attribute holds for the item below it, whatever comments and blank lines lie between. */
function startOfAttributes(text: string, offset: number, { attributes, comments, remarks }: Captures): number {
  let start = offset;
  for (let at: number | undefined = offset; at !== undefined && attributes.size > 0;) {
    while (at > 0 && text.charCodeAt(at - 1) <= 32) at -= 1;
    start = attributes.get(at) ?? start;
    at = attributes.get(at) ?? comments.get(at) ?? remarks.get(at);
  }
  return start;
}

function extentOf(text: string, { node }: Definition, found: Captures): Span {
  let outer = node;
  for (let wrapper; (wrapper = found.wrappers.get(outer.id));) outer = wrapper;
  let end = trimmedEnd(text, outer);
  for (let tailEnd; found.tails.size > 0 && (tailEnd = found.tails.get(text.indexOf('\n', end)));) end = tailEnd;
  return { start: startOfAttributes(text, outer.startIndex, found), end };
}

/** `Outer::inner` names an owner too. Type arguments are no part of its name. */
function namesOf(text: string, { name, owner }: Definition, rules: GrammarRules): { name: string; owner: string } {
  const whole = text.slice(name.startIndex, name.endIndex);
  const steps = (rules.plainName?.(whole) ?? whole).split(/(?<=[\w>])::(?=\s*[^\s:])|^::(?=\w)/);
  const own = steps.pop() ?? '';
  const written = owner ? text.slice(owner.startIndex, owner.endIndex) : steps.join('.');
  return { name: own, owner: (rules.plainOwner?.(written) ?? written).replace(/[[<].*/s, '') };
}

function signatureOf(text: string, from: number, end: number, { node, name, body }: Definition): string {
  const bodyStart = (body ?? node.childForFieldName('body'))?.startIndex;
  const head = text.slice(from, Math.min(bodyStart ?? end, from + 3 * MAX_SIGNATURE_LENGTH));
  const firstLineOnly = bodyStart === undefined && !head.includes('(', name.endIndex - from);
  return (firstLineOnly ? (head.split(/[\r\n]/, 1)[0] ?? '') : head.replace(/\s(#|\/\/) .*/g, ''))
    .replace(/\s+/g, ' ')
    .replace(/ ?([:;{]|=>)? ?$/, '')
    .slice(0, MAX_SIGNATURE_LENGTH);
}

function symbolsOf(text: string, found: Captures, rules: GrammarRules): CodeSymbol[] {
  const lineStarts = lineStartsOf(text);
  const lineAt = (offset: number): number => countUpTo(lineStarts, offset);
  const docstrings = new Map(found.docstrings.map(({ start, end }) => [start, end]));
  const scopes = found.scopes.toSorted((a, b) => b.start - a.start);
  const definitions = [...found.definitions.values()]
    .map((definition) => ({ definition, ...extentOf(text, definition, found) }))
    .sort((a, b) => a.start - b.start || b.end - a.end);

  const symbols: CodeSymbol[] = [];
  const open: CodeSymbol[] = [];
  let scopeEnd = 0;
  for (const { definition, start, end } of definitions) {
    while ((open.at(-1)?.end ?? Infinity) < end || open.at(-1)?.start === start) open.pop();
    while ((scopes.at(-1)?.start ?? Infinity) < start) scopeEnd = Math.max(scopeEnd, scopes.pop()?.end ?? 0);
    if (open.length >= MAX_NESTING) continue;
    const outer = open.at(-1);
    const isLocal = start < scopeEnd || open.some(({ kind }) => CALLABLES.has(kind));
    const isValue = VALUES.has(definition.kind);
    if (isValue && (isLocal || rules.importingValue?.test(text.slice(start, Math.min(end, start + 100))))) continue;

    const { name, owner } = namesOf(text, definition, rules);
    const parent = [outer?.qualifiedName, owner].filter(Boolean).join('.') || undefined;
    const isMember = outer ? !CALLABLES.has(outer.kind) && (outer.kind !== 'module' || rules.modulesAreTypes) : !!owner;
    const nameStart = definition.name.startIndex;
    const line = lineAt(nameStart);
    const docStart = startOfRun(text, start, found.comments);
    const ownStart = definition.node.startIndex;
    const comment = text.slice(docStart, start) || text.slice(startOfRun(text, ownStart, found.comments), ownStart);
    const bodyStart = definition.body?.startIndex ?? -1;
    const docstringEnd = docstrings.get(bodyStart);
    const isPublic = rules.isExported(name, text.slice(start, nameStart), outer) && (outer?.exported ?? true);
    const isHidden = isLocal || (outer && found.privateFrom.some((at) => at > outer.start && at < start));
    const symbol: CodeSymbol = {
      name,
      qualifiedName: parent ? `${parent}.${name}` : name,
      kind: definition.kind === 'function' && isMember ? 'method' : definition.kind,
      parent,
      line,
      startLine: lineAt(start),
      endLine: lineAt(end - 1),
      docLine: lineAt(docStart),
      start,
      end,
      signature: signatureOf(text, Math.max(start, lineStarts[line - 1] ?? 0), end, definition),
      doc: proseOf(docstringEnd ? text.slice(bodyStart, docstringEnd) : comment),
      exported: !isHidden && (isPublic || (!outer && found.exports.has(owner || name))),
    };
    symbols.push(symbol);
    open.push(symbol);
  }
  return symbols;
}

export function outlineOf(
  text: string,
  matches: QueryMatch[],
  rules: GrammarRules,
): Omit<ParsedSource, 'language' | 'errors'> {
  const found = sortCaptures(text, matches);
  for (const { 0: written, index } of rules.annotations ? text.matchAll(rules.annotations) : [])
    found.attributes.set(index + written.length, index);
  const symbols = symbolsOf(text, found, rules);
  const firstSymbol = symbols[0] ? startOfRun(text, symbols[0].start, found.comments) : text.length;
  const codeStart = Math.min(firstSymbol, found.imports.keys().next().value ?? Infinity);
  const docstring = found.docstrings.find(({ start }) => start < codeStart);
  return {
    doc: docstring
      ? proseOf(text.slice(docstring.start, docstring.end))
      : fileComment(text, found.comments, codeStart, rules),
    package: found.package?.text ?? '',
    symbols,
    imports: [...found.imports.values()],
    mentions: [...found.mentions],
  };
}
