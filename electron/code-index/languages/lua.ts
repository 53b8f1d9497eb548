import { variablesBy } from '../language-kit/findings';
import type { Language } from '../language-kit/language';
import { byPath } from '../language-kit/links';
import { DOUBLE, lexer, SINGLE } from '../language-kit/source-text';

const LONG = String.raw`\[=*\[[^]*?(?:\]=*\]|$)`;

export const lua: Language = {
  id: 'lua',
  name: 'Lua',
  extensions: ['lua'],
  grammar: {
    wasm: '@tree-sitter-grammars/tree-sitter-lua/tree-sitter-lua.wasm',
    query: `
(comment) @comment
(function_definition) @scope
(variable_declaration (assignment_statement) @wrapped) @wrapper
(function_declaration name: (_) @name parameters: (_) . (_)? @body) @function
(assignment_statement (variable_list . [(identifier) (dot_index_expression)] @name .) (expression_list . (function_definition) .)) @function
(field name: (identifier) @name value: (function_definition)) @function
(chunk (variable_declaration (assignment_statement (variable_list . (identifier) @name .)) @variable))
(function_call name: (identifier) @_call arguments: (arguments . (string) @import .) (#eq? @_call "require"))
`,
    isExported: (_name, header) => !/\blocal\b/.test(header),
    plainName: (written) => written.replace(/[.:]/g, '::'),
    importingValue: /^[^=]*=\s*require\b/,
    directive: /^(luacheck:|@diagnostic|stylua:)/,
  },
  lexer: lexer(`--(?:${LONG}|.*)`, LONG, DOUBLE, SINGLE),
  facts: {
    variables: [variablesBy([/\bos\.getenv\(? ?["'](\w+)/g])],
    testCases: [/(?<![\w.:])it\(\s*["']/g],
    disabledTests: [/(?<![\w.:])pending\(\s*["']/g],
  },
  imports: {
    resolver: byPath((project, from, { specifier }) => {
      const stem = specifier.replaceAll('.', '/');
      const isRoot = (prefix: string): boolean => /(^|\/)(lua|src|lib)\/$/.test(prefix) || from.startsWith(prefix);
      return [project.nearest(from, `${stem}.lua`, isRoot) ?? project.nearest(from, `${stem}/init.lua`, isRoot)];
    }),
  },
  paths: { folderEntry: /(^|\/)init\.lua$/ },
};
