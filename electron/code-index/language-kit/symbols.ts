/** The `id` of a description, as the index stores it. */
export type LanguageId = string;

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
