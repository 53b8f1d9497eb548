import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Project } from '@/servers/coder/toolchains/recipes/project';
import { anyRunner } from '@/servers/coder/toolchains/recipes/test-results';
import { intentOf } from '@/servers/coder/toolchains/step';
import { scratchFolder, writeFiles } from '../../../support/sandbox';
import { needProgram } from '../../../support/system-parts';
import { coder } from '../commands/coder';

test('what is missing or unclear gets a code and the way on', async () => {
  const files = {
    'a/Makefile': 'all:\n\ttrue\ntest:\n\tsleep 300\n',
    'b/package.json': '{"scripts":{"build":"no-such-tool"}}',
    'b/biome.json': '{}',
    'notes.txt': '',
    test: '',
  };
  const { invoke, call, root } = await coder(files);
  const error = async (tool: string, input = {}) => (await invoke(tool, input)).error;
  expect(await error('run_tests')).toMatchObject({ code: 'framework_not_configured', choices: ['a'] });
  expect(await error('build_project')).toMatchObject({ code: 'ambiguous_project', choices: ['a', 'b'] });
  expect(await error('build_project', { path: 'b' })).toMatchObject({
    code: 'tool_not_installed',
    missing_requirements: ['no-such-tool'],
  });
  expect(await error('code_polish', { path: 'b/biome.json' })).toMatchObject({ missing_requirements: ['biome'] });
  expect((await error('code_get_diagnostics', { path: 'b', check: 'mypy' })).available_checks).toEqual([
    'biome',
    'syntax',
  ]);
  expect((await error('code_polish', { path: 'a' })).code).toBe('missing_scope');
  expect((await error('code_polish', { path: 'notes.txt' })).code).toBe('unsupported_language');
  expect((await error('run_tests', { filter_path: '..' })).code).toBe('path_escape');
  expect((await error('run_tests', { filter_path: 'gone' })).code).toBe('not_found');
  expect(await invoke('run_tests', { filter_path: 'a', timeout_ms: 200 })).toMatchObject({
    success: false,
    timed_out: true,
  });
  expect((await call('get_capabilities')).tools).toMatchObject({
    code_polish: { note: 'Pass a path in one of: b' },
    build_project: { available: true },
  });
  writeFiles(root, { 'package.json': '{\n"token": npm_0123456789}' });
  expect(await error('build_project')).toMatchObject({
    code: 'invalid_config',
    message: 'package.json is not valid JSON: invalid symbol on line 2.',
  });
});

test("a project's tools need approval at ask, and a syntax check does not", async () => {
  const files = {
    Makefile: 'build test lint:\n\ttouch ran\n',
    'a.js': 'let a = (;\n',
    'd.toml': 'a = 1\nb =',
    'e.yml': 'a: 1\na: 2',
    'b.js': 'let b;\n',
    'c.json': '{\n"a" 1}',
  };
  const { invoke, root } = await coder(files, { access: 'ask' });
  for (const tool of ['run_tests', 'build_project', 'code_get_diagnostics']) {
    expect((await invoke(tool)).error.code).toBe('approval_required');
  }
  expect(existsSync(join(root, 'ran'))).toBe(false);
  const { errors } = await invoke('code_get_diagnostics', { check: 'syntax' });
  expect(new Set(errors.map(({ file, line }: any) => `${file}:${line}`))).toEqual(
    new Set(['a.js:1', 'c.json:2', 'd.toml:2', 'e.yml:2']),
  );
});

const projectOf = (files: Record<string, string>, root = writeFiles(scratchFolder(), files)) =>
  new Project(root, root, {});

test('the approval of a script shows what the script says', () => {
  const project = projectOf({ 'package.json': '{"scripts":{"pretest":"tsc","test":"jest"}}', 'pnpm-lock.yaml': '' });
  expect(intentOf([{ project, file: '/usr/bin/pnpm', words: ['pnpm', 'run', 'test'] } as any]).detail).toBe(
    'pnpm run test\n# script_pretest: "tsc"\n# script_test: "jest"',
  );
});

// Test frameworks for .NET come from NuGet, which the build machine cannot reach, so this text is written by hand.
test('the output of dotnet test', () => {
  const project = projectOf({ 'CartTests.cs': '' });
  const text = `  Failed Shop.CartTests.Charges [4 ms]
  Error Message:
   Card declined
  Stack Trace:
     at Shop.CartTests.Charges() in ${project.root}/CartTests.cs:line 12

Failed!  - Failed:     1, Passed:     2, Skipped:     0, Total:     3, Duration: 9 ms - Shop.dll (net8.0)
`;
  expect(anyRunner({ text, report: '' }, project)).toEqual({
    passed: 2,
    failed: 1,
    skipped: 0,
    failures: [{ test_id: 'Shop.CartTests.Charges', file: 'CartTests.cs', line: 12, message: 'Card declined' }],
  });
});

test('a manifest that links out of the workspace is not read', async () => {
  const { invoke, root } = await coder({ 'notes.json': '{}' });
  symlinkSync(join(writeFiles(scratchFolder(), { pin: 'marmalade' }), 'pin'), join(root, 'package.json'));
  expect(await invoke('code_get_diagnostics', { check: 'syntax' })).toMatchObject({ ok: true, success: true });
});

test("the approval of a tool says when it is the project's own copy", () => {
  const root = scratchFolder();
  const step = { project: { root, folder: root }, file: join(root, 'node_modules/.bin/gofmt'), words: ['gofmt', '-l'] };
  expect(intentOf([step as any]).detail).toBe('gofmt -l\n# program: "node_modules/.bin/gofmt"');
});

const placesOf = ({ errors }: any) => errors.map(({ file, line }: any) => `${file}:${line}`);

test('the syntax check reads UTF-16, and sees each change since its last run', async () => {
  const { invoke, root } = await coder({ 'a.py': 'x = 1\n', 'b.json': '{,' });
  writeFiles(root, { 'wide.json': Buffer.from('\uFEFF{"é": 1}\r\n', 'utf16le') });
  const check = () => invoke('code_get_diagnostics', { check: 'syntax' });
  expect(new Set(placesOf(await check()))).toEqual(new Set(['b.json:1']));
  expect((await check()).file_count).toBe(3);
  writeFiles(root, { 'a.py': 'x = (\n', 'b.json': '{}' });
  expect(placesOf(await check())).toEqual(['a.py:1']);
});

test('shell_syntax finds a broken script and runs none', async (context) => {
  needProgram(context, 'bash');
  const { invoke, root } = await coder({
    '-broken.sh': 'if true; then\n  echo\ndone\n',
    'sound.sh': 'touch ran\nshopt -s extglob\nls !(a)\n',
    'zsh.sh': '#!/usr/bin/env zsh\nfor x (a b) echo $x\n',
  });
  const answer = await invoke('code_get_diagnostics', { check: 'shell_syntax' });
  expect([answer.success, answer.file_count, placesOf(answer)]).toEqual([false, 2, ['-broken.sh:3']]);
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test('a syntax check looks in dot folders, and does not pass for want of files', async () => {
  const files = {
    '.github/ci.yml': 'a: [\n',
    '.vscode/settings.json': '{} // note',
    'a.json': '{}',
    'big.json': `{${' '.repeat(3e6)}`,
  };
  const { invoke } = await coder(files);
  const check = (check: string, path?: string) => invoke('code_get_diagnostics', { check, path });
  expect((await check('yaml_parse')).errors).toMatchObject([{ file: '.github/ci.yml' }]);
  expect(await check('json_parse')).toMatchObject({ success: true, file_count: 2, unchecked_files: ['big.json'] });
  expect(await check('syntax', 'a.json')).toMatchObject({ success: true, file_count: 1 });
  expect((await check('toml_parse')).error.code).toBe('nothing_to_check');
});
