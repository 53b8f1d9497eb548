import { posix } from 'node:path';
import { Declarations, declaredLinks } from '../language-kit/declarations';
import type { Ecosystem } from '../language-kit/ecosystem';
import { commandsBy, EMPTY_CATCH, variablesBy } from '../language-kit/findings';
import type { Language } from '../language-kit/language';
import type { LinkedFile, LinkedFiles, Resolver } from '../language-kit/links';
import { textAt, textsAt } from '../language-kit/loose-data';
import { declared, type ManifestDetails, readJsonManifest } from '../language-kit/manifest';
import { fromBlocks, routesBy } from '../language-kit/routes';
import { DOUBLE, HASH, lexer, SINGLE, SLASHES } from '../language-kit/source-text';
import type { TextFile } from '../language-kit/text-file';

const PATH = '[(string) (encapsed_string)] @import';
const JOINED_PATH = `(binary_expression right: ${PATH})`;
const INCLUDES = ['require', 'require_once', 'include', 'include_once'].flatMap((keyword) =>
  [PATH, JOINED_PATH, `(parenthesized_expression ${PATH})`, `(parenthesized_expression ${JOINED_PATH})`].map(
    (operand) => `((${keyword}_expression ${operand}) (#set! prefix "./"))`,
  ),
);

function readComposerJson(file: TextFile): ManifestDetails {
  const { json, dependencies, common } = readJsonManifest(file);
  const required = [...dependencies('require', false), ...dependencies('require-dev', true)];
  return {
    ...common,
    runtimes: declared(file, 'PHP', textAt(json, 'require', 'php'), /"php"\s*:/),
    dependencies: required.filter(({ name }) => name.includes('/')),
    programs: textsAt(json, 'bin').flatMap((path) => declared(file, path.split('/').at(-1) ?? path, path, '"bin"')),
  };
}

const composer: Ecosystem = {
  name: 'Composer',
  manifests: [[/(^|\/)composer\.json$/, readComposerJson]],
  lockFiles: { 'composer.lock': 'composer' },
  commands: () => ({ install: 'composer install', runScript: 'composer run' }),
  launchers: ({ matching, uses }) =>
    uses(/^laravel\/framework$/)
      ? matching(/^artisan$/).map((path) => ({ path, folder: '.', commands: { run: 'php artisan serve' } }))
      : [],
};

/** `require` names a file, and `use` a class. */
function resolver(project: LinkedFiles, files: LinkedFile[]): Resolver {
  const declarations = new Declarations(files);
  return {
    imported: (file, entry) => [
      entry.specifier.startsWith('./')
        ? project.find(posix.join(posix.dirname(file.path), entry.specifier), [''])
        : undefined,
      ...declarations.imported(file, entry),
    ],
    implied: (file) => declarations.implied(file),
  };
}

const ROUTES = [
  /(?:Route::|\$(?:app|router|group)->)(?<method>get|post|put|patch|delete|any|resource|apiResource)\(\s*['"](?<path>[^'"\n]*)['"]\s*,/g,
  /#\[Route\((?:path:\s*)?['"](?<path>[^'"\n]*)/g,
];
const ROUTE_GROUPS = [
  /(?:\bprefix\(|['"]prefix['"]\s*=>\s*|->group\()['"](?<prefix>[^'"\n]*)['"][^;]{0,300}?\bfunction\b/g,
];

export const php: Language = {
  id: 'php',
  name: 'PHP',
  extensions: ['php'],
  grammar: {
    wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-php.wasm',
    query: `
(comment) @comment
(namespace_definition name: (_) @package)
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(trait_declaration name: (_) @name) @trait
(enum_declaration name: (_) @name) @enum
(function_definition name: (_) @name) @function
(method_declaration name: (_) @name) @method
(const_declaration (const_element . (name) @name)) @constant
(property_declaration (property_element (variable_name (name) @name))) @property
(namespace_use_declaration (namespace_use_clause . [(name) (qualified_name)] @import))
(namespace_use_declaration (namespace_name) @import (namespace_use_group (namespace_use_clause . (_) @imported)))
${INCLUDES.join('\n')}
(named_type (name) @mention)
(base_clause (name) @mention)
(class_interface_clause (name) @mention)
(use_declaration (name) @mention)
(object_creation_expression (name) @mention)
(scoped_call_expression scope: (name) @mention)
`,
    isExported: (_name, header) => !/\bprivate\b/.test(header),
    prelude: /<\?php|declare\(.*/,
  },
  lexer: lexer(`${SLASHES}|${HASH}`, DOUBLE, SINGLE),
  facts: {
    routes: [
      routesBy(ROUTES, { prefixes: [fromBlocks(ROUTE_GROUPS)], verb: ({ method }) => method?.replace(/^api/, '') }),
    ],
    commands: [
      commandsBy([
        /(?:\$signature\s*=|AsCommand\(\s*(?:name:)?)\s*['"](?<name>[\w:-]+)(?:[^]{0,1000}?(?:\$description\s*=|\bdescription:)\s*(?<quote>['"])(?<description>.{1,200}?)\k<quote>[;,)\s])?/g,
      ]),
    ],
    variables: [variablesBy([/(?:\b(?:get)?env\(|\$_ENV\[)\s*['"](\w+)['"]/g])],
    testCases: [/function test\w+\(|#\[Test\]|^(?:it|test)\(['"]/gm],
    disabledTests: [/markTestIncomplete\(/g],
    swallowedErrors: [EMPTY_CATCH],
  },
  imports: { fromTree: declaredLinks, resolver },
  paths: { webEntry: /(^|\/)(public|web)\/index\.php$/ },
  ecosystems: [composer],
  tools: {
    styleConfigs: [
      ['PHPStan', /(^|\/)phpstan\.neon/],
      ['PHP_CodeSniffer', /(^|\/)\.?phpcs\.xml/],
      ['PHP CS Fixer', /(^|\/)\.php-cs-fixer/],
    ],
    testLibraries: /^(phpunit\/phpunit|pestphp\/pest)$/,
    testSettings: /(^|\/)phpunit\.xml(\.dist)?$/,
    testCommand: /phpunit/,
  },
};
