import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../../../build/aliases.js';
import { needToolchain, project, projectFor, TOOLCHAINS } from './project';

const containing = (text: string) => expect.stringContaining(text);
const testScript = (script: string) => ({ 'package.json': JSON.stringify({ scripts: { test: script } }) });
const PASSING_JS = { 'a.test.js': "test('a', () => {});\n" };

test('Go: a package that fails outside its tests', { timeout: 180_000 }, async (context) => {
  const source = (code: string) =>
    `package p\nimport ("log"; "testing")\nvar _ = log.Print\n${code}\nfunc TestA(t *testing.T) {}\n`;
  const files = {
    'go.mod': 'module shop\n\ngo 1.21\n',
    'after/a_test.go': source('func TestMain(m *testing.M) { m.Run(); log.Fatal("leak") }'),
    'before/a_test.go': source('func TestMain(m *testing.M) { log.Fatal("no database") }'),
    'fine/a_test.go': source(''),
    'start/a_test.go': source('func init() { panic("no config") }'),
  };
  const { invoke } = await projectFor(context, ['go'], files, { GOCACHE: join(TOOLCHAINS, 'go') });
  expect((await invoke('run_tests')).parsed).toMatchObject({
    passed: 2,
    failed: 3,
    failures: [
      { test_id: 'shop/after', message: expect.stringMatching(/^[\d/: ]+leak$/) },
      { test_id: 'shop/before', message: expect.stringMatching(/^[\d/: ]+no database$/) },
      { test_id: 'shop/start', file: 'start/a_test.go', line: 4, message: 'panic: no config' },
    ],
  });
});

test.for([
  [
    'import os\nimport nope\n',
    { test_id: 'conftest.py', file: 'conftest.py', line: 2, message: "ModuleNotFoundError: No module named 'nope'" },
  ],
  ['def (\n', { file: 'conftest.py', line: 1, message: containing('SyntaxError') }],
  [
    'def pytest_configure():\n    raise OSError("no db")\n',
    { file: 'conftest.py', line: 2, message: 'OSError: no db' },
  ],
  ['import pytest\n@pytest.fixture(autouse=True)\ndef db(): pytest.exit("no db")\n', { message: 'no db' }],
] as const)('pytest: a conftest.py of %j', async ([conftest, failure], context) => {
  const { invoke, root } = await project({ 'conftest.py': conftest, 'test_a.py': 'def test_a(): pass\n' });
  symlinkSync(needToolchain(context, 'venv'), join(root, '.venv'));
  const { parsed, errors } = await invoke('run_tests');
  expect([parsed, errors]).toMatchObject([{ failed: 1, failures: [failure] }, undefined]);
});

test('unittest: a set-up, an import and a test', async (context) => {
  const tests = `import unittest
class A(unittest.TestCase):
    @classmethod
    def setUpClass(cls): raise OSError("no db")
    def test_never(self): pass
class B(unittest.TestCase):
    def test_passes(self): pass
    def test_fails(self):
        """Has a description."""
        self.assertEqual(1, 2)
`;
  const files = { ...testScript('python3 -m unittest'), 'test_a.py': tests, 'test_b.py': 'import nope\n' };
  const { invoke } = await projectFor(context, ['python3'], files);
  expect((await invoke('run_tests', { test_framework: 'script:test' })).parsed).toMatchObject({
    passed: 1,
    failed: 3,
    failures: [
      { file: 'test_a.py', line: 4, message: 'OSError: no db' },
      { file: 'test_b.py', line: 1, message: containing("No module named 'nope'") },
      { file: 'test_a.py', line: 10, message: 'AssertionError: 1 != 2' },
    ],
  });
});

const THROW = "throw new Error('no db')";
test.for([
  ['jest --globalSetup=./setup.js', 'setup.js', `module.exports = () => { ${THROW} }`],
  ['vitest --globals -c config.mjs', 'setup.mjs', `export default () => { ${THROW} }`],
  ['vitest --globals', 'b.test.js', `describe('s', () => { beforeAll(() => { ${THROW} }); test('b', () => {}) })`],
  [
    'vitest --globals',
    'b.test.js',
    `test('b', () => new Promise((end) => setTimeout(() => { setTimeout(end, 20); ${THROW} })))`,
  ],
  ['node --test b.test.js', 'b.test.js', THROW],
])('%s: %s with %s', async ([script, file, source], context) => {
  const config = "export default { test: { globalSetup: './setup.mjs' } }";
  const { invoke, root } = await project({
    ...testScript(script),
    ...PASSING_JS,
    'config.mjs': config,
    [file]: source,
  });
  const modules = script.startsWith('jest')
    ? needToolchain(context, 'node_modules')
    : join(projectRoot, 'node_modules');
  symlinkSync(modules, join(root, 'node_modules'));
  expect((await invoke('run_tests')).parsed).toMatchObject({
    failed: 1,
    failures: [{ file, message: expect.stringMatching(/^(Error: )?no db$/) }],
  });
});

test('Cargo: a test program that aborts, and a build script that panics', { timeout: 120_000 }, async (context) => {
  const files = {
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    'src/lib.rs': '#[test] fn aborts() { std::process::abort() }\n',
  };
  const RUSTUP_HOME = join(JSON.parse(process.env.DECKHAND_TEST_OUTER_ENV!).HOME, '.rustup');
  const { invoke, write } = await projectFor(context, ['cargo'], files, { RUSTUP_HOME });
  expect((await invoke('run_tests')).parsed.failures).toMatchObject([
    { test_id: '--lib', message: containing('ended before') },
  ]);
  write({ 'build.rs': 'fn main() { panic!("no protoc") }\n' });
  expect((await invoke('run_tests')).parsed.failures).toMatchObject([
    { file: 'build.rs', message: containing('no protoc') },
  ]);
});

test('Maven: a test that ends its JVM', { timeout: 120_000 }, async (context) => {
  const files = {
    '.mvn/maven.config': `--offline\n-Dmaven.repo.local=${needToolchain(context, 'm2')}\n`,
    'src/test/java/shop/TillTest.java':
      'package shop;\npublic class TillTest { @org.junit.Test public void exits() { System.exit(3); } }\n',
  };
  const { invoke, root } = await projectFor(context, ['mvn'], files, { MAVEN_OPTS: '-XX:TieredStopAtLevel=1' });
  cpSync(join(import.meta.dirname, 'maven-project'), root, { recursive: true });
  expect((await invoke('run_tests')).parsed.failures).toMatchObject([
    { test_id: 'shop.TillTest', message: containing('System.exit') },
  ]);
});
