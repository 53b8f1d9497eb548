import { posix } from 'node:path';
import { Declarations, declaredLinks } from '../language-kit/declarations';
import type { Ecosystem } from '../language-kit/ecosystem';
import { commandsBy, EMPTY_CATCH, variablesBy } from '../language-kit/findings';
import type { Language } from '../language-kit/language';
import { listAt, textAt, valueAt } from '../language-kit/loose-data';
import { type Catalog, declared, type Manifest, type ManifestDetails } from '../language-kit/manifest';
import { fromHeaders, routesBy } from '../language-kit/routes';
import { CHARACTER, DOUBLE, lexer, type Match, SLASHES, type SourceText, TRIPLE } from '../language-kit/source-text';
import { asName, blank, oneBranch, standIns } from '../language-kit/stand-ins';
import type { TextFile } from '../language-kit/text-file';

const withoutNewSyntax = standIns(
  [/(?<=[(,]\s{0,40})params /g, blank],
  [/(?<=(?:[=(,:]|=>|\s\?\??|\breturn)\s{0,40})\[\]/g, asName],
);

const ROUTES = [
  /\[Http(?<method>Get|Post|Put|Patch|Delete)\b(?:\("(?<path>[^"\n]*)")?/g,
  /\.Map(?<method>Get|Post|Put|Patch|Delete)\(\s*"(?<path>[^"\n]*)"/g,
];
const CONTROLLERS = [/\[Route\("([^"\n]*)"\)\](?=[^{;]{0,300}\bclass\b)/g];

/** ASP.NET takes a path from a `Route` beside the verb, and fills in the names of the class and the method. */
function aspNetPath(source: SourceText, { index, groups }: Match, prefixes: string[]): string[] {
  const before = source.text.slice(0, index);
  const [, attributes = '', action] =
    /^([^]*?)\bpublic [^(=]*?(\w+?)(?:Async)?\(/.exec(source.text.slice(index, index + 1000)) ?? [];
  const around =
    (before
      .slice(-300)
      .split(/[{};]\s*\n/)
      .at(-1) ?? '') + attributes;
  const path = groups?.path ?? /\bRoute\("([^"\n]*)/.exec(around)?.[1] ?? '';
  const controller = /^class (\w+)Controller\b/.exec(source.text.slice(before.lastIndexOf('class '), index))?.[1];
  return [...(/^~?\//.test(path) ? [] : prefixes), path.replace(/^~/, '')].map((part) =>
    part.replace('[controller]', controller ?? '$&').replace('[action]', action ?? '$&'),
  );
}

/** A namespace sees the names of those around it. */
function withOuterNamespaces(own: string): string[] {
  return own.split('.').map((_, end, steps) => steps.slice(0, end + 1).join('.'));
}

const propertyOf = (project: unknown, key: string): string | undefined =>
  listAt(project, 'PropertyGroup').flatMap((group) => textAt(group, key) ?? [])[0];

const expanded = (project: unknown, text = ''): string =>
  text.replace(/\$\((\w+)\)/g, (whole, key: string) => propertyOf(project, key) ?? whole);

/** NuGet's central package management. */
function readNugetCatalog(file: TextFile): Catalog {
  const project = valueAt(file.xml(), 'Project');
  const entries = listAt(project, 'ItemGroup').flatMap((group) => listAt(group, 'PackageVersion'));
  const versions = new Map(entries.map((node) => [textAt(node, 'Include')?.toLowerCase(), textAt(node, 'Version')]));
  return ({ name, version }) => ({ version: version || expanded(project, versions.get(name.toLowerCase())) });
}

function readDotnetProject(file: TextFile): ManifestDetails {
  const project = valueAt(file.xml(), 'Project');
  const property = (key: string) => propertyOf(project, key);
  const name = posix.parse(file.path).name;
  const references = listAt(project, 'ItemGroup').flatMap((group) => listAt(group, 'PackageReference'));
  return {
    name: file.path.endsWith('.props') ? undefined : name,
    version: property('Version'),
    description: property('Description'),
    runtimes: declared(file, '.NET', property('TargetFramework') ?? property('TargetFrameworks'), /<TargetFramework/),
    dependencies: references.flatMap((node) => {
      const include = textAt(node, 'Include');
      const development = /tests?$|benchmarks?$/i.test(name) || textAt(node, 'PrivateAssets')?.toLowerCase() === 'all';
      return include
        ? [
            {
              name: include,
              version: expanded(project, textAt(node, 'VersionOverride') ?? textAt(node, 'Version')),
              development,
              ...file.find(`"${include}"`),
            },
          ]
        : [];
    }),
    programs: /exe/i.test(property('OutputType') ?? '') ? [{ name, value: '', ...file.find(/<OutputType/) }] : [],
  };
}

const SOLUTION = /^[^/]+\.slnx?$/;
const isTestProject = ({ dependencies }: Manifest): boolean =>
  dependencies.some(({ name }) => /Test\.Sdk|^xunit|^NUnit/i.test(name));

const dotnet: Ecosystem = {
  name: '.NET',
  manifests: [[/\.(cs|fs|vb)proj$|(^|\/)Directory\.(Build|Packages)\.props$/, readDotnetProject]],
  // Tests have a project of their own, which names the test framework.
  testManifests: /Tests?\.\w+proj$/,
  catalog: [/^(src\/)?Directory\.Packages\.props$/, readNugetCatalog],
  commands(manifest, { matching }) {
    if (matching(SOLUTION).length > 0 || manifest.path.endsWith('.props')) return {};
    return isTestProject(manifest) ? { test: 'dotnet test' } : { build: 'dotnet build' };
  },
  launchers: ({ matching, manifests }) =>
    matching(SOLUTION).map((path) => {
      const quoted = path.includes(' ') ? `"${path}"` : path;
      const test = manifests.some(isTestProject) ? `dotnet test ${quoted}` : undefined;
      return { path, folder: '.', commands: { build: `dotnet build ${quoted}`, test } };
    }),
  importers: /\.cs$/,
};

export const csharp: Language = {
  id: 'csharp',
  name: 'C#',
  extensions: ['cs'],
  server: {
    languages: 'C#',
    install: 'Install OmniSharp (omnisharp-roslyn) and the .NET SDK',
    servers: [
      {
        name: 'OmniSharp',
        programs: ['OmniSharp', 'omnisharp'],
        args: ['--languageserver'],
        env: { IntermediateOutputPath: '{cache}/obj/', OutputPath: '{cache}/bin/', DOTNET_CLI_TELEMETRY_OPTOUT: '1' },
      },
    ],
  },
  grammar: {
    wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-c-sharp.wasm',
    query: `
(comment) @comment
(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @struct
(interface_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(delegate_declaration name: (_) @name) @type
(method_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(operator_declaration operator: _ @name) @method
(local_function_statement name: (_) @name) @function
(property_declaration name: (_) @name) @property
(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @property
(using_directive [(identifier) (qualified_name)] @import .)
(identifier) @mention
`,
    simplified: (text) => withoutNewSyntax(oneBranch(text)),
    confirmedBy: {
      inert: /\/\/.*|#.*|'(?:[^'\\\n]|\\.\w{0,8})'/,
      quote: /\${0,9}"{3,}|[$@]{0,2}"/,
      stringOf(quote) {
        const end = quote.replace(/[$@]/g, '');
        if (end.length > 1) return { end, spansLines: true };
        const hole = quote.includes('$') ? '{' : undefined;
        const isVerbatim = quote.includes('@');
        return {
          end,
          hole,
          escape: isVerbatim ? undefined : '\\',
          doubles: isVerbatim ? '"{' : '{',
          spansLines: isVerbatim,
        };
      },
      readings: (text) => [oneBranch(text), oneBranch(text, 'other')],
    },
    isExported: (_name, header, parent) => /\b(public|protected)\b/.test(header) || parent?.kind === 'interface',
    prelude: /#(pragma|define) .*/,
  },
  lexer: lexer(SLASHES, TRIPLE, '@"[^"]*"?', DOUBLE, CHARACTER),
  facts: {
    routes: [routesBy(ROUTES, { prefixes: [fromHeaders(CONTROLLERS)], parts: aspNetPath })],
    commands: [commandsBy([/\bnew Command\("(?<name>[\w-]+)"(?:,\s*"(?<description>[^"\n]+))?/g])],
    variables: [variablesBy([/\bGetEnvironmentVariable\("(\w+)"/g])],
    testCases: [/\[(?:Fact|Theory|Test|TestMethod)[\](,]/g],
    disabledTests: [/\[(?:(?:Fact|Theory)\(Skip\b|Ignore\b)/g],
    programStarts: [
      /\bstatic (?:async )?[\w<>]+ Main\(|\b(?:WebApplication|Host|WebAssemblyHostBuilder)\.Create(?:\w*Builder|Default)\(/g,
    ],
    swallowedErrors: [EMPTY_CATCH],
  },
  imports: {
    fromTree: declaredLinks,
    resolver: (_project, files) => new Declarations(files, { inScope: withOuterNamespaces }),
  },
  paths: { aside: /\.(csproj|props|resx)$/ },
  ecosystems: [dotnet],
  tools: { testLibraries: /^(xunit(\.v3)?|NUnit|MSTest\.TestFramework)$/, publishCommand: /nuget push/ },
};
