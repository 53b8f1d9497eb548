import { Declarations, declaredLinks } from '../language-kit/declarations';
import type { Ecosystem } from '../language-kit/ecosystem';
import { commandsBy, EMPTY_CATCH, variablesBy } from '../language-kit/findings';
import type { FactRules, Language } from '../language-kit/language';
import { foldersAbove, type ImportRules } from '../language-kit/links';
import { entriesAt, listAt, textAt, valueAt } from '../language-kit/loose-data';
import {
  blocksAround,
  type Catalog,
  declared,
  firstDeclared,
  firstGroup,
  type ManifestDetails,
} from '../language-kit/manifest';
import { fromHeaders, routesBy } from '../language-kit/routes';
import { DOUBLE, lexer, SINGLE, SLASHES, TRIPLE } from '../language-kit/source-text';
import type { TextFile } from '../language-kit/text-file';

function readPom(file: TextFile): ManifestDetails {
  const project = valueAt(file.xml(), 'project');
  const expand = (text = '') =>
    text.replace(/\$\{([^}]+)\}/g, (whole, key: string) => textAt(project, 'properties', key) ?? whole);
  const artifact = (node: unknown) => ({
    id: textAt(node, 'artifactId') ?? '',
    place: file.find(textAt(node, 'artifactId') ?? '', file.find('<dependencies>').line),
  });
  const javaKey = ['java.version', 'maven.compiler.release', 'maven.compiler.source'].find((key) =>
    textAt(project, 'properties', key),
  );
  return {
    name: textAt(project, 'artifactId'),
    version: expand(textAt(project, 'version')),
    description: textAt(project, 'description'),
    runtimes: javaKey ? declared(file, 'Java', expand(textAt(project, 'properties', javaKey)), `<${javaKey}`) : [],
    dependencies: listAt(project, 'dependencies', 'dependency').map((node) => ({
      name: `${expand(textAt(node, 'groupId'))}:${artifact(node).id}`,
      version: expand(textAt(node, 'version')),
      development: textAt(node, 'scope') === 'test',
      ...artifact(node).place,
    })),
    tools: listAt(project, 'build', 'plugins', 'plugin').map((node) => {
      const { id, place } = artifact(node);
      return { name: id.replace(/^maven-|(-maven)?-plugin$/g, ''), value: id, ...place };
    }),
  };
}

const maven: Ecosystem = {
  name: 'Maven',
  manifests: [[/(^|\/)pom\.xml$/, readPom]],
  commands({ tools }, { has }) {
    const tool = has('mvnw') ? './mvnw' : 'mvn';
    const run = tools.some(({ name }) => name === 'spring-boot') ? `${tool} spring-boot:run` : undefined;
    return { run, build: `${tool} package`, test: `${tool} test` };
  },
};

function readGradle(file: TextFile): ManifestDetails {
  const declarations = file.matches(
    /^\s*(\w*(?:[iI]mplementation|[aA]pi|Only|Processor|[cC]ompile)|k(?:sp|apt)\w*)[\s(]+(?:platform\()?(?:['"]([\w.-]+:[\w.-]+)(?::([^'"]+))?['"]|(libs\.[\w.]+))/,
  );
  return {
    version: firstGroup(file, /^version\s*=?\s*['"]([^'"$]+)/),
    description: firstGroup(file, /^description\s*=?\s*['"]([^'"]+)/),
    runtimes: firstDeclared(
      file,
      'Java',
      /(?:JavaLanguageVersion\.of\(|jvmToolchain\(|sourceCompatibility\s*=\s*(?:JavaVersion\.VERSION_|['"])?)(\d[\d._]*)/,
    ).map((java) => ({ ...java, value: java.value.replace('_', '.') })),
    dependencies: [...declarations].map(({ groups: [scope = '', name, version = '', alias = ''], ...place }) => ({
      name: name || alias,
      version,
      development:
        /test|development|^debug|^k(sp|apt)|Processor/i.test(scope) ||
        blocksAround(file, place).some((opening) => /\b(test|\w+Test)\b.*\{/.test(opening)),
      ...place,
    })),
  };
}

/** Gradle makes `libs.a.b` of the alias `a-b` or `a_b`. */
function readGradleCatalog(file: TextFile): Catalog {
  const toml = file.toml();
  const libraries = new Map(
    entriesAt(toml, 'libraries').map(([alias, entry]) => {
      const written = (textAt(entry) ?? textAt(entry, 'module'))?.split(':');
      const [group, artifact, inline] = written ?? [textAt(entry, 'group'), textAt(entry, 'name')];
      const reference = textAt(entry, 'version', 'ref');
      const version = inline ?? textAt(reference ? valueAt(toml, 'versions', reference) : valueAt(entry, 'version'));
      const library = artifact ? { name: `${group}:${artifact}`, version: version ?? '' } : undefined;
      return [`libs.${alias.replace(/[-_]/g, '.')}`, library];
    }),
  );
  return ({ name }) => libraries.get(name);
}

const gradle: Ecosystem = {
  name: 'Gradle',
  manifests: [[/(^|\/)build\.gradle(\.kts)?$/, readGradle]],
  catalog: [/^gradle\/libs\.versions\.toml$/, readGradleCatalog],
  commands(_manifest, { has }) {
    const tool = has('gradlew') ? './gradlew' : 'gradle';
    return { build: `${tool} build`, test: `${tool} test` };
  },
};

/** Modules of one build may each declare a name, and a file sees its own module's. */
function nearest(from: string, candidates: string[]): string[] {
  const nearby = foldersAbove(from).map((folder) => candidates.filter((target) => target.startsWith(`${folder}/`)));
  return nearby.find((found) => found.length > 0) ?? candidates;
}

// The other languages of the JVM share Java's packages, libraries and frameworks.

export const jvmResolver: ImportRules['resolver'] = (_project, files) => new Declarations(files, { choose: nearest });

export const JVM_LEXER = lexer(SLASHES, TRIPLE, DOUBLE, SINGLE);

const ROUTES = [
  /@(?<method>Get|Post|Put|Patch|Delete)Mapping\b(?:\(\s*(?:(?:value|path)\s*=\s*)?[{[]?\s*"(?<path>[^"\n]*)"|(?!\(\s*(?:(?:value|path)\s*=\s*)?[A-Z]))/g,
];
const CONTROLLERS = [/^@RequestMapping\(\s*(?:(?:value|path)\s*=\s*)?"([^"\n]*)/gm];

export const JVM_FACTS = {
  routes: [routesBy(ROUTES, { prefixes: [fromHeaders(CONTROLLERS)] })],
  commands: [
    commandsBy([
      /@Command\(\s*name\s*=\s*"(?<name>[\w-]+)"(?:[^)]{0,200}?description\s*=\s*"(?<description>[^"\n]+))?/g,
    ]),
  ],
  variables: [variablesBy([/\bSystem\.getenv\("(\w+)"\)/g])],
  testCases: [/@(?:Parameterized|Repeated)?Test\b/g],
  disabledTests: [/@(?:Disabled|Ignore)\b/g],
  programStarts: [/\bstatic void main\(|^class MainActivity\b/gm],
  swallowedErrors: [EMPTY_CATCH],
} satisfies FactRules;

export const java: Language = {
  id: 'java',
  name: 'Java',
  extensions: ['java'],
  server: {
    languages: 'Java',
    install: 'Install Eclipse JDT LS (`brew install jdtls`, or from conda-forge), which needs Java 21',
    servers: [
      {
        name: 'jdtls',
        programs: ['jdtls'],
        args: [
          '-data',
          '{cache}',
          '--jvm-arg=-Djava.import.generatesMetadataFilesAtProjectRoot=false',
          // No host name resolves, since it has no setting against fetching the list of Gradle's versions.
          '--jvm-arg=-Djdk.net.hosts.file={cache}/no-hosts',
        ],
        // Importing a Gradle build would download Gradle and write into the project.
        options: {
          settings: {
            java: {
              autobuild: { enabled: false },
              import: { maven: { offline: { enabled: true } }, gradle: { enabled: false } },
            },
          },
        },
        loaded: {
          method: 'language/status',
          field: 'type',
          is: 'ServiceReady',
          trouble: { field: 'type', is: ['Error'] },
        },
      },
    ],
  },
  grammar: {
    wasm: '@vscode/tree-sitter-wasm/wasm/tree-sitter-java.wasm',
    query: `
[(line_comment) (block_comment)] @comment
(package_declaration [(identifier) (scoped_identifier)] @package)
(class_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(annotation_type_declaration name: (_) @name) @interface
(enum_declaration name: (_) @name) @enum
(method_declaration name: (_) @name) @method
(annotation_type_element_declaration name: (_) @name) @method
(compact_constructor_declaration name: (_) @name) @method
(constructor_declaration name: (_) @name) @method
(constant_declaration declarator: (variable_declarator name: (_) @name)) @property
(field_declaration declarator: (variable_declarator name: (_) @name)) @property
(import_declaration [(identifier) (scoped_identifier)] @import)
(type_identifier) @mention
(method_invocation object: (identifier) @mention)
(field_access object: (identifier) @mention)
`,
    isExported: (_name, header, parent) => /\b(public|protected)\b/.test(header) || parent?.kind === 'interface',
  },
  lexer: JVM_LEXER,
  facts: JVM_FACTS,
  imports: { fromTree: declaredLinks, resolver: jvmResolver },
  paths: {
    folderFront: /^package-info\.java$/,
    aside: /(^|\/)(package|module)-info\.java$/,
    tooling: /(^|\/)jmh\/|^buildSrc\//,
    packageFolders: /(?<=(^|\/)src\/\w+\/java\/).*\//,
  },
  ecosystems: [maven, gradle],
  tools: {
    styleConfigs: [
      ['Checkstyle', /(^|\/)checkstyle\.xml$/],
      ['Spotless', /^spotless\//],
    ],
    styleTools: ['checkstyle', 'spotless', 'spotbugs', 'pmd', 'spring-javaformat'],
    testLibraries: /^jacoco$|junit|mockito|spring-boot-starter-.*test$/,
    publishCommand: /gradlew? (\S+ )*publish(?!\w*Local)\w*/,
    versionFiles: { '.java-version': 'java' },
    variableFiles: [[/(^|\/)application[\w-]*\.(properties|ya?ml)$/, /^[^#]*?\$\{([A-Z][A-Z\d_]+)[:}]/]],
  },
};
