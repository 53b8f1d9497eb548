import { Declarations, declaredLinks } from '../language-kit/declarations';
import { EMPTY_CATCH, variablesBy } from '../language-kit/findings';
import type { GrammarRules, Language } from '../language-kit/language';
import { mentionsBy } from '../language-kit/links';
import { DOUBLE, lexer, SLASHES, TRIPLE } from '../language-kit/source-text';
import { asName, blank, standIns } from '../language-kit/stand-ins';

/** This build of the grammar misreads a `#` by what it has parsed before, so it is shown none. */
const withoutHashes = standIns(
  [/(?<!")(#{1,9})"(?:""\r?\n[^]*?(?:"""\1|$)|.*?"\1)|#\/.{0,2000}?\/#/g, (raw) => `0${blank(raw.slice(1))}`],
  [/(?=#)(?<=^[ \t\uFEFF]*)#(?:if|elseif|else|endif|error|warning)\b.*/gm, blank],
  [/(?<=#(?:un)?available\()[^()]*/g, blank],
  [/#(?=\w)/g, () => '_'],
  [/#/g, () => '+'],
);

const grammar: GrammarRules = {
  // The grammar's own package holds no WebAssembly.
  wasm: '@repomix/tree-sitter-wasms/out/tree-sitter-swift.wasm',
  isTooLargeToOptimise: true,
  query: `
[(comment) (multiline_comment)] @comment
[(lambda_literal) (computed_property) (willset_didset_block)] @scope
(import_declaration (identifier) @import)
(class_declaration "struct" name: (_) @name) @struct
(class_declaration "enum" name: (_) @name) @enum
(class_declaration "extension" name: (_) @name) @impl
(class_declaration name: (_) @name) @class
(protocol_declaration name: (_) @name) @interface
(typealias_declaration "typealias" . (type_identifier) @name) @type
(associatedtype_declaration "associatedtype" . (type_identifier) @name) @type
(function_declaration "func" . _ @name) @function
(protocol_function_declaration "func" . _ @name) @method
(init_declaration "init" @name) @method
(deinit_declaration "deinit" @name) @method
(subscript_declaration "subscript" @name (computed_property) @body) @method
(macro_declaration (simple_identifier) @name) @macro
(source_file (property_declaration (value_binding_pattern "let") name: (pattern (simple_identifier) @name)) @constant)
(source_file (property_declaration name: (pattern (simple_identifier) @name)) @variable)
(property_declaration name: (pattern (simple_identifier) @name)) @property
(protocol_property_declaration name: (pattern (simple_identifier) @name)) @property
`,
  codeOf: withoutHashes,
  simplified: standIns(
    [/\bnonisolated\(\w+\)|@unchecked\b|~(?=Copyable|Escapable)|(?<=\bthrows)\([\w. ]+\)/g, blank],
    [/\b(?:sending|consuming|borrowing|isolated|unsafe|consume|await) (?=[\w(@[])/g, blank],
    [/(?<=(?:[(,]|[\w)]:|=) ?)\(\)(?=[,)])|(?=\()(?<=\n[ \t]*)\(\)(?=\s*[\n/])/g, asName],
  ),
  isExported: (_name, header) => !/\b(file)?private\b(?!\()/.test(header),
  plainName: (written) => written.replace(/`|(?<=\w)<.*/gs, '').replace(/(?<=\w)\.(?=\w)/g, '::'),
  directive: /^(swiftlint:|swift-format-|swift-tools-version|MARK:)/,
  confirmedBy: {
    // A bare regular expression is told from a division by what stands before it.
    inert:
      /\/\/.*|`[^`\n]*`|#\/[^]{0,2000}?\/#|(?<=[(,=:] ?|\n[ \t]{0,80}|\b(?:return|try|case) )\/(?![\s*)])(?:[^/\\\n]|\\.)+\//,
    commentsNest: true,
    quote: /#{0,9}"(?:""(?=\s*\n))?/,
    stringOf(quote) {
      const hashes = quote.replaceAll('"', '');
      const end = quote.slice(hashes.length) + hashes;
      return { end, escape: `\\${hashes}`, hole: `\\${hashes}(`, spansLines: quote.endsWith('"""') };
    },
  },
};

/** A module is a folder of `Sources` or `Tests` in a package, and one at the top in an Xcode project. */
const moduleOf = (path: string): string =>
  (/(?:^|\/)(?:Sources|Tests)\/([^/]+)\//.exec(path) ?? /^([^/]+)\//.exec(path))?.[1] ?? '';

export const swift: Language = {
  id: 'swift',
  name: 'Swift',
  extensions: ['swift'],
  grammar,
  lexer: lexer(SLASHES, TRIPLE, DOUBLE),
  facts: {
    variables: [variablesBy([/(?:\bgetenv\(|\.environment\[|\bEnvironment\.get\()"(\w+)"/g])],
    testCases: [/(?<!@Test\b.{0,200}\s{0,20})\bfunc test\w*\(\)|@Test\b/g],
    disabledTests: [/\bthrow XCTSkip\(|@Test\([^\n]{0,200}\.disabled\(/g],
    programStarts: [/^@(?:main|UIApplicationMain|NSApplicationMain)\b/gm],
    swallowedErrors: [EMPTY_CATCH],
  },
  imports: {
    fromTree: (parsed, source) => ({
      ...declaredLinks({
        ...parsed,
        symbols: parsed.symbols.filter(({ kind, exported }) => exported && kind !== 'impl'),
      }),
      mentions: mentionsBy(source, /(?<![\w.])[A-Z]\w+/g),
    }),
    resolver: (_project, files) => new Declarations(files, { packageOf: ({ path }) => moduleOf(path) }),
  },
  paths: { tooling: /(^|\/)Package(@[\w.-]+)?\.swift$/ },
  habits: { filesShareNames: true },
  tools: { styleConfigs: [['SwiftLint', /(^|\/)\.swiftlint\.ya?ml$/]], testCommand: /swift test/ },
};
