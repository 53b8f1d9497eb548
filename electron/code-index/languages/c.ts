import { posix } from 'node:path';
import type { Ecosystem } from '../language-kit/ecosystem';
import { variablesBy } from '../language-kit/findings';
import type { BracketRules, FactRules, GrammarRules, Language } from '../language-kit/language';
import { byPath, type ImportRules } from '../language-kit/links';
import { firstDeclared, type ManifestDetails } from '../language-kit/manifest';
import { CHARACTER, DOUBLE, lexer, SLASHES } from '../language-kit/source-text';
import { blank, oneBranch, standIns } from '../language-kit/stand-ins';
import type { TextFile } from '../language-kit/text-file';

/** A declarator sits inside one more node for each `*` or `&` of its type. */
function declarators(inner: string, references = false): string {
  const pointer = (to: string): string => `(pointer_declarator declarator: ${to})`;
  return `[${inner} ${pointer(inner)} ${pointer(pointer(inner))} ${references ? `(reference_declarator ${inner})` : ''}]`;
}

const FUNCTION = '(function_declarator declarator: (_) @name)';

const COMMON = `
(comment) @comment
(type_definition declarator: ${declarators('(type_identifier) @name')}) @type
(type_definition declarator: (array_declarator declarator: (type_identifier) @name)) @type
(type_definition declarator: ${declarators('(function_declarator declarator: [(type_identifier) @name (parenthesized_declarator (pointer_declarator declarator: (_) @name))])')}) @type
(struct_specifier name: (_) @name body: (_)) @struct
(union_specifier name: (_) @name body: (_)) @struct
(enum_specifier name: (_) @name body: (_)) @enum
(preproc_function_def name: (_) @name) @macro
(preproc_def name: (_) @name value: (_)) @constant
(preproc_include path: (_) @import)
`;

const BRACKETS: BracketRules = {
  // Numbers, for the `'` that may group their digits.
  inert:
    /\/\/(?:\\\r?\n|.)*|#(?:\\\r?\n|\/\/.*|"(?:[^"\\\n]|\\.)*"|\/\*[^]*?\*\/|.)*|\b\d[\w']*|'(?:[^'\\\n]|\\.){1,8}'/,
  quote: /R"[^\s()\\"]{0,16}\(|"/,
  stringOf: (quote) =>
    quote === '"' ? { end: '"', escape: '\\' } : { end: `)${quote.slice(2, -1)}"`, spansLines: true },
  readings: (text) => [oneBranch(text), oneBranch(text, 'other')],
};

const CLASS_MACROS =
  /(?<=\b(class|struct|union|enum)\s{1,9})(?:(?!class\b|struct\b)\w+(?:\([^()\n]*(?:\([^()\n]*\))?\))?\s+){1,3}?(?=(?!final\b)([A-Za-z_]\w*)(?:<[^;{}\n]*>)?\s*(?:final\s*)?(?::(?!:)|\{))/g;

/** A macro before a class's name makes it read as a function. `struct POINT origin {}` is a variable, though. */
function withoutClassMacros(text: string): string {
  return text.replace(CLASS_MACROS, (written, keyword: string, name: string) => {
    const isMacro =
      /^(__\w+|[A-Z_][A-Z\d_]+)\b/.test(written) && (/^[A-Z]/.test(name) || /API|EXPORT|\(/.test(written));
    return isMacro || (keyword === 'class' && /^[A-Z_]/.test(written)) ? blank(written) : written;
  });
}

/** Without the arguments of a template, or the parameters of a conversion. */
function plainName(written: string): string {
  if (/\boperator\b/.test(written)) return written.replace(/(?<=\boperator \w[^(]*)\(.*/s, '');
  const shorter = written.replace(/\s*<[^<>]*>/g, '');
  return shorter === written ? written : plainName(shorter);
}

const MACRO = String.raw`\b_*[A-Z][A-Z\d_]{2,}\b`;
const ARGUMENTS = String.raw`\((?:[^()\n]|\([^()\n]*\))*\)`;
const macros = (before: string, macro: string, after: string): [RegExp, typeof blank] => [
  new RegExp(String.raw`(?=${MACRO})(?<=${before})(?<!#.{0,200})${macro}(?=${after})`, 'g'),
  blank,
];

/** Macros that annotate a declaration: alone on a line, before its type, before its name, or after it. */
const withoutAnnotations = standIns(
  [/(?<=[*>] ?)\w*_(?:[nN]onnull|[nN]ullable)\b/g, blank],
  macros(
    String.raw`^\s?|(?:[;{}/]|\n|(?:#|//).{0,200})\r?\n[ \t]{0,40}`,
    `(?=[A-Z]+_)${MACRO}`,
    String.raw`\r?\n\s*(?:[\n#/}]|namespace|class|struct|enum|using|inline|constexpr|template|public|private|static|typedef)`,
  ),
  macros(
    String.raw`(?:^\s?|\n|\b(?:static|inline|extern|explicit|virtual))[ \t]{0,40}`,
    MACRO,
    String.raw`\s+(?:const )?(?!const\b)[\w:]+(?:<[^;(){}]{0,200}>)?[\s*&]+~?\w`,
  ),
  macros(String.raw`(?:\b(?:void|int|char|bool|long|double|\w{1,40}_t)|\w ?\*) `, MACRO, String.raw`\s+\*?\w+\(`),
  macros(
    String.raw`(?:\)|\b(?:const|noexcept|override))\s{1,60}`,
    `(?=[A-Z]+_)${MACRO}(?:${ARGUMENTS})?`,
    String.raw`\s*(?:[;{]|: |${MACRO})`,
  ),
  macros(String.raw`[\w>*&] [*&]?[a-z]\w{0,60}\s{1,60}`, `(?=[A-Z]+_)${MACRO}${ARGUMENTS}`, String.raw`\s*[;=]`),
);

const GRAMMAR: Omit<GrammarRules, 'wasm' | 'query'> = {
  isExported: (_name, header, parent) => parent !== undefined || !/\bstatic\b/.test(header),
  prelude: /#(pragma|ifndef|define) .*/,
  simplified: withoutAnnotations,
  confirmedBy: BRACKETS,
};

export const C_LEXER = lexer(SLASHES, DOUBLE, CHARACTER);

export const C_FACTS: FactRules = {
  variables: [variablesBy([/getenv\("(\w+)"\)/g])],
  testCases: [/^(?:TEST(?:_F|_P|_CASE)?|TYPED_TEST|BOOST_AUTO_TEST_CASE)\(/gm],
  programStarts: [/^(?:int\s+)?main\(/gm],
};

const imports: ImportRules = {
  resolver: byPath((project, from, { specifier }) => [
    project.find(posix.join(posix.dirname(from), specifier), ['']) ?? project.nearest(from, specifier),
  ]),
};

function readCMakeLists(file: TextFile): ManifestDetails {
  const packages = file.matches(/^\s*find_package\s*\(\s*([\w-]+)(?:\s+(\d[\d.]*))?/i);
  return {
    name: /^\s*project\s*\(\s*"?([\w.+-]+)/im.exec(file.text)?.[1],
    runtimes: firstDeclared(file, 'CMake', /^\s*cmake_minimum_required\s*\(\s*VERSION\s+(\d+(?:\.\d+)*)/i).map(
      (least) => ({
        ...least,
        value: `>=${least.value}`,
      }),
    ),
    dependencies: [...packages].map(({ groups: [name = '', version = ''], ...place }) => ({
      name,
      version,
      development: /^(GTest|Catch2|doctest|benchmark|Doxygen|Git)$/.test(name),
      ...place,
    })),
    // Indented, it depends on an option, and a plain build may have no tests.
    tools: firstDeclared(file, 'ctest', /^(enable_testing|include\s*\(\s*CTest)\b/i),
  };
}

const cmake: Ecosystem = {
  name: 'CMake',
  manifests: [[/^CMakeLists\.txt$/, readCMakeLists]],
  commands: ({ tools }) => ({
    build: 'cmake -B build && cmake --build build',
    test: tools.length > 0 ? 'ctest --test-dir build' : undefined,
  }),
};

const server: Language['server'] = {
  languages: 'C and C++',
  install:
    'Install clangd (`apt install clangd` or `brew install llvm`), and have the build write compile_commands.json',
  // Its background index would be stored in the project.
  servers: [
    {
      name: 'clangd',
      programs: ['clangd'],
      args: [
        '--background-index=false',
        '--limit-references=0',
        '--limit-results=0',
        '--rename-file-limit=0',
        '--log=error',
      ],
      readsOnDemand: true,
    },
  ],
};

export const cFamily: Language[] = [
  {
    id: 'c',
    name: 'C',
    extensions: ['c'],
    server,
    grammar: {
      ...GRAMMAR,
      wasm: 'tree-sitter-c/tree-sitter-c.wasm',
      query: `${COMMON} (function_definition declarator: ${declarators(FUNCTION)}) @function`,
    },
    lexer: C_LEXER,
    facts: C_FACTS,
    imports,
    paths: { declarations: /\.h$/ },
    ecosystems: [cmake],
    tools: {
      styleConfigs: [
        ['clang-format', /(^|\/)\.clang-format$/],
        ['clang-tidy', /(^|\/)\.clang-tidy$/],
      ],
      testCommand: /ctest/,
    },
  },
  {
    id: 'cpp',
    name: 'C++',
    extensions: ['h', 'cc', 'cpp', 'cxx', 'hh', 'hpp', 'hxx'],
    server,
    grammar: {
      ...GRAMMAR,
      wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-cpp.wasm',
      codeOf: withoutClassMacros,
      plainName,
      query: `${COMMON}
(template_declaration [(function_definition) (class_specifier) (struct_specifier) (alias_declaration) (template_declaration)] @wrapped) @wrapper
(linkage_specification body: (function_definition) @wrapped) @wrapper
(function_definition declarator: ${declarators(FUNCTION, true)}) @function
(function_definition declarator: (operator_cast) @name) @function
(field_declaration declarator: ${declarators('(function_declarator declarator: (field_identifier) @name)', true)}) @method
(class_specifier name: (_) @name body: (_)) @class
(alias_declaration name: (_) @name) @type
(namespace_definition name: (_) @package)
`,
    },
    lexer: C_LEXER,
    facts: C_FACTS,
    imports,
  },
];
