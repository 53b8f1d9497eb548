import type { Ecosystem } from './ecosystem';
import type { CliCommand, Finder, Route, VariableUse } from './findings';
import type { ImportRules } from './links';
import type { ServerChoice } from './server-rules';
import type { Lexer } from './source-text';
import type { CodeSymbol, LanguageId, SyntaxProblem } from './symbols';

/**
 * All that Deckhand knows about a language. Each part is optional, and what reads a missing one passes the language over.
 * A description imports no library, because searches and edits load them all.
 */
export interface Language {
  id: LanguageId;
  /** As the documents show it. Without one, they do not count its files as the project's code. */
  name?: string;
  /** In lower case. */
  extensions: string[];
  grammar?: GrammarRules;
  /** Tells code from comments and strings. Facts, imports and TODO notes are read only with it. */
  lexer?: Lexer;
  facts?: FactRules;
  imports?: ImportRules;
  paths?: PathRules;
  habits?: Habits;
  ecosystems?: Ecosystem[];
  tools?: ToolRules;
  server?: ServerChoice;
}

export interface GrammarRules {
  /** The grammar's file under `node_modules`, which the build copies. */
  wasm: string;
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
  /** V8's optimiser takes gigabytes for it. */
  isTooLargeToOptimise?: boolean;
  /** No pattern starts deeper in the tree. Spares the walk through expressions. */
  maxDepth?: number;
  /** What is parsed of a file: the same text, with spaces for the rest, such as the markup around a script. */
  codeOf?(text: string): string;
  /** Matches what the grammar is not shown, and belongs to the symbol that follows. Global. */
  annotations?: RegExp;
  /** For a text that does not parse: the same, as long, with stand-ins for what the grammar cannot follow. */
  simplified?(text: string): string;
  /** `header` is the symbol's text before its name. */
  isExported(name: string, header: string, parent: CodeSymbol | undefined): boolean;
  /** A symbol's name, or its owner's, without what the language writes around it. */
  plainName?(written: string): string;
  plainOwner?(written: string): string;
  /** Matches the start of a variable's declaration that is really an import. */
  importingValue?: RegExp;
  /** A module is a kind of class: its functions are methods, and the documents may name it. */
  modulesAreTypes?: boolean;
  /** A line that may stand above the file's own comment. */
  prelude?: RegExp;
  /** Matches a comment, without its markers, that is meant for a tool. */
  directive?: RegExp;
  /** Errors that the grammar accepts, for the check after an edit. */
  moreErrors?(text: string): SyntaxProblem[];
  /** For a grammar that fails on over 1 in 1,000 valid files: what must find an error too before one is reported. */
  confirmedBy?: 'babel' | 'bash' | BracketRules;
}

/** Enough of a language's tokens to tell that its brackets or quotes do not pair. Patterns have only plain groups. */
export interface BracketRules {
  /** Tokens that hold no code and need no closing, such as line comments and characters. */
  inert: RegExp;
  commentsNest?: boolean;
  /** What opens a string. */
  quote: RegExp;
  stringOf(quote: string): StringRules;
  /** The texts that a preprocessor may make of a file. It is sound if one of them is. */
  readings?(text: string): string[];
}

export interface StringRules {
  end: string;
  /** Takes the next character with it. */
  escape?: string | undefined;
  /** Opens code inside the string, and ends in that code's bracket. */
  hole?: string | undefined;
  /** Characters that are only text when written twice. */
  doubles?: string;
  spansLines?: boolean;
}

/** What the documents learn from a file's text. Each pattern is global, and counts where it starts in code. */
export interface FactRules {
  /** A finder needs nothing but the text, so those of a framework can be kept apart and added to these. */
  routes?: Finder<Route>[];
  commands?: Finder<CliCommand>[];
  variables?: Finder<VariableUse>[];
  testCases?: RegExp[];
  disabledTests?: RegExp[];
  /** What follows it in a file is compiled only for tests. */
  testsFrom?: RegExp[];
  programStarts?: RegExp[];
  swallowedErrors?: RegExp[];
}

/** Patterns for a path from the project's root. Those of all languages are joined, so they have no flags. */
export interface PathRules {
  /** Imported under its folder's name. */
  folderEntry?: RegExp;
  /** Its header comment speaks for a folder. This one is matched against the path from that folder. */
  folderFront?: RegExp;
  /** Where a web server enters the application. */
  webEntry?: RegExp;
  /** Declares what other files define. Search marks it down a little, and what is `aside` further. */
  declarations?: RegExp;
  aside?: RegExp;
  tooling?: RegExp;
  generated?: RegExp;
  /** Matches the folders that only spell a package's name, and so say nothing of a file's role. */
  packageFolders?: RegExp;
  /** A framework, and not the team, decides the case of the functions' names. */
  components?: RegExp;
}

export interface Habits {
  /** Between two definitions at the top of a file; otherwise one. */
  blankLines?: number;
  testsBesideCode?: boolean;
  /** The case of a name is no matter of style. */
  caseIsVisibility?: boolean;
  /** The files of a folder use each other's names freely, which is no import cycle. */
  filesShareNames?: boolean;
  /** A script that others import is a library, even if it ends in a demo or can start a server. */
  importedScriptsAreLibraries?: boolean;
  /** A folder named `docs` may hold a package of the product. */
  codeInDocsFolder?: boolean;
}

/** How the documents recognise the language's tools. Single patterns are joined as those for paths are. */
export interface ToolRules {
  styleConfigs?: [tool: string, path: RegExp][];
  /** The names of linters and formatters among a manifest's `tools`. */
  styleTools?: string[];
  /** Matches the name of a dependency. */
  testLibraries?: RegExp;
  testSettings?: RegExp;
  coverageSettings?: RegExp;
  testSupport?: [label: string, path: RegExp][];
  /** The words by which a command in CI runs tests, and those by which it publishes. */
  testCommand?: RegExp;
  publishCommand?: RegExp;
  /** Files at the root that pin a version, with what they pin. */
  versionFiles?: Record<string, string>;
  /** Config files that read environment variables, with a pattern that captures the name on a line. */
  variableFiles?: [path: RegExp, read: RegExp][];
}
