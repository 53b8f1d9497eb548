import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { git, sandbox, writeFiles } from '../../../support/sandbox';
import { onPosix } from '../../../support/systems';
import { coder } from '../commands/coder';
import { trappedRepository } from './trapped-repository';

async function repository(files: object = { 'a.txt': 'one\n' }, options: Parameters<typeof coder>[1] = {}) {
  const server = await coder(files, options);
  writeFiles(server.box.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  const run = (action: string, fields = {}) => server.invoke('git_manage', { action, ...fields });
  const code = async (action: string, fields = {}) => (await run(action, fields)).error?.code;
  function commit(changed: Record<string, string>, message = 'Change') {
    git(writeFiles(server.root, changed), 'add', '.');
    git(server.root, 'commit', '-m', message);
  }
  return { ...server, run, code, commit };
}

test('status, diff, add and commit give parsed results', async () => {
  const { run, root, code } = await repository({ 'a.txt': 'one\n', 'old.txt': 'same\n' });
  git(root, 'mv', 'old.txt', 'né w.txt');
  writeFiles(root, { 'a.txt': 'one\ntwo\n', '[id].ts': '', 'i.ts': '' });
  expect(await run('status')).toMatchObject({
    git_state: { branch: 'main', clean: false },
    staged: [{ index: 'R', path: 'né w.txt', original_path: 'old.txt' }],
    working_tree: [{ worktree: 'M', path: 'a.txt' }],
    untracked_files: ['[id].ts', 'i.ts'],
  });
  expect(await run('diff')).toMatchObject({
    files: [{ path: 'a.txt', additions: 1 }],
    stdout: expect.stringContaining('+two'),
  });
  expect((await run('diff', { mode: 'staged', diff_stat: true })).files).toMatchObject([{ original_path: 'old.txt' }]);
  expect((await run('diff', { mode: 'both', name_only: true })).files).toEqual(['a.txt', 'né w.txt']);

  expect((await run('add', { add_paths: ['[id].ts', 'a.txt'] })).staged_diff_summary.file_count).toBe(3);
  expect(await code('commit')).toBe('commit_message_required');
  const message = '--amend the commit\n\n# 12 stays';
  expect(await run('commit', { message })).toMatchObject({ hash: git(root, 'rev-parse', 'HEAD') });
  expect(git(root, 'log', '-1', '--format=%B')).toBe(message);
  expect(git(root, 'status', '--short')).toBe('?? i.ts');
  expect((await run('commit', { message: 'Empty' })).error).toMatchObject({ code: 'git_failed', exit_code: 1 });
});

test('log and blame give parsed results in pages', async () => {
  const { run, commit, code } = await repository();
  commit({ 'a.txt': `one\n${'more\n'.repeat(250)}` }, 'Lengthen');
  commit({ [`${'a'.repeat(40)}!`]: '' }, 'Add another');
  expect(await run('log', { count: 1, decorate: true })).toMatchObject({
    recent_commits: [{ subject: 'Add another', author: 'Test', refs: ['HEAD -> main'] }],
    next_skip: 1,
  });
  const ofFile = await run('log', { path_regex: '\\.txt$', oneline: true, per_file_diffs: true });
  expect(ofFile.recent_commits.map((each: any) => each.subject)).toEqual(['Lengthen', 'Start café shop']);
  expect(ofFile.stdout).toContain('+more');
  expect((await run('log', { ref: 'HEAD~1..' })).recent_commits).toHaveLength(1);
  expect(await code('log', { path_regex: '(a+)+$' })).toBe('regex_timeout');

  const { lines, commits, next_start_line } = await run('blame', { blame_path: 'a.txt' });
  expect([lines[1].text, commits[lines[1].commit].subject, next_start_line]).toEqual(['more', 'Lengthen', 201]);
  expect((await run('blame', { blame_path: 'a.txt', start_line: 201 })).lines).toHaveLength(51);
});

test('no ref or path is read as an option, and none leaves the workspace', async () => {
  const { run, root, code, box } = await repository();
  const option = '--output=out.txt';
  for (const action of ['log', 'diff', 'checkout', 'push'])
    expect(await code(action, { ref: option })).toBe('not_a_ref');
  for (const action of ['branch', 'pull']) expect(await code(action, { branch: option })).toBe('not_a_ref');
  for (const action of ['merge', 'rebase']) expect(await code(action, { refs: [option] })).toBe('not_a_ref');
  for (const ref of ['+main', ':main']) expect(await code('push', { ref })).toBe('not_a_ref');
  expect(await code('push', { remote: box.folder })).toBe('unknown_remote');
  expect((await run('diff', { diff_paths: [option] })).files).toEqual([]);
  expect(existsSync(join(root, 'out.txt'))).toBe(false);

  writeFiles(root, { '-p': 'x\n', 'a.txt': 'changed\n' });
  expect((await run('add', { add_paths: ['-p'] })).staged_diff_summary.files).toMatchObject([{ path: '-p' }]);
  expect(await code('checkout', { ref: 'a.txt' })).toBe('not_a_ref');
  expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('changed\n');

  symlinkSync(box.home, join(root, 'link'));
  for (const path of ['../x', 'link/.gitconfig'])
    expect(await code('diff', { diff_paths: [path] })).toBe('path_escape');
  expect(await code('status', { repo_path: '..' })).toBe('path_escape');
  expect(await code('status', { message: 'x' })).toBe('invalid_arguments');
});

test('add stops at key files and large files, and init and add do nothing else', async () => {
  const box = sandbox();
  const root = writeFiles(join(box.folder, 'new'), {
    '.env': 'A=1',
    '.env.example': '',
    big: Buffer.alloc(11e6),
    'a.txt': '',
  });
  const { run, code } = await repository({}, { box, root });
  expect(await code('status')).toBe('not_a_git_repository');
  await run('init');
  expect(await code('init')).toBe('already_exists');
  expect((await run('log')).recent_commits).toEqual([]);
  expect((await run('add')).error.risks).toEqual([
    { path: '.env', risk: 'sensitive' },
    { path: 'big', risk: 'large-binary' },
  ]);
  const exclude_paths = ['.env', 'big'];
  expect(await code('add', { exclude_paths, risk_policy: 'strict' })).toBe('staging_blocked');
  expect((await run('add', { exclude_paths, preview_only: true })).would_stage).toEqual(['.env.example', 'a.txt']);
  expect(git(root, 'ls-files')).toBe('');
  await run('add', { exclude_paths });
  expect(git(root, 'status', '--short')).toBe('A  .env.example\nA  a.txt\n?? .env\n?? big');
  expect((await run('diff', { mode: 'both' })).file_count).toBe(2);
  await run('add', { add_paths: ['.env'] });
  expect(await code('commit', { message: 'Start', risk_policy: 'strict' })).toBe('staging_blocked');
});

test('branches, stashes, and a conflict in a merge and in a rebase', async () => {
  const { run, root, commit, code } = await repository();
  await run('branch', { branch: 'topic' });
  commit({ 'a.txt': 'main\n' });
  expect((await run('checkout', { ref: 'topic' })).git_state.branch).toBe('topic');
  commit({ 'a.txt': 'topic\n' });
  expect((await run('branch')).branches).toContainEqual(expect.objectContaining({ name: 'topic', current: true }));

  writeFiles(root, { 'a.txt': 'draft\n' });
  expect(await code('merge', { refs: ['main'] })).toBe('dirty_worktree');
  expect((await run('stash', { stash_operation: 'push', stash_message: '-u' })).git_state.clean).toBe(true);
  expect((await run('stash')).stashes).toMatchObject([{ ref: 'stash@{0}', message: 'On topic: -u' }]);

  const conflict = (in_progress: string) => ({
    code: 'git_conflict',
    git_state: { in_progress, conflicts: ['a.txt'] },
  });
  expect((await run('merge', { refs: ['main'] })).error).toMatchObject(conflict('merge'));
  await run('merge', { operation: 'abort' });
  expect((await run('rebase', { refs: ['main'] })).error).toMatchObject(conflict('rebase'));
  writeFiles(root, { 'a.txt': 'topic\n' });
  await run('add');
  expect((await run('rebase', { operation: 'continue' })).git_state).toEqual({ branch: 'topic', clean: true });
  await run('stash', { stash_operation: 'pop' });
  expect(readFileSync(join(root, 'a.txt'), 'utf8')).toBe('draft\n');
});

test('push and pull work, and a remote that wants a password gets no prompt', async () => {
  const { run, root, box, commit } = await repository();
  git(box.folder, 'init', '--bare', 'origin');
  git(root, 'remote', 'add', 'origin', join(box.folder, 'origin'));
  commit({ 'b.txt': '' });
  expect((await run('push', { set_upstream: true })).pushed).toEqual([{ ref: 'refs/heads/main', outcome: 'new' }]);
  git(root, 'reset', '--hard', 'HEAD~1');
  expect((await run('status')).git_state).toMatchObject({ upstream: 'origin/main', ahead: 0, behind: 1 });
  expect((await run('pull')).git_state.behind).toBe(0);

  const server = createServer((_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  git(root, 'remote', 'add', 'locked', `http://127.0.0.1:${(server.address() as any).port}/x`);
  git(root, 'config', 'remote.pushDefault', 'locked');
  expect((await run('push')).error.stderr).toContain('terminal prompts disabled');
});

test.runIf(onPosix)('reading runs no program that the repository names', async () => {
  const box = sandbox();
  const { root, sprung } = trappedRepository(box);
  const { run, code } = await repository({}, { box, root, access: 'read' });
  const reads = {
    status: {},
    diff: {},
    log: { per_file_diffs: true },
    blame: { blame_path: 'a.txt' },
    branch: {},
    stash: {},
  };
  for (const [action, fields] of Object.entries({ ...reads, add: { preview_only: true } })) {
    expect((await run(action, fields)).error).toBeUndefined();
  }
  expect(await code('add')).toBe('access_denied');
  expect(sprung()).toEqual([]);
});

test.runIf(onPosix)(
  'at ask, plain changes are free, and whatever runs code, pushes or discards needs approval',
  async () => {
    const { run, root, code, commit, box } = await repository(undefined, { access: 'ask' });
    git(root, 'checkout', '-b', 'configured');
    commit({ '.mcp.json': '{}' });
    git(root, 'checkout', 'main');
    git(root, 'remote', 'add', 'origin', join(box.folder, 'origin'));
    writeFiles(root, { 'a.txt': 'two\n' });
    const free = [
      ['stash', { stash_operation: 'push' }],
      ['stash', { stash_operation: 'apply' }],
      ['add'],
      ['commit', { message: 'Two' }],
      ['branch', { branch: 'x' }],
      ['checkout', { ref: 'x' }],
    ];
    for (const [action, fields] of free as any) expect((await run(action, fields)).error).toBeUndefined();
    const guarded = [
      ['push'],
      ['pull'],
      ['rebase', { refs: ['main'] }],
      ['stash', { stash_operation: 'drop' }],
      ['checkout', { ref: 'configured' }],
      ['merge', { refs: ['configured'] }],
    ];
    for (const [action, fields] of guarded as any) expect(await code(action, fields)).toBe('approval_required');

    for (const key of ['filter.x.clean', 'merge.x.driver', 'core.hooksPath', 'gpg.program']) {
      git(root, 'config', key, 'x');
      expect(await code('add')).toBe('approval_required');
      git(root, 'config', '--unset', key);
    }
    writeFiles(box.home, { '.gitconfig': '[filter "lfs"]\nclean = cat\n' });
    expect(await code('add')).toBeUndefined();
    writeFiles(root, { '.git/info/attributes': '*.txt filter=lfs\n' });
    expect(await code('add')).toBe('approval_required');
    writeFiles(root, { '.git/info/attributes': '' });
    writeFileSync(join(root, '.git/hooks/pre-commit'), '#!/bin/sh\n', { mode: 0o755 });
    expect(await code('commit', { message: 'Hooked' })).toBe('approval_required');
  },
);

test('a workspace that is part of a repository sees only its part, and one with several names them', async () => {
  const box = sandbox();
  const top = writeFiles(box.repository({ 'app/a.txt': '', 'other.txt': '' }), { 'app/a.txt': '1', 'other.txt': '1' });
  const { run, code } = await repository({}, { box, root: join(top, 'app'), access: 'ask' });
  expect((await run('status')).working_tree).toMatchObject([{ path: 'a.txt' }]);
  expect((await run('diff')).stdout).not.toContain('other');
  expect(await code('stash', { stash_operation: 'push' })).toBe('approval_required');

  for (const name of ['one', 'two']) box.repository({}, `several/${name}`);
  const several = await repository({}, { box, root: join(box.folder, 'several') });
  expect((await several.run('status')).error.choices).toEqual(['one', 'two']);
  expect((await several.run('status', { repo_path: 'two' })).git_state.clean).toBe(true);
});
