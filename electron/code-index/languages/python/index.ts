import type { Language } from '../../language-kit/language';
import { byPath } from '../../language-kit/links';
import { DOUBLE, lexer, SINGLE, TRIPLE } from '../../language-kit/source-text';
import { facts } from './facts';
import { resolveModule } from './imports';
import { indentationErrors } from './indentation';
import { packaging } from './packaging';

export const python: Language = {
  id: 'python',
  name: 'Python',
  extensions: ['py', 'pyi', 'pyw'],
  server: {
    languages: 'Python',
    install: 'Run `npm install -g pyright`',
    callsByBuiltNames: true,
    projectFiles: ['pyrightconfig.json', 'pyproject.toml', 'setup.py', 'setup.cfg', 'manage.py'],
    servers: [
      {
        name: 'pyright',
        programs: ['pyright-langserver', 'basedpyright-langserver'],
        args: ['--stdio'],
        ignoresOverrides: true,
        interpreter: ['python3', 'python'],
        env: { PYTHONDONTWRITEBYTECODE: '1', PYRIGHT_PYTHON_IGNORE_WARNINGS: '1', npm_config_offline: 'true' },
        settings: { python: { pythonPath: '{interpreter}', analysis: { autoSearchPaths: true } } },
      },
    ],
  },
  grammar: {
    wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-python.wasm',
    maxDepth: 8,
    query: `
(comment) @comment
(decorated_definition definition: (_) @wrapped) @wrapper
(function_definition name: (_) @name body: (_) @body) @function
(class_definition name: (_) @name body: (_) @body) @class
(module (expression_statement (assignment left: (identifier) @name) @variable))
(module . (comment)* . (expression_statement (string) @docstring))
(block . (expression_statement (string) @docstring))
(import_statement name: [(dotted_name) @import (aliased_import name: (_) @import)])
(import_from_statement module_name: (_) @import name: [(dotted_name) @imported (aliased_import name: (_) @imported)])
(import_from_statement module_name: (_) @import (wildcard_import))
`,
    isExported: (name) => !name.startsWith('_') || name.endsWith('__'),
    directive: /^(type:|(en)?coding[:=]|pylint|ruff:|flake8|noqa)/i,
    moreErrors: indentationErrors,
  },
  lexer: lexer('#.*', TRIPLE, DOUBLE, SINGLE),
  facts,
  imports: { resolver: byPath(resolveModule) },
  paths: {
    folderEntry: /(^|\/)__init__\.pyi?$/,
    folderFront: /^__init__\.py$/,
    declarations: /\.pyi$/,
    tooling: /(^|\/)(setup|noxfile)\.py$|^bin\/.*\.py$/,
    generated: /_pb2\.py$/,
  },
  habits: { blankLines: 2, importedScriptsAreLibraries: true },
  ecosystems: [packaging],
  tools: {
    styleConfigs: [
      ['Ruff', /(^|\/)\.?ruff\.toml$/],
      ['Flake8', /(^|\/)\.flake8$/],
      ['Pylint', /(^|\/)\.?pylintrc$/],
      ['mypy', /(^|\/)\.?mypy\.ini$/],
    ],
    styleTools: ['ruff', 'black', 'isort', 'mypy', 'pyright', 'pylint', 'flake8'],
    testLibraries: /^(pytest|hypothesis|tox|nox|coverage|pytest-cov)$/,
    testSettings: /(^|\/)(pytest|tox)\.ini$/,
    coverageSettings: /(^|\/)\.coveragerc/,
    testSupport: [['Shared pytest fixtures', /(^|\/)conftest\.py$/]],
    testCommand: /py\.?test|tox/,
    publishCommand: /(poetry|uv) (run )?(\w+:)?publish|twine upload/,
    versionFiles: { '.python-version': 'python' },
  },
};
