import { posix } from 'node:path';
import { isTestPath } from '@/platform/text/test-paths';
import { Declarations, declaredLinks } from '../language-kit/declarations';
import type { Ecosystem } from '../language-kit/ecosystem';
import { commandsBy, variablesBy } from '../language-kit/findings';
import type { Language } from '../language-kit/language';
import { foldersAbove, type LinkedFile, type LinkedFiles, type Resolver } from '../language-kit/links';
import { blocksAround, firstDeclared, firstGroup, type ManifestDetails } from '../language-kit/manifest';
import { fromBlocks, type Prefixes, routesBy } from '../language-kit/routes';
import { CHARACTER, DOUBLE, lexer, SLASHES } from '../language-kit/source-text';
import type { Place, TextFile } from '../language-kit/text-file';

const ROUTES = [
  /\.(?<method>GET|POST|PUT|PATCH|DELETE|Get|Post|Put|Patch|Delete|Handle(?:Func)?)\(\s*"(?:(?<methods>[A-Z]+) )?(?<path>\/[^"\n]*)",(?:.{0,200}\)\.Methods\((?<only>[^)\n]+))?/g,
];
const ROUTE_BLOCKS = [/\.Route\("(?<prefix>[^"\n]*)",\s*func\b/g];
const ROUTE_GROUP = /\b(?<name>\w+) :?= (?<parent>\w+)\.(?:Group|PathPrefix)\("(?<prefix>[^"\n]*)"/g;

const fromGroups: Prefixes = (source) => {
  const groups = source.find(ROUTE_GROUP);
  return ({ index }) => {
    const prefixes: string[] = [];
    let name = /\w*$/.exec(source.text.slice(Math.max(0, index - 60), index))?.[0];
    for (const group of groups.toReversed()) {
      if (group.index > index || group.groups?.name !== name) continue;
      prefixes.unshift(group.groups?.prefix ?? '');
      name = group.groups?.parent;
    }
    return prefixes;
  };
};

/** A package is imported under its module's name and its folder, and used through the name that it declares. */
function resolver(project: LinkedFiles, files: LinkedFile[]): Resolver {
  function packageOf({ path }: LinkedFile): string {
    const folder = posix.dirname(path);
    const top = foldersAbove(path).find((above) => project.files.has(posix.join(above, 'go.mod'))) ?? '.';
    const module = project.files.get(posix.join(top, 'go.mod'))?.package ?? '';
    return posix.join(module, top === '.' ? folder : folder.slice(top.length));
  }
  const declarations = new Declarations(files, { packageOf });
  const members = new Map(files.filter(({ path }) => !isTestPath(path)).map((file) => [packageOf(file), file]));
  return {
    imported(file, { specifier }) {
      const member = members.get(specifier);
      if (!member) return [];
      const qualified = (file.mentions ?? []).map(([mention]) => mention).filter((mention) => mention.includes('.'));
      const byOwnName = qualified.filter((mention) => mention.startsWith(`${member.package}.`));
      const used = (byOwnName.length > 0 ? byOwnName : qualified).flatMap((mention) =>
        declarations.find(file, specifier + mention.slice(mention.indexOf('.'))),
      );
      return used.length > 0 ? used : [member.path];
    },
    implied: (file) => declarations.implied(file),
  };
}

function readGoMod(file: TextFile): ManifestDetails {
  const direct = [...file.matches(/^(?:require\s+|\s+)([\w.~/-]+)\s+(v[\w.+-]+)\s*(?:\/\/(?!\s*indirect).*)?$/)];
  const isExcluded = (place: Place) => blocksAround(file, place)[0]?.startsWith('exclude');
  return {
    name: firstGroup(file, /^module\s+(\S+)/),
    runtimes: firstDeclared(file, 'Go', /^go\s+(\S+)/),
    dependencies: direct
      .filter((place) => !isExcluded(place))
      .map(({ groups: [name = '', version = ''], ...place }) => ({
        name,
        version,
        development: false,
        ...place,
      })),
  };
}

const modules: Ecosystem = {
  name: 'Go',
  manifests: [[/(^|\/)go\.mod$/, readGoMod]],
  lockFiles: { 'go.sum': 'go' },
  commands: () => ({ build: 'go build ./...', test: 'go test ./...' }),
  importers: /\.go$/,
  separators: '/',
};

export const go: Language = {
  id: 'go',
  name: 'Go',
  extensions: ['go'],
  server: {
    languages: 'Go',
    install: 'Run `go install golang.org/x/tools/gopls@latest`',
    servers: [
      {
        name: 'gopls',
        programs: ['gopls'],
        env: { GOPROXY: 'off', GONOPROXY: 'none', GOTOOLCHAIN: 'local' },
        options: { pullDiagnostics: true },
      },
    ],
  },
  grammar: {
    wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-go.wasm',
    query: `
(comment) @comment
(package_clause (package_identifier) @package)
((type_declaration . [(type_spec) (type_alias)] @wrapped .) @wrapper (#not-match? @wrapper "^type *[(]"))
((const_declaration . (const_spec) @wrapped .) @wrapper (#not-match? @wrapper "^const *[(]"))
(var_declaration (var_spec) @wrapped) @wrapper
(function_declaration name: (_) @name) @function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner)) name: (_) @name) @method
(method_elem name: (_) @name) @method
(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name type: (interface_type)) @interface
(type_spec name: (_) @name) @type
(type_alias name: (_) @name) @type
(const_spec name: (_) @name) @constant
(var_spec name: (_) @name) @variable
(import_spec path: (_) @import)
(type_identifier) @mention
(call_expression function: (identifier) @mention)
(selector_expression operand: (identifier) field: (_)) @mention
(qualified_type) @mention
`,
    isExported: (name) => /^\p{Lu}/u.test(name),
    plainOwner: (written) => written.replace(/^\*/, ''),
    directive: /^(go:|\+build)/i,
  },
  lexer: lexer(SLASHES, DOUBLE, CHARACTER, '`[^`]*`?'),
  facts: {
    routes: [
      routesBy(ROUTES, {
        prefixes: [fromBlocks(ROUTE_BLOCKS), fromGroups],
        verb: ({ only }) => only?.replaceAll('http.Method', '').match(/\w+/g)?.join(),
      }),
    ],
    commands: [
      commandsBy([/\bcobra\.Command\{\s*Use:\s*"(?<name>[\w-]+)(?:[^}]{0,300}?Short:\s*"(?<description>[^"\n]+))?/g]),
    ],
    variables: [variablesBy([/\bos\.(?:Getenv|LookupEnv)\("(\w+)"\)/g])],
    testCases: [/^func (?:Test(?!Main\()|Fuzz)\w*\(\w+ \*testing\./gm],
    programStarts: [/^func main\(\)/gm],
  },
  imports: {
    fromTree: declaredLinks,
    configFiles: [[/^go\.mod$/, ({ text }) => ({ package: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] })]],
    resolver,
  },
  paths: { folderFront: /^doc\.go$/ },
  habits: { caseIsVisibility: true, filesShareNames: true, codeInDocsFolder: true },
  ecosystems: [modules],
  tools: {
    styleConfigs: [['golangci-lint', /(^|\/)\.golangci\./]],
    testLibraries: /testify|ginkgo/,
    testCommand: /richtest/,
    versionFiles: { '.go-version': 'go' },
  },
};
