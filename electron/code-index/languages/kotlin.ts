import type { FactRules, GrammarRules, Language } from '../language-kit/language';
import { importsBy, type Links, mentionsBy } from '../language-kit/links';
import type { SourceText } from '../language-kit/source-text';
import { asName, blank, standIns } from '../language-kit/stand-ins';
import { JVM_FACTS, JVM_LEXER, jvmResolver } from './java';

const IMPORT = /^import +([\w.]*\w)/gm;
/** Others name the `expect` declaration, never a platform's `actual` one. */
const DECLARATION =
  /^(?:(?!actual|private)[a-z]+ ){0,4}(?:class|interface|object|typealias|va[lr]|fun(?! interface)) +(?:<[^\n(]{1,80}?> +)?(?:[\w.<>?]{1,80}\.)?(\w+)/gm;

/** By pattern, which holds where the grammar fails too. */
function linksIn(source: SourceText): Links {
  const names = (pattern: RegExp) => source.find(pattern).map(({ 1: name = '' }) => name);
  return {
    package: names(/^package +([\w.]+)/gm)[0],
    imports: importsBy(source, IMPORT),
    declares: names(DECLARATION),
    mentions: mentionsBy(source, /(?<![\w.])[A-Z]\w+/g),
  };
}

const grammar: GrammarRules = {
  wasm: '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
  query: `
[(line_comment) (block_comment)] @comment
[(lambda_literal) (anonymous_initializer) (getter) (setter)] @scope
(package_header (qualified_identifier) @package)
(import (qualified_identifier) @import)
(class_declaration "interface" name: (_) @name (class_body)? @body) @interface
(class_declaration name: (_) @name (enum_class_body) @body) @enum
(class_declaration name: (_) @name (class_body)? @body) @class
(object_declaration name: (_) @name (class_body)? @body) @class
(companion_object name: (_) @name (class_body)? @body) @class
(type_alias type: (_) @name) @type
(function_declaration name: (_) @name (function_body)? @body) @function
(secondary_constructor "constructor" @name (block)? @body) @method
(class_parameter ["val" "var"] (identifier) @name) @property
(source_file (property_declaration "val" (variable_declaration (identifier) @name)) @constant)
(source_file (property_declaration (variable_declaration (identifier) @name)) @variable)
(property_declaration (variable_declaration (identifier) @name)) @property
`,
  // After an annotation, the grammar may take a class for an expression, and see no error.
  annotations:
    /^context\(.*\)$|(?=@)(?<=^[ \t\uFEFF]*)(?:[ \t]*@(?!file:)[\w.:]+(?:\((?:"(?:[^"\\\n]|\\.)*"|[^()"]|\((?:"[^"\n]*"|[^()"])*\))*\))?(?![\w.:(<[]))+/gm,
  simplified: standIns(
    [/\${2,9}(?=")/g, blank],
    // Names that are, or start like, keywords.
    [/\b(?:in|is|as)(?=\d)|\b(?:open|get|set|data|value|inner|final|actual|expect)(?=[(.])(?<=[{=] \w+)/g, asName],
    // Calls that read as a property's accessors.
    [/\b(?:get(?=\([^)]| \{)|set(?=\([^)\n]*,))/g, asName],
    // A primary constructor on a line of its own.
    [/(?<=\bclass \w{1,80}(?:<[^\n]{1,80}>)?)\s+(?=(?:[a-z]+ ){0,3}constructor\b)/g, (gap) => ' '.repeat(gap.length)],
  ),
  isExported: (_name, header) => !/\b(private|internal)\b/.test(header),
  plainName: (written) => written.replaceAll('`', ''),
  prelude: /@file:.*/,
  confirmedBy: {
    inert: /\/\/.*|`[^`\n]*`|'(?:[^'\\\n]|\\.\w{0,4})'/,
    commentsNest: true,
    quote: /\${0,9}"(?:"")?/,
    stringOf(quote) {
      const hole = `${/^\$+/.exec(quote)?.[0] ?? '$'}{`;
      return quote.endsWith('"""') ? { end: '"""', hole, spansLines: true } : { end: '"', hole, escape: '\\' };
    },
  },
};

const facts: FactRules = { ...JVM_FACTS, programStarts: [...JVM_FACTS.programStarts, /^fun main\(/gm] };

export const kotlin: Language[] = [
  {
    id: 'kotlin',
    name: 'Kotlin',
    extensions: ['kt'],
    grammar,
    lexer: JVM_LEXER,
    facts,
    imports: { fromTree: (_parsed, source) => linksIn(source), fromText: linksIn, resolver: jvmResolver },
    paths: { packageFolders: /(?<=(^|\/)src\/\w+\/kotlin\/).*\// },
    tools: { styleConfigs: [['detekt', /(^|\/)detekt\.ya?ml$/]] },
  },
  // Nearly always a Gradle build, and not the project's code.
  { id: 'kotlin-script', extensions: ['kts'], grammar, lexer: JVM_LEXER, facts },
];
