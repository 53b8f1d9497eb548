import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, sandbox, writeFiles } from '../../../support/sandbox';
import { onPosix } from '../../../support/systems';
import { coder } from '../commands/coder';
import { trappedRepository } from './trapped-repository';

async function repository(files: object = { 'a.txt': 'one\n' }, options: Parameters<typeof coder>[1] = {}) {
  const server = await coder(files, options);
  writeFiles(server.box.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  const run = (action: string, fields = {}) => server.invoke('git_manage', { action, ...fields });
  function commit(changed: Record<string, string>) {
    git(writeFiles(server.root, changed), 'add', '.');
    git(server.root, 'commit', '-m', 'Change');
  }
  return { ...server, run, commit };
}

test('status and add leave other worktrees out', async () => {
  const { root, run } = await repository();
  git(root, 'worktree', 'add', '.claude/worktrees/w');
  git(root, 'worktree', 'add', 'tree');
  expect(await run('status')).toMatchObject({ git_state: { clean: true }, untracked_files: [] });
  writeFiles(root, { '.claude/notes.md': '' });
  expect((await run('status')).untracked_files).toEqual(['.claude/']);
  expect((await run('add', { all: true, preview_only: true })).would_stage).toEqual(['.claude/notes.md']);
  expect((await run('add', { add_paths: ['tree'] })).error.code).toBe('other_worktree');
  expect(await run('add', { all: true })).toMatchObject({ ok: true });
  expect(git(root, 'ls-files')).toBe('.claude/notes.md\na.txt');
});

test('an edit inside a submodule, at any depth, shows as modified and does not stop a merge', async () => {
  const { box, root, run, commit } = await repository();
  const local = ['-c', 'protocol.file.allow=always'];
  const middle = box.repository({ 'b.txt': '1' }, 'middle');
  git(middle, ...local, 'submodule', 'add', box.repository({ 'c.txt': '1' }, 'deep'), 'deep');
  git(middle, 'commit', '-m', 'Add a submodule');
  git(root, ...local, 'submodule', 'add', middle, 'libs/middle');
  git(root, ...local, 'submodule', 'update', '--init', '--recursive');
  commit({});
  git(root, 'branch', 'other');
  expect((await run('status')).git_state.clean).toBe(true);

  writeFiles(root, { 'libs/middle/deep/c.txt': '2', 'libs/middle/new.txt': '' });
  const entry = { index: ' ', worktree: 'M', changed_inside: ['deep/c.txt', 'new.txt'] };
  expect(await run('status')).toMatchObject({
    git_state: { clean: false },
    working_tree: [{ ...entry, path: 'libs/middle' }],
  });
  expect((await run('status', { repo_path: 'libs' })).working_tree).toMatchObject([{ ...entry, path: 'middle' }]);
  for (const fields of [{}, { name_only: true }, { diff_paths: ['libs'] }]) {
    expect((await run('diff', fields)).changed_submodules).toEqual(['libs/middle']);
  }
  for (const fields of [{ mode: 'staged' }, { ref: 'other..main' }, { diff_paths: ['a.txt'] }]) {
    expect(await run('diff', fields)).toEqual(expect.not.objectContaining({ changed_submodules: expect.anything() }));
  }
  expect(await run('merge', { refs: ['other'] })).toMatchObject({ ok: true, git_state: { clean: false } });
});

test.runIf(onPosix)("the look inside a submodule runs nothing that the submodule's config names", async () => {
  const box = sandbox();
  const { root, sprung } = trappedRepository(box);
  const { run } = await repository({}, { box, root });
  expect((await run('status')).working_tree).toContainEqual(
    expect.objectContaining({ path: 'inner', changed_inside: ['d.txt'] }),
  );
  expect(sprung()).toEqual([]);
});

const EXAMPLE = '<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n';
const guide = (title: string) => `${title}\n\nA conflict\nlooks\nlike this:\n\n${EXAMPLE}`;

test.for([
  ['rebase', ['rebase', 'topic'], { action: 'rebase', operation: 'continue' }],
  ['merge', ['merge', 'topic'], { action: 'merge', operation: 'continue' }],
  ['merge by commit', ['merge', 'topic'], undefined],
  ['cherry-pick', ['cherry-pick', 'topic'], undefined],
  ['revert', ['revert', 'topic'], undefined],
  ['stash pop', ['stash', 'pop'], undefined],
] as const)('%s is not concluded while conflict markers remain', async ([, command, resume]) => {
  const { root, run, commit, invoke } = await repository({ 'a.txt': 'base\n', 'docs/guide.md': guide('base') });
  const version = (name: string) => ({ 'a.txt': `${name}\n`, 'docs/guide.md': guide(name) });
  git(writeFiles(root, version('stashed')), 'stash');
  git(root, 'checkout', '-b', 'topic');
  commit(version('topic'));
  git(root, 'checkout', 'main');
  commit(version('main'));
  expect(() => git(root, ...command)).toThrow('Command failed');
  const conclude = () => invoke('git_manage', resume ?? { action: 'commit', message: 'Conclude' });
  const head = git(root, 'rev-parse', 'HEAD');

  const files = ['a.txt', 'docs/guide.md'];
  expect((await run('add', { all: true })).conflict_markers_remain).toEqual(files);
  expect((await conclude()).error).toMatchObject({
    code: 'conflict_markers',
    message: expect.stringContaining(files.join(', ')),
  });
  // What is staged counts, and so does half of a conflict.
  writeFiles(root, { 'a.txt': 'main\r\n=======\r\ntopic\r\n', 'docs/guide.md': guide('both') });
  expect((await conclude()).error.message).toContain('docs/guide.md');
  await run('add', { all: true });
  expect((await conclude()).error.message).toMatch(/remain in a\.txt\.$/);
  expect(git(root, 'rev-parse', 'HEAD')).toBe(head);

  writeFiles(root, { 'a.txt': 'both\n', 'fixture.txt': EXAMPLE });
  await run('add', { all: true });
  expect(await conclude()).toMatchObject({ ok: true });
  writeFiles(root, { 'a.txt': EXAMPLE });
  await run('add', { all: true });
  expect(await run('commit', { message: 'Show a conflict' })).toMatchObject({ ok: true });
});

test('the markers of a stash are refused after a reset too', async () => {
  const { root, run, commit } = await repository();
  git(writeFiles(root, { 'a.txt': 'stashed\n' }), 'stash');
  commit({ 'a.txt': 'main\n' });
  expect((await run('stash', { stash_operation: 'pop' })).error.code).toBe('git_conflict');
  git(root, 'reset');
  expect(readFileSync(join(root, 'a.txt'), 'utf8')).toContain('<<<<<<<');
  await run('add', { all: true });
  expect((await run('commit', { message: 'Change' })).error.code).toBe('conflict_markers');
});

test.for(['rebase', 'merge', 'cherry-pick'])('the markers of a %s are refused after a stash', async (command) => {
  const { root, run, commit } = await repository({ 'a.txt': 'base\n', 'guide.md': 'Guide\n' });
  git(root, 'checkout', '-b', 'topic');
  commit({ 'a.txt': 'topic\n' });
  git(root, 'checkout', 'main');
  commit({ 'a.txt': 'main\n', 'guide.md': guide('Guide') });
  expect(() => git(root, command, 'topic')).toThrow('Command failed');
  for (const step of [['reset'], ['stash'], ['stash', 'pop']]) git(root, ...step);
  if (command === 'merge') git(root, 'checkout', '-b', 'rescue');
  const conclude = () =>
    command === 'rebase' ? run('rebase', { operation: 'continue' }) : run('commit', { message: 'Conclude' });
  await run('add', { all: true });
  expect((await conclude()).error).toMatchObject({ code: 'conflict_markers', files: ['a.txt'] });
  writeFiles(root, { 'a.txt': 'both\n' });
  await run('add', { all: true });
  expect(await conclude()).toMatchObject({ ok: true });
});
