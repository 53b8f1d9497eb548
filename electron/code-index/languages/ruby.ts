import { posix } from 'node:path';
import { Declarations } from '../language-kit/declarations';
import type { Ecosystem } from '../language-kit/ecosystem';
import { commandsBy, type Route, variablesBy } from '../language-kit/findings';
import type { Language } from '../language-kit/language';
import { type LinkedFile, type LinkedFiles, type Links, mentionsBy, type Resolver } from '../language-kit/links';
import { blocksAround, firstDeclared, firstGroup, type ManifestDetails } from '../language-kit/manifest';
import { blocksAroundRoutes, type Prefixes, routesBy } from '../language-kit/routes';
import { DOUBLE, HASH, lexer, SINGLE, type SourceText } from '../language-kit/source-text';
import { asName, standIns } from '../language-kit/stand-ins';
import type { ParsedSource } from '../language-kit/symbols';
import type { TextFile } from '../language-kit/text-file';

const SINATRA_ROUTES = [
  /(?<=^[ \t]{0,20})(?<method>get|post|put|patch|delete)[ (]['"](?<path>[^'"\n]+)['"]\)?(?:\s+do\b|\s*=>|,\s*to:)/gm,
];
/** In a Rails routes file, a verb needs no handler to be a route. */
const RAILS_ROUTE =
  /(?<=^[ \t]{1,20})(?<method>get|post|put|patch|delete|resources?|root)\b(?:(?<=root)|[ (][:'"](?<path>[^'"\s,]*))/gm;
const ROUTE_BLOCKS = [
  /\b(?<kind>namespace|scope|resources?)[ (](?:path: )?[:'"](?<prefix>[\w/:-]+)(?![\w/:-]| =>).{0,200} do\b/g,
  /\b(?<kind>collection) do\b/g,
];

/** In Rails, what stands under `resources` belongs to one record, unless it is marked as for the collection. */
const fromResources: Prefixes = (source) => {
  const blocksOf = blocksAroundRoutes(source, ROUTE_BLOCKS);
  return (route) =>
    blocksOf(route).map(({ kind, prefix }, position, around) => {
      const inner = around[position + 1];
      const isForAll = inner ? inner.kind === 'collection' : source.line(route.line).includes(':collection');
      return kind === 'resources' && !isForAll ? `${prefix}/:id` : prefix;
    });
};

function findRoutes(source: SourceText): Route[] {
  return routesBy(source.text.includes('routes.draw') ? [RAILS_ROUTE] : SINATRA_ROUTES, {
    prefixes: [fromResources],
    verb: ({ method }) => method?.replace('root', 'get'),
  })(source);
}

const CONSTANT = /(?<!\w|\w::|\b(?:class|module) )[A-Z]\w*(?:::[A-Z]\w*[a-z]\w*)*/g;

/** Rails loads a constant when code under `app/` names it, from the file that is named after it. */
function linksIn({ imports, symbols }: ParsedSource, source: SourceText): Links {
  const stem = /([^/]*)\.rb$/.exec(source.path)?.[1]?.replaceAll('_', '');
  return {
    imports,
    declares: symbols
      .filter(({ kind, name }) => /class|module/.test(kind) && name.split(':').at(-1)?.toLowerCase() === stem)
      .map(({ qualifiedName }) => qualifiedName.replaceAll('::', '.')),
    mentions: /(^|\/)app\//.test(source.path)
      ? mentionsBy(source, CONSTANT).map(([name, line]) => [name.replaceAll('::', '.'), line])
      : undefined,
  };
}

function resolver(project: LinkedFiles, files: LinkedFile[]): Resolver {
  const constants = new Declarations(files);
  return {
    imported: ({ path }, { specifier }) => [
      specifier.startsWith('.')
        ? project.find(posix.join(posix.dirname(path), specifier), ['.rb', ''])
        : project.nearest(path, `${specifier}.rb`, (prefix) => /(^|\/)(lib|test|spec)\/$/.test(prefix)),
    ],
    implied: (file) => constants.implied(file),
  };
}

/** A Gemfile or a gemspec. */
function readGems(file: TextFile): ManifestDetails {
  const gems = file.matches(/^\s*(gem|\w+\.add_\w*dependency)[\s(]+['"]([\w.-]+)['"](?:\s*,\s*['"]([^'"]+))?(.*)/);
  // A gem's own needs are in its gemspec, so its Gemfile adds only tools.
  const onlyTools = /^gemspec\b/m.test(file.text);
  return {
    name: firstGroup(file, /\.name\s*=\s*['"]([^'"]+)/) ?? firstGroup(file, /Specification\.new[\s(]+['"]([^'"]+)/),
    description: firstGroup(file, /\.(?:summary|description)\s*=\s*['"]((?:[^'"#]|\b'\b)+)['"]/),
    runtimes: firstDeclared(file, 'Ruby', /(?:^ruby\s+|required_ruby_version\s*=\s*)['"]([^'"]+)/),
    dependencies: [...gems].map(({ groups: [call, name = '', version = '', options], ...place }) => {
      const block = blocksAround(file, place).join(' ');
      return {
        name,
        version,
        development: onlyTools || /development|:test|:doc/.test(`${call} ${options} ${block}`),
        ...place,
      };
    }),
  };
}

const bundler: Ecosystem = {
  name: 'Bundler',
  manifests: [[/(\.gemspec|(^|\/)Gemfile)$/, readGems]],
  lockFiles: { 'Gemfile.lock': 'bundle' },
  commands({ path, dependencies }) {
    if (posix.basename(path) !== 'Gemfile') return {};
    const usesRspec = dependencies.some(({ name }) => name.startsWith('rspec'));
    return { install: 'bundle install', test: usesRspec ? 'bundle exec rspec' : undefined };
  },
  launchers: ({ matching, uses }) =>
    (uses(/^rails$/) ? matching(/^bin\/rails$/) : []).map((path) => ({
      path,
      folder: '.',
      commands: { run: 'bin/rails server', test: uses(/^rspec/) ? undefined : 'bin/rails test' },
    })),
  taskFile: [/^Rakefile$/, 'bundle exec rake', /^(?:task|[\w:]+Task\.(?:new|create))[ (]:?(\w+)/],
  libraryFiles: (stem) => [`lib/${stem}.rb`],
  importers: /\.rb$/,
};

export const ruby: Language = {
  id: 'ruby',
  name: 'Ruby',
  extensions: ['rb', 'rake', 'gemspec', 'ru'],
  grammar: {
    wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-ruby.wasm',
    query: `
(comment) @comment
(heredoc_body) @tail
(call !receiver arguments: (argument_list . [(method) (singleton_method)] @wrapped .)) @wrapper
(class name: (_) @name) @class
(module name: (_) @name) @module
(method name: (_) @name) @function
(singleton_method name: (_) @name) @method
(assignment left: (constant) @name) @constant
(body_statement (identifier) @private (#eq? @private "private"))
(call method: (identifier) @_call arguments: (argument_list (string) @import) (#any-of? @_call "require" "autoload"))
((call method: (identifier) @_call arguments: (argument_list . (string) @import)) (#eq? @_call "require_relative") (#set! prefix "./"))
`,
    // Symbols such as `:$'`.
    simplified: standIns([/(?<=:)\$[^\w\s-]/g, asName]),
    isExported: () => true,
    modulesAreTypes: true,
    directive: /^(frozen_string|rubocop:|(en)?coding[:=])/i,
  },
  lexer: lexer(HASH, String.raw`<<[~-]['"]?([A-Z_]+)[^]*?(?:\n[ \t]*\2\b|$)`, DOUBLE, SINGLE),
  facts: {
    routes: [findRoutes],
    commands: [
      commandsBy([
        /(?<=^[ \t]{0,20})desc ['"](?<name>[a-z][\w:-]*)[^'"\n]*['"],\s*(?<quote>['"])(?<description>.{1,200}?)\k<quote>/gm,
      ]),
    ],
    variables: [variablesBy([/\bENV(?:\[|\.fetch[( ])['"](\w+)['"](?!\]\s*=[^=])/g])],
    testCases: [/(?<=^[ \t]{0,40})(?:(?:it|specify|test)[ (]['"{]|def test_)/gm],
    disabledTests: [/\bx(?:it|describe|context) ['"]/g],
    swallowedErrors: [/\brescue nil\b/g],
  },
  imports: { fromTree: linksIn, resolver },
  paths: { webEntry: /(^|\/)config\.ru$/, tooling: /(^|\/)(Rakefile|Gemfile|[\w-]+\.gemspec)$/ },
  ecosystems: [bundler],
  tools: {
    styleConfigs: [
      ['RuboCop', /(^|\/)\.rubocop\.yml$/],
      ['Standard Ruby', /^\.standard\.yml$/],
    ],
    testLibraries: /^(rspec(-rails)?|minitest|capybara|simplecov)$/,
    testSettings: /(^|\/)\.rspec$/,
    testCommand: /rspec/,
    publishCommand: /gem push/,
    versionFiles: { '.ruby-version': 'ruby' },
  },
};
