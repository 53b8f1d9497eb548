export type LanguageId =
  | 'typescript'
  | 'tsx'
  | 'javascript'
  | 'python'
  | 'go'
  | 'rust'
  | 'java'
  | 'csharp'
  | 'c'
  | 'cpp'
  | 'ruby'
  | 'php';

export const SYMBOL_KINDS = [
  'function',
  'method',
  'class',
  'interface',
  'struct',
  'enum',
  'trait',
  'type',
  'module',
  'impl',
  'constant',
  'variable',
  'property',
  'macro',
] as const;
export type SymbolKind = (typeof SYMBOL_KINDS)[number];

/** Lines count from 1. */
export interface IndexedSymbol {
  name: string;
  qualifiedName: string;
  kind: SymbolKind;
  /** The qualified name of what it belongs to. */
  parent?: string | undefined;
  /** The line of its name. */
  line: number;
  startLine: number;
  endLine: number;
  /** Where the comment above it starts; `startLine` if there is none. */
  docLine: number;
  signature: string;
  doc: string;
  exported: boolean;
}

/** `text.slice(start, end)` is the symbol with its decorators, attributes and `export`. */
export interface CodeSymbol extends IndexedSymbol {
  start: number;
  end: number;
}

export interface SourceImport {
  specifier: string;
  names: string[];
  line: number;
}

export interface SyntaxProblem {
  line: number;
  column: number;
  message: string;
}

export interface Reference {
  line: number;
  column: number;
  start: number;
  end: number;
}

export interface ParsedSource {
  language: LanguageId;
  /** The file's own comment or docstring. */
  doc: string;
  /** The package or namespace that it declares. */
  package: string;
  symbols: CodeSymbol[];
  imports: SourceImport[];
  /** In languages where a package's names need no import, the line on which each name is first used. */
  mentions: [name: string, line: number][];
  errors: SyntaxProblem[];
}

export interface LanguageDescription {
  id: LanguageId;
  extensions: string[];
  /**
   * A tree-sitter query. Its captures:
   * - a symbol kind, such as `@class`, with `@name` and perhaps `@owner` and `@body`; the first pattern to match wins
   * - `@wrapper` with `@wrapped`: the outer node counts as part of the inner one
   * - `@attribute` and `@comment`: belong to the symbol that follows; `@docstring` to the one around it
   * - `@tail`: text below a line that belongs to the symbol ending on that line, such as a heredoc
   * - `@import`, perhaps with `@imported` and a `prefix` property; `@export`; `@package`; `@mention`
   * - `@scope`: what is declared inside is local; `@private`: so is the rest of the enclosing symbol
   */
  query: string;
  /** No pattern starts deeper in the tree. Spares the walk through expressions. */
  maxDepth?: number;
  /** For a text that does not parse: the same, with spaces for what the grammar cannot follow. */
  simplified?(text: string): string;
  /** `header` is the symbol's text before its name. */
  isExported(name: string, header: string, parent: CodeSymbol | undefined): boolean;
}
