import { existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, onTestFinished, test, type TestContext, vi } from 'vitest';
import { readHead } from '@/platform/git/head';
import { queryGit } from '@/platform/git/read-only-git';
import { readHistory } from '@/servers/docs/analysis/history';
import { projectRoot } from '../../../../build/aliases.js';
import { git, sandbox, writeFiles } from '../../../support/sandbox';
import { onPosix } from '../../../support/systems';
import { coder } from '../commands/coder';

function useGit({ skip }: TestContext, age: 'old' | 'new') {
  const folder = join(projectRoot, '.cache', `git-${age}`, 'bin');
  if (!existsSync(folder)) skip(`git is not in .cache/git-${age}; .ci/run installs it`);
  vi.stubEnv('PATH', folder + delimiter + process.env.PATH);
  onTestFinished(() => void vi.unstubAllEnvs());
}

async function served(files: Record<string, string> = { 'a.txt': 'one\n' }, options: Parameters<typeof coder>[1] = {}) {
  const server = await coder(files, options);
  writeFiles(server.box.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  const run = (action: string, fields = {}) => server.invoke('git_manage', { action, ...fields });
  function commit(changed: Record<string, string>, message = 'Change') {
    git(writeFiles(server.root, changed), 'add', '.');
    git(server.root, 'commit', '-m', message);
  }
  return { ...server, run, commit };
}

test('a diff, which refreshes the index, runs no hook from the config', async (context) => {
  useGit(context, 'new');
  const root = sandbox().repository({ 'a.txt': '' });
  git(root, 'config', 'hook.mark.event', 'post-index-change');
  git(root, 'config', 'hook.mark.command', 'touch mark; :');
  for (const [time, diff] of [() => queryGit(root, ['diff']), () => git(root, 'diff')].entries()) {
    utimesSync(join(root, 'a.txt'), time + 1, time + 1);
    expect([await diff(), existsSync(join(root, 'mark'))]).toEqual(['', time === 1]);
  }
});

test.for(['none', '.'])('a partial clone runs no alias as the helper of the protocol %j', async (protocol) => {
  const box = sandbox();
  const origin = box.repository(undefined, 'origin');
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(box.folder, 'clone', '--no-checkout', '--filter=blob:none', `file://${origin}`, 'clone');
  const clone = join(box.folder, 'clone');
  git(clone, 'config', 'remote.origin.vcs', protocol);
  git(clone, 'config', 'help.autoCorrect', '-1');
  for (const name of ['none', 'x']) git(clone, 'config', `alias.remote-${name}`, '!touch mark; :');
  expect(await queryGit(clone, ['show', 'HEAD:README.md'])).toBeUndefined();
  expect(existsSync(join(clone, 'mark'))).toBe(false);
});

function withFilter(root: string) {
  git(writeFiles(root, { '.git/info/attributes': '* filter=x\n' }), 'config', 'filter.x.clean', 'touch mark; cat');
  return writeFiles(root, { 'inner/a.txt': '2' });
}

test('a git too old to tell whose a setting is refuses the call', async (context) => {
  const root = withFilter(sandbox().repository({ 'inner/a.txt': '1' }));
  useGit(context, 'old');
  await expect(queryGit(root, ['diff'])).rejects.toMatchObject({ code: 'git_unavailable' });
  expect(existsSync(join(root, 'mark'))).toBe(false);
});

test('a harmless config does not vouch for another that git would read', async () => {
  const root = withFilter(sandbox().repository({ 'inner/a.txt': '1' }));
  const inner = writeFiles(join(root, 'inner'), { '.git/config': '' });
  expect(await queryGit(inner, ['diff'])).toBeUndefined();
  writeFiles(inner, { '.git/HEAD': 'ref: refs/heads/main\n', '.git/commondir': '../../.git\n' });
  writeFiles(inner, { '.git/index': readFileSync(join(root, '.git/index')), 'inner/a.txt': '3' });
  expect(await queryGit(inner, ['diff'])).toContain('+3');
  rmSync(join(inner, '.git/commondir'));
  git(inner, 'init');
  writeFiles(inner, { '.git/info/attributes': '* filter=x\n' });
  git(inner, 'add', '.');
  git(inner, 'config', 'include.path', '../../.git/config');
  writeFiles(inner, { 'a.txt': '4' });
  expect(await queryGit(inner, ['diff'])).toContain('+4');
  expect([root, inner].filter((folder) => existsSync(join(folder, 'mark')))).toEqual([]);
});

test('a reftable repository with SHA-256 names shows its branch, its changes and a stopped cherry-pick', async (context) => {
  useGit(context, 'new');
  const box = sandbox();
  const root = writeFiles(join(box.folder, 'new'), { 'a.txt': 'one\n' });
  git(root, 'init', '--ref-format=reftable', '--object-format=sha256');
  const { run, commit } = await served({}, { box, root });
  await run('add');
  expect((await run('diff', { mode: 'both' })).file_count).toBe(1);
  const { hash } = await run('commit', { message: 'One' });
  expect([hash.length, await readHead(root)]).toEqual([64, { branch: 'main', commit: hash }]);
  for (const text of ['two\n', 'three\n']) commit({ 'a.txt': text });
  expect((await run('blame', { blame_path: 'a.txt' })).lines).toMatchObject([{ text: 'three' }]);
  expect(() => git(root, 'cherry-pick', 'HEAD~1')).toThrow('could not apply');
  expect((await run('status')).git_state).toMatchObject({ in_progress: 'cherry-pick', conflicts: ['a.txt'] });
  expect((await run('diff')).files).toMatchObject([{ path: 'a.txt', additions: 4 }]);
});

test("a user's preferences and an editor's variables do not change the answers", async () => {
  const box = sandbox();
  const env = { GIT_LITERAL_PATHSPECS: '1', GIT_OBJECT_DIRECTORY: box.folder };
  const { run, root, commit } = await served(undefined, { box, env });
  commit({ 'a.txt': 'two\n' }, 'Café');
  for (const name of ['b', 'c']) commit({ [name]: name });
  const preferences = [
    'color.ui=always',
    'diff.noprefix=true',
    'status.showUntrackedFiles=no',
    'log.follow=true',
    'log.showRoot=false',
    'i18n.logOutputEncoding=latin1',
    'blame.ignoreRevsFile=.git-blame-ignore-revs',
  ];
  for (const preference of preferences) git(root, 'config', ...preference.split('='));
  writeFiles(root, { 'a.txt': 'three\n', 'né.txt': '' });

  expect((await run('status')).untracked_files).toEqual(['né.txt']);
  expect((await run('diff', { diff_paths: ['a.txt'] })).stdout).toContain('--- a/a.txt\n+++ b/a.txt\n');
  const older = await run('log', { diff_paths: ['a.txt'], skip: 1, per_file_diffs: true });
  expect(older).toMatchObject({
    recent_commits: [{ subject: 'Start café shop' }],
    stdout: expect.stringContaining('+one'),
  });
  expect(Object.values((await run('blame', { blame_path: 'a.txt', ref: 'HEAD' })).commits)).toMatchObject([
    { subject: 'Café' },
  ]);
  expect((await readHistory(root, 'docs')).commits.at(-1)).toMatchObject({
    subject: 'Start café shop',
    paths: ['a.txt'],
  });
});

test('blame skips the revisions that the repository lists, and quotes no file outside it', async () => {
  const { run, root, box, commit } = await served();
  commit({ 'a.txt': 'one \n' }, 'Reformat');
  writeFiles(root, { revs: git(root, 'rev-parse', 'HEAD') });
  git(root, 'config', 'blame.ignoreRevsFile', 'revs');
  git(root, 'config', '--add', 'blame.ignoreRevsFile', join(box.home, '.gitconfig'));
  const { commits } = await run('blame', { blame_path: 'a.txt' });
  expect(Object.values(commits)).toMatchObject([{ subject: 'Start café shop' }]);
});

test('add may exclude a path that is ignored anyway, and a deleted upstream is not called level', async () => {
  const { run, root } = await served({ '.gitignore': '.env\nbuild\n' });
  writeFiles(root, { '.env': '', 'build/a': '', kept: '', left: '' });
  const added = await run('add', { exclude_paths: ['.env', 'build/a', 'left'] });
  expect(added.staged_diff_summary.files).toMatchObject([{ path: 'kept' }]);

  git(root, 'branch', 'base');
  git(root, 'branch', '--set-upstream-to=base');
  git(root, 'branch', '-D', 'base');
  expect((await run('status')).git_state).toEqual({
    branch: 'main',
    upstream: 'base',
    upstream_gone: true,
    clean: false,
  });
});

test('git and formatters leave a read workspace inside another alone', async () => {
  const files = { 'a.txt': '1', 'inner/a.js': 'f( 1 )', '.prettierrc': '{}' };
  const { run, root, box, commit, invoke } = await served(files);
  git(root, 'branch', 'before');
  commit({ 'inner/a.js': 'f( 2 )' });
  git(root, 'branch', 'same');
  commit({ 'a.txt': '2' });
  const own = box.repository(files, 'café shop/own');
  for (const inner of [join(root, 'inner'), own])
    await box.run(['deckhand', 'workspace', 'add', inner, '--access', 'read']);
  writeFiles(root, { 'inner/a.js': 'f( 3 )', 'own/a.txt': '3' });

  const refused = [
    await run('stash', { stash_operation: 'push' }),
    await run('checkout', { ref: 'before' }),
    await run('rebase', { operation: 'abort' }),
    await run('add', { repo_path: 'own' }),
    await run('init', { repo_path: 'inner' }),
    await invoke('code_polish', { path: 'inner/a.js' }),
    await invoke('code_format_lint', { paths: ['.'], fix: true }),
  ];
  expect(refused.map(({ error }) => error?.code)).toEqual(refused.map(() => 'access_denied'));
  expect((await run('status', { repo_path: 'own' })).working_tree).toHaveLength(1);
  expect((await run('checkout', { ref: 'same' })).git_state.branch).toBe('same');
  expect(readFileSync(join(root, 'inner/a.js'), 'utf8')).toBe('f( 3 )');
});

test.runIf(onPosix)('diff never turns into a comparison of two plain files', async () => {
  const box = sandbox();
  const root = writeFiles(join(box.folder, 'posing'), { '.git/config': '', ':(literal)empty': '' });
  symlinkSync(box.home, join(root, ':(literal)link'));
  const { run } = await served({}, { box, root });
  for (const fields of [{ diff_paths: ['empty', 'link/.gitconfig'] }, {}, { ref: 'HEAD' }]) {
    expect((await run('diff', fields)).error?.code).toBe('not_a_git_repository');
  }
  box.repository({}, 'posing/a/b/c');
  const outside = await run('diff', { repo_path: 'a/b/c', diff_paths: ['../../../x', 'y'] });
  expect(outside.error.code).toBe('path_escape');
});
