import { expect, test } from 'vitest';
import { readDelivery } from '@/servers/docs/analysis/delivery';
import { readManifests } from '@/servers/docs/analysis/manifests';
import { RepositoryFiles } from '@/servers/docs/analysis/repository-files';
import { scratchFolder, writeFiles } from '../../support/sandbox';

const repository = (files: Record<string, string | Buffer>) =>
  new RepositoryFiles(writeFiles(scratchFolder(), files), Object.keys(files));

const SAVED_AS = {
  LF: (text: string) => text,
  'CRLF with a BOM': (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
  'UTF-16': (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
};

// Each dependency as `name version line`, with `dev` after one for development.
test.each([
  [
    'package.json',
    '{"scripts": {"a": "x"},\n"dependencies": {\n"a": "1"},\n"devDependencies": {"b": "2"}}',
    ['a 1 3', 'b 2 4 dev'],
  ],
  ['composer.json', '{"require": {"php": "8",\n"x/a": "1"},\n"require-dev": {"x/b": "2"}}', ['x/a 1 2', 'x/b 2 3 dev']],
  [
    'pyproject.toml',
    '[project]\nname = "a"\ndependencies = [\n"a[x]>=1; os_name==\'nt\'"]\n[dependency-groups]\ndev = ["b"]',
    ['a >=1 4', 'b  6 dev'],
  ],
  [
    'pyproject.toml',
    '[tool.poetry.dependencies]\npython = "3"\na = {version = "1"}\n[tool.poetry.group.t.dependencies]\nb = "2"',
    ['a 1 3', 'b 2 5 dev'],
  ],
  ['requirements.txt', '# c\n-r other.txt\na==1 # why\nhttps://example.com/x.zip\nb', ['a ==1 3', 'b  5']],
  ['setup.py', 'setup(name="x",\n  install_requires=["a[x]>=1",\n "b"])', ['a >=1 2', 'b  3']],
  ['docker/requirements.txt', 'a==1', ['a ==1 1']],
  ['CMakeLists.txt', 'project(x)\nfind_package(fmt 9 REQUIRED)\nfind_package(GTest)', ['fmt 9 2', 'GTest  3 dev']],
  [
    'build.gradle',
    'jvmTest {\n  dependencies {\n    api "g:a:1"\n  }\n}\ndependencies {\n  api "g:b:2"\n}',
    ['g:a 1 3 dev', 'g:b 2 7'],
  ],
  ['Pipfile', '[packages]\na = "*"\n[dev-packages]\nb = "==2"', ['a * 2', 'b ==2 4 dev']],
  [
    'go.mod',
    'module x\nrequire (\n\tx.io/a v1.0.0\n\tx.io/b v2.0.0 // indirect\n)\nrequire x.io/c v3.0.0\nexclude (\n\tx.io/d v1.0.0\n)',
    ['x.io/a v1.0.0 3', 'x.io/c v3.0.0 6'],
  ],
  [
    'Cargo.toml',
    '[package]\nname = "a"\n[dependencies.a]\nversion = "1"\n[dev-dependencies]\nb = "2"',
    ['a 1 3', 'b 2 6 dev'],
  ],
  [
    'pom.xml',
    '<project><properties><v>1.10</v></properties><dependencies>\n<dependency><groupId>g</groupId><artifactId>a</artifactId><version>${v}</version><scope>test</scope></dependency></dependencies></project>',
    ['g:a 1.10 2 dev'],
  ],
  [
    'build.gradle.kts',
    'dependencies {\n  implementation("g:a:1")\n  // api("g:c:3")\n  testImplementation(libs.b)\n}',
    ['g:a 1 2', 'libs.b  4 dev'],
  ],
  [
    'App.csproj',
    '<Project><ItemGroup>\n<PackageReference Include="A" Version="1.0" /></ItemGroup></Project>',
    ['A 1.0 2'],
  ],
  ['Gemfile', "gem 'a', '~> 1'\ngroup :test do\n  gem 'b'\nend\ngem 'c'", ['a ~> 1 1', 'b  3 dev', 'c  5']],
])('%s gives its dependencies, however it was saved', async (name, text, expected) => {
  for (const save of Object.values(SAVED_AS)) {
    const [manifest] = readManifests(repository({ [name]: save(text) }));
    const found = manifest.dependencies.map(
      (entry) => `${entry.name} ${entry.version} ${entry.line}${entry.development ? ' dev' : ''}`,
    );
    expect(found).toEqual(expected);
  }
});

test.each([
  [
    {
      'package.json': '{"dependencies": {"a": "catalog:", "b": "catalog:x", "c": "3"}}',
      'pnpm-workspace.yaml': 'catalog: {a: ^1, c: ^9}\ncatalogs: {x: {b: ^2}}',
    },
    ['a ^1', 'b ^2', 'c 3'],
  ],
  [
    {
      'build.gradle': 'api libs.a.core\nksp(libs.b)',
      'gradle/libs.versions.toml':
        '[versions]\nv = "1"\n[libraries]\na-core = { group = "g", name = "a", version.ref = "v" }\nb = "g:b:2"',
    },
    ['g:a 1', 'g:b 2'],
  ],
  [
    {
      'A.csproj': '<Project><ItemGroup><PackageReference Include="A" /></ItemGroup></Project>',
      'Directory.Packages.props':
        '<Project><PropertyGroup><V>1.0</V></PropertyGroup><ItemGroup><PackageVersion Include="a" Version="$(V)" /></ItemGroup></Project>',
    },
    ['A 1.0'],
  ],
])('a central catalog gives the versions: %#', async (files, expected) => {
  const [{ dependencies }] = readManifests(repository(files));
  expect(dependencies.map(({ name, version }) => `${name} ${version}`)).toEqual(expected);
});

test('an image inherits from the stage that it is built on, and its last CMD counts', () => {
  const Dockerfile = 'FROM node:20 AS base\nEXPOSE 80\nCMD old\nFROM base AS final\nCMD ["node", \\\n  "a.js"]\n';
  expect(readDelivery(repository({ Dockerfile })).images).toEqual([
    { path: 'Dockerfile', line: 4, base: 'node:20', ports: ['80'], start: 'node a.js' },
  ]);
});

test('an entry point in shell form ignores CMD', () => {
  const Dockerfile = 'FROM a\nENTRYPOINT serve\nCMD ["--help"]';
  expect(readDelivery(repository({ Dockerfile })).images[0].start).toBe('serve');
});

test('a monorepo has the manifests of its packages, not those of examples and fixtures', async () => {
  const paths = ['packages/a/package.json', 'package.json', 'examples/x/package.json', 'test/fixtures/package.json'];
  const manifests = readManifests(repository(Object.fromEntries(paths.map((path) => [path, '{}']))));
  expect(manifests.map(({ path }) => path)).toEqual(['package.json', 'packages/a/package.json']);
});

test('GitLab and Jenkins pipelines give their jobs and steps', () => {
  const { pipelines } = readDelivery(
    repository({
      '.gitlab-ci.yml':
        '.base: &base\n  script: [make]\nunit:\n  <<: *base\nlint:\n  before_script: !reference [.base, script]\n  script:\n    - make lint\nlater:\n  extends: .base\n',
      Jenkinsfile: "stage('Build') {\n  sh 'make'\n}\n",
    }),
  );
  expect(pipelines.map(({ jobs }) => jobs)).toMatchObject([
    [
      { name: 'unit', line: 3, steps: [{ command: 'make' }] },
      { name: 'lint', steps: [{ command: 'make lint', line: 8 }] },
      { name: 'later' },
    ],
    [{ name: 'Build', steps: [{ command: 'make', line: 2 }] }],
  ]);
});

test.each([
  ['package.json', '{"name": "a",\n"token": zebra0123456789}', 'not valid JSON (invalid symbol on line 2)'],
  ['composer.json', '{"a": 1\n\n"zebra": 2}', 'not valid JSON (comma expected on line 3)'],
  ['Cargo.toml', '[package]\ntoken = zebra01', 'not valid TOML (line 2)'],
  ['pom.xml', '<project>\n<password>a<zebra</password></project>', 'not valid XML (line 2)'],
  ['compose.yml', 'services:\n  db:\n    password: *zebra01', 'not valid YAML (line 3)'],
  ['.travis.yml', 'env:\n  password: !zebra01 a', 'not valid YAML (line 2)'],
])('a %s that does not parse is named with the line, and never quoted', (path, text, reason) => {
  const files = repository({ [path]: text });
  readManifests(files);
  readDelivery(files);
  expect(files.skipped()).toEqual([{ path, reason }]);
});
