import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../../build/aliases.js';
import { modelServer } from '../../support/model-server';
import { git, SAMPLE_FILES, sandbox, writeFiles } from '../../support/sandbox';
import { coder } from './commands/coder';
import { needToolchain } from './toolchains/project';

test('references are those of the project, and a path into another worktree is followed with a note', async () => {
  const { root, invoke } = await coder({ 'a.ts': 'export const total = 1;\n', 'lib/b.ts': 'use(total);\n' });
  git(writeFiles(root, { '.gitignore': 'lib/' }), 'worktree', 'add', '.claude/worktrees/w');
  const { references, possible } = await invoke('code_intel', { action: 'find_references', symbol: 'total' });
  expect(Object.keys({ ...references, ...possible })).toEqual(['a.ts', 'lib/b.ts']);

  const path = '.claude/worktrees/w/a.ts';
  const answers = [
    await invoke('read_files', { paths: [join(root, path)] }),
    await invoke('search_text', { query: 'total', path_glob: '.claude/worktrees/w/**' }),
    await invoke('apply_edits', { edits: [{ path, old_text: '1', new_text: '2' }] }),
  ];
  const noted = { ok: true, other_worktree: expect.stringContaining('.claude/worktrees/w') };
  expect(answers).toMatchObject([noted, noted, noted]);
  expect(readFileSync(join(root, path), 'utf8')).toContain('2');
  expect(await invoke('read_files', { paths: ['a.ts'] })).not.toHaveProperty('other_worktree');
});

test.for(['vitest', 'jest', 'pytest'])("%s does not run another worktree's tests", async (runner, context) => {
  const isPython = runner === 'pytest';
  const name = isPython ? 'test_a.py' : 'a.test.js';
  const script = runner === 'vitest' ? 'vitest --globals' : 'jest';
  const { root, invoke } = await coder(
    isPython
      ? { 'pytest.ini': '', [name]: 'def test_a(): pass\n' }
      : { 'package.json': JSON.stringify({ scripts: { test: script } }), [name]: "test('a', () => {});\n" },
  );
  for (const folder of ['.claude/worktrees/w', 'tree']) git(root, 'worktree', 'add', folder);
  const tools = runner === 'vitest' ? join(projectRoot, 'node_modules') : undefined;
  const link = join(root, isPython ? '.venv' : 'node_modules');
  symlinkSync(tools ?? needToolchain(context, isPython ? 'venv' : 'node_modules'), link);
  for (const input of [{}, { filter_path: name }]) {
    expect(await invoke('run_tests', input)).toMatchObject({ success: true, parsed: { passed: 1 } });
  }
});

test("node --test does not run another worktree's tests, and a script that may says so", async () => {
  const manifest = (script: string) => ({ 'package.json': JSON.stringify({ scripts: { test: script } }) });
  const source = "require('node:test')('a', () => {});\n";
  const { root, invoke } = await coder({ ...manifest('node --test'), 'src/a.test.js': source, 'test/b.js': source });
  for (const folder of ['.claude/worktrees/w', 'src/tree']) git(root, 'worktree', 'add', folder);
  for (const [input, passed] of [
    [{}, 2],
    [{ parallel: 1 }, 2],
    [{ filter_path: 'src' }, 1],
  ] as const) {
    const answer = await invoke('run_tests', input);
    expect(answer).toMatchObject({ success: true, parsed: { passed } });
    expect(answer).not.toHaveProperty('other_worktree');
  }
  writeFiles(root, manifest('node test/b.js'));
  expect((await invoke('run_tests')).other_worktree).toContain('src/tree');
});

test.for([
  ['ruff', 'bad.py', 'import os\n', { 'ruff.toml': 'extend-exclude = ["old"]\n', 'old/b.py': 'import os\n' }],
  ['mypy', 'bad.py', 'a: int = ""\n', { 'mypy.ini': '[mypy]\nexclude = old\n', 'old/b.py': 'b: int = ""\n' }],
  [
    'eslint',
    'bad.js',
    'debugger;\n',
    { 'package.json': '{}', 'eslint.config.mjs': "export default [{ rules: { 'no-debugger': 2 } }];" },
  ],
] as const)("%s does not check another worktree's files", async ([check, name, source, config], context) => {
  const { root, invoke } = await coder({ ...config, [name]: source });
  for (const folder of ['.claude/worktrees/w', 'tree']) git(root, 'worktree', 'add', folder);
  const isNode = check === 'eslint';
  symlinkSync(needToolchain(context, isNode ? 'node_modules' : 'venv'), join(root, isNode ? 'node_modules' : '.venv'));
  const { errors } = await invoke('code_get_diagnostics', { check });
  expect(errors.map(({ file }: any) => file)).toEqual([name]);
});

test('code_intel names what its index lacks', async () => {
  const { invoke } = await coder({ 'a.js': 'let a;\n', 'bundle.js': 'function zebra(){};'.repeat(2000) });
  for (const action of ['search_code', 'repo_map']) {
    expect((await invoke('code_intel', { action, query: 'zebra' })).warnings[0]).toContain('bundle.js (minified)');
  }
  const { error } = await invoke('code_intel', { action: 'get_symbol', symbol: 'zebra' });
  expect(error).toMatchObject({ code: 'symbol_not_found', message: expect.stringContaining('bundle.js') });
});

test('cached rounds, which quote source, go with their workspace', async () => {
  const box = sandbox();
  const cwd = box.repository(SAMPLE_FILES);
  const { url } = await modelServer(({ body }) => {
    const [, path, evidence] = [...body.messages.at(-1).content.matchAll(/<file path="(.+)">\n(.+)/g)].at(-1);
    return { text: JSON.stringify({ claims: [{ text: 'This part matters.', path, evidence }] }) };
  });
  await box.run(['deckhand', 'workspace', 'add', cwd]);
  await box.run(['handover', 'generate', '--provider', 'custom', '--model', 'small', '--base-url', url], { cwd });
  const stored = () => readFileSync(join(box.data, 'rounds.db'), 'latin1');
  expect(stored()).toContain('This part matters.');
  await box.run(['deckhand', 'workspace', 'remove', cwd]);
  expect(stored()).not.toContain('This part matters.');
});
