import { posix } from 'node:path';
import type { Language } from '../language-kit/language';
import { byPath } from '../language-kit/links';
import { DOUBLE, HASH, lexer, SINGLE } from '../language-kit/source-text';
import { asName, standIns } from '../language-kit/stand-ins';

/** The grammar knows only some of what may stand in one. They nest. */
const EXPANSION = /\$\{[^{}\n]+\}/g;
const asVariable = (written: string): string => `$a${asName(written.slice(2))}`;

const SHELL_LEXER = lexer(HASH, DOUBLE, SINGLE);

export const shell: Language[] = [
  {
    id: 'shell',
    extensions: ['sh', 'bash'],
    grammar: {
      wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm',
      query: `
(comment) @comment
(function_definition name: (_) @name) @function
(program (variable_assignment name: (variable_name) @name) @variable)
(program (declaration_command (variable_assignment name: (variable_name) @name)) @variable)
(command name: (command_name) @_command . argument: (_) @import (#any-of? @_command "source" "."))
`,
      simplified: standIns([EXPANSION, asVariable], [EXPANSION, asVariable]),
      isExported: (name) => !name.startsWith('_'),
      directive: /^(shellcheck|vim?:)/,
      confirmedBy: 'bash',
    },
    lexer: SHELL_LEXER,
    facts: { testCases: [/^(?:function +)?test_?[A-Za-z]\w*\s*\(\)/gm] },
    imports: {
      resolver: byPath((project, from, { specifier }) => {
        // What a variable or a command gives is not known. It is usually the script's folder, or the project's.
        const path = specifier.replace(/^.*(?:[)}`]|\$\w+)"?\//, '').replaceAll('"', '');
        const beside = project.find(posix.join(posix.dirname(from), path), ['']);
        return [path.startsWith('/') ? undefined : (beside ?? project.find(posix.normalize(path), ['']))];
      }),
    },
    paths: { tooling: /^bin\/.*\.sh$/ },
  },
  // Too unlike bash for its grammar.
  { id: 'zsh', extensions: ['zsh'], lexer: SHELL_LEXER },
];
