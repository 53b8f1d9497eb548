import { declaredLinks } from '../language-kit/declarations';
import type { GrammarRules, Language } from '../language-kit/language';
import { importsBy, type Links, mentionsBy } from '../language-kit/links';
import type { SourceText } from '../language-kit/source-text';
import type { ParsedSource } from '../language-kit/symbols';
import { JVM_FACTS, JVM_LEXER, jvmResolver } from './java';

const grammar: GrammarRules = {
  wasm: 'tree-sitter-scala/tree-sitter-scala.wasm',
  query: `
[(comment) (block_comment)] @comment
[(block) (indented_block) (lambda_expression) (case_block)] @scope
(package_clause name: (_) @package)
(class_definition name: (_) @name) @class
(object_definition name: (_) @name) @module
(package_object name: (_) @name) @module
(trait_definition name: (_) @name) @trait
(enum_definition name: (_) @name) @enum
(type_definition name: (_) @name) @type
(function_definition name: (_) @name) @function
(function_declaration name: (_) @name) @function
(given_definition name: (_) @name) @constant
(val_definition pattern: (identifier) @name) @property
(var_definition pattern: (identifier) @name) @property
(val_declaration name: (_) @name) @property
(var_declaration name: (_) @name) @property
`,
  isExported: (_name, header) => !/\bprivate\b/.test(header),
  plainName: (written) => written.replaceAll('`', ''),
  modulesAreTypes: true,
  confirmedBy: {
    inert: /\/\/.*|`[^`\n]*`|'(?:[^'\\\n]|\\.\w{0,4})'/,
    commentsNest: true,
    quote: /\w?"(?:"")?/,
    stringOf(quote) {
      const hole = quote.startsWith('"') ? undefined : '${';
      return quote.endsWith('"""') ? { end: '"""', hole, spansLines: true } : { end: '"', hole, escape: '\\' };
    },
  },
};

function linksIn(parsed: ParsedSource, source: SourceText): Links {
  const imports = importsBy(source, /\bimport +(\w+(?:\.(?!_\b)\w+)*)/g);
  // Several clauses spell one package.
  const steps = source.find(/^package +(?!object\b)([\w.]+)/gm).map(({ 1: step }) => step);
  const mentions = mentionsBy(source, /(?<![\w.])[A-Z]\w+/g);
  return declaredLinks({ ...parsed, imports, mentions, package: steps.join('.') });
}

export const scala: Language = {
  id: 'scala',
  name: 'Scala',
  extensions: ['scala'],
  grammar,
  lexer: JVM_LEXER,
  facts: {
    ...JVM_FACTS,
    testCases: [...JVM_FACTS.testCases, /(?<![\w.])(?:test|it|property)\(\s*s?"|(?<=" )in \{/g],
    programStarts: [/@main\b|\bextends (?:IO)?App\b|\bdef main\(/g],
  },
  imports: { fromTree: linksIn, resolver: jvmResolver },
  paths: { packageFolders: /(?<=(^|\/)src\/\w+\/scala\/).*\// },
};
