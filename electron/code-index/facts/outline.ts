import type { GrammarRules } from '../language-kit/language';
import type { CodeSymbol, ParsedSource, SymbolKind } from '../language-kit/symbols';

const MOST_DEFINITIONS = 6;
const LONG_FUNCTION_LINES = 120;
const MOST_SENTENCE_LENGTH = 300;
const RDOC_TABLE = /^\w[\w ]*:: [^]*?(?:\n\n|$)/;
/** An opening line that only repeats the name, or switches to reST. */
const NO_NEWS = /^(?:(?:Class|Interface|Trait) [A-Z]\w*\.?|\\rst)[ \t]*(?:\n\s*|$)/;
const MARKED_PRIVATE = /@(api )?private\b|@internal\b|:nodoc:/;
const KIND_WEIGHTS: Partial<Record<SymbolKind, number>> = {
  class: 1.5,
  struct: 1.5,
  interface: 1.5,
  trait: 1.5,
  enum: 1.2,
  module: 1,
  function: 1,
  type: 1,
  method: 0.8,
  constant: 0.5,
  variable: 0.5,
};

export interface Definition {
  name: string;
  kind: SymbolKind;
  line: number;
  /** The first sentence of its doc comment. */
  doc?: string;
  exported: boolean;
  /** How much it says about its file: large, documented and named like the file is most. */
  weight: number;
}

export const comparableName = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, '');

/** Without the markup of Javadoc, XML and reST comments. A comment that only names an author or a licence has none. */
function firstSentence(doc: string, rules: GrammarRules | undefined): string | undefined {
  const [opening = ''] = doc
    .slice(0, 1000)
    .trim()
    .replace(RDOC_TABLE, '')
    .replace(NO_NEWS, '')
    .split(/\n\s*\n|(?:^|\n)\s*(?:[@:]\w+|<param|<returns|[=~^-]{3,}|>>>|```)/, 1);
  const text = opening
    .replace(
      /\{@\w+ +#?(?:[A-Z][\w.#]* (?=\S))?([^}]*)\}|<see \w+="(?:\w:)?([^"]*)" ?\/>|(?::\w+){1,2}:`[~.]*([^`]*)`|\[`([^`]*)`\](?:\([^)]*\))?/g,
      '`$1$2$3$4`',
    )
    .replace(/\[([^\]]+)\]\([^)]*\)|\{([^}]+)\}\[[^\]]*\]/g, '$1$2')
    .replace(/<\/?(?:code|c|tt)>/g, '`')
    .replace(/<\/?(?:summary|p|para|b|i|em|a|inheritdoc)\b[^>]*>|^#+ /g, '')
    .replace(/\s+/g, ' ')
    .trim();
  const sentence = /^.{12,}?(?<!e\.g|i\.e|etc|vs)[.!?](?=\s|$)|^.+?。/.exec(text)?.[0] ?? text;
  const isBoilerplate =
    /^(module (dependencies|exports|variables)|todo\b|-\*-)/i.test(sentence) || rules?.directive?.test(sentence);
  return /\S \S|[^\p{ASCII}]/u.test(sentence) && !isBoilerplate ? sentence.slice(0, MOST_SENTENCE_LENGTH) : undefined;
}

const lengthOf = ({ startLine, endLine }: CodeSymbol): number => endLine - startLine + 1;

function weightOf(symbol: CodeSymbol, stem: string): number {
  const factors = [
    KIND_WEIGHTS[symbol.kind] ?? 0,
    symbol.doc ? 2 : 1,
    comparableName(symbol.name) === stem ? 2 : 1,
    symbol.exported ? 1 : 0.3,
    /Error|Exception|Warning/.test(symbol.name) ? 0.4 : 1,
  ];
  return Math.round(factors.reduce((product, factor) => product * factor, Math.log2(4 + lengthOf(symbol))));
}

function keyDefinitions(path: string, symbols: CodeSymbol[], rules: GrammarRules | undefined): Definition[] {
  const stem = comparableName(/([^/.]*)[^/]*$/.exec(path)?.[1] ?? '');
  const kinds = new Map(symbols.map(({ qualifiedName, kind }) => [qualifiedName, kind]));
  // A member is spoken for by its type. An object that methods are assigned to speaks for nothing.
  const standsAlone = ({ parent }: CodeSymbol) => /module|variable|constant/.test(kinds.get(parent ?? '') ?? 'module');
  const isValue = ({ kind }: CodeSymbol) => kind === 'variable' || kind === 'constant';
  const ranked = symbols
    .map((symbol) => (MARKED_PRIVATE.test(symbol.doc) ? { ...symbol, exported: false } : symbol))
    .filter((symbol) => symbol.name[0] !== '_' && KIND_WEIGHTS[symbol.kind] && standsAlone(symbol))
    .filter(({ kind, doc }) => kind !== 'module' || (doc && rules?.modulesAreTypes))
    .filter((symbol) => symbol.exported || (!isValue(symbol) && !/^tests?\b/.test(symbol.qualifiedName)))
    .map((symbol) => ({ symbol, weight: weightOf(symbol, stem) }))
    .toSorted((a, b) => b.weight - a.weight)
    .slice(0, MOST_DEFINITIONS);
  return ranked.map(({ symbol: { name, qualifiedName, kind, line, doc, exported }, weight }) => ({
    name: kind === 'method' ? qualifiedName : name,
    kind,
    line,
    doc: firstSentence(doc, rules),
    exported,
    weight,
  }));
}

export function subjectAt(symbols: CodeSymbol[], line: number): { subject?: string; isAbove?: boolean } {
  const symbol = symbols.findLast(({ docLine, endLine }) => docLine <= line && line <= endLine);
  return symbol && symbol.kind !== 'module' ? { subject: symbol.qualifiedName, isAbove: line <= symbol.line } : {};
}

/** The doc comment of the function that the decorator or attribute on `line` belongs to. */
export function handlerDocAt(symbols: CodeSymbol[], line: number, rules: GrammarRules | undefined): string | undefined {
  return firstSentence(symbols.findLast((symbol) => symbol.startLine <= line && line < symbol.line)?.doc ?? '', rules);
}

function summaryOf(
  text: string,
  doc: string,
  rules: GrammarRules | undefined,
): { text: string; line: number } | undefined {
  const sentence = firstSentence(doc, rules);
  // One that leads into a list, or only labels the imports, says nothing about the file.
  if (!sentence || /:$|^[a-z]\S* \S+$/.test(sentence)) return undefined;
  const start = text.indexOf(doc.trim().split('\n', 1)[0] ?? '');
  return { text: sentence, line: text.slice(0, Math.max(0, start)).split('\n').length };
}

/** The little of a file's symbols that the documents show, so that they need not load them all. */
export function outlineOf(path: string, text: string, { symbols, doc }: ParsedSource, rules: GrammarRules | undefined) {
  return {
    summary: summaryOf(text, doc, rules),
    definitions: keyDefinitions(path, symbols, rules),
    longFunctions: symbols
      .filter((symbol) => /function|method/.test(symbol.kind) && lengthOf(symbol) >= LONG_FUNCTION_LINES)
      .map((symbol) => ({ name: symbol.qualifiedName, line: symbol.line, length: lengthOf(symbol) })),
  };
}
