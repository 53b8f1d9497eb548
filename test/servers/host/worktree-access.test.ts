import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectStdio } from '../../support/mcp';
import { git, sandbox, writeFiles } from '../../support/sandbox';

function user() {
  const box = sandbox();
  writeFiles(box.home, { '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n' });
  const at = (path: string) => join(box.folder, path);
  const add = (path: string, access: string) => box.run(['deckhand', 'workspace', 'add', at(path), '--access', access]);
  const agentIn = (path: string) => connectStdio(box, ['deckhand', 'serve'], { cwd: at(path) });
  const levelIn = async (path: string) => (await (await agentIn(path)).call('get_capabilities')).access;
  return { box, at, add, agentIn, levelIn };
}

test('no branch of a read-only repository moves through its worktree', async () => {
  const { box, at, add, agentIn } = user();
  const locked = box.repository({ 'a.txt': '1' }, 'code/locked');
  git(locked, 'worktree', 'add', '../wt');
  git(writeFiles(at('code/wt'), { 'a.txt': '2' }), 'add', '.');
  cpSync(at('code/wt'), at('code/copy'), { recursive: true });
  await add('code', 'ask');
  await add('code/locked', 'read');
  const branches = git(locked, 'for-each-ref');
  const [outer, inner] = [await agentIn('code'), await agentIn('code/wt')];
  const commit = { action: 'commit', message: 'Change' };
  const answers = [
    await inner.invoke('git_manage', commit),
    await outer.invoke('git_manage', { ...commit, repo_path: 'wt' }),
    await outer.invoke('git_manage', { ...commit, repo_path: 'copy' }),
    await (await agentIn('code/copy')).invoke('git_manage', commit),
    await outer.invoke('create_file', { path: 'wt/b.txt', content: '' }),
    await outer.invoke('move_file', { source: 'wt', destination: 'moved' }),
  ];
  expect(answers.map(({ error }) => error?.code)).toEqual(Array(answers.length).fill('access_denied'));
  expect([git(locked, 'for-each-ref'), existsSync(at('code/wt/b.txt'))]).toEqual([branches, false]);

  await add('code/wt', 'ask');
  expect(await inner.invoke('git_manage', commit)).toMatchObject({ ok: true });
});

test("a worktree has its repository's level and switches, until it is added itself", async () => {
  const { box, at, add, agentIn, levelIn } = user();
  const root = box.repository({ 'a.txt': '1' }, 'shop');
  git(root, 'worktree', 'add', '../sibling');
  expect(await levelIn('sibling')).toBe('read');
  await add('shop', 'ask');
  expect(await levelIn('sibling')).toBe('ask');

  const settings = JSON.parse(readFileSync(join(box.data, 'settings.json'), 'utf8'));
  settings.workspaces[0].disabledTools = ['list_dir'];
  writeFiles(box.data, { 'settings.json': JSON.stringify(settings) });
  expect((await (await agentIn('sibling')).invoke('list_dir')).error.code).toBe('tool_disabled');
  await add('sibling', 'full');
  expect([await levelIn('sibling'), await levelIn('shop')]).toEqual(['full', 'ask']);
  expect((await (await agentIn('sibling')).call('get_capabilities')).workspace_root).toBe(at('sibling'));
});

test('a folder gains no level by claiming to be a worktree', async () => {
  const { box, at, add, levelIn } = user();
  const root = box.repository({ 'a.txt': '1' }, 'shop');
  git(root, 'worktree', 'add', '../real');
  await add('shop', 'full');
  writeFiles(at('copied'), { '.git': readFileSync(at('real/.git')) });
  writeFiles(at('direct'), { '.git': `gitdir: ${root}/.git\n` });
  writeFiles(at('forged'), {
    '.git': 'gitdir: worktrees/x\n',
    'worktrees/x/commondir': `${root}/.git\n`,
    'worktrees/x/gitdir': `${at('forged')}/.git\n`,
    'worktrees/x/HEAD': 'ref: refs/heads/main\n',
  });
  const levels = await Promise.all(['real', 'copied', 'direct', 'forged'].map(levelIn));
  expect(levels).toEqual(['full', 'read', 'read', 'read']);
});

test('the level follows a workspace that is a subfolder, or a worktree of a bare repository', async () => {
  const { box, at, add, agentIn, levelIn } = user();
  const root = box.repository({ 'web/src/a.txt': '1' }, 'mono');
  git(root, 'worktree', 'add', '../tree');
  await add('mono/web', 'ask');
  const { workspace_root, access } = await (await agentIn('tree/web/src')).call('get_capabilities');
  expect([workspace_root, access, await levelIn('tree')]).toEqual([at('tree/web'), 'ask', 'read']);

  git(box.folder, 'clone', '--bare', root, 'bare.git');
  for (const name of ['one', 'two', 'three']) git(at('bare.git'), 'worktree', 'add', `../${name}`);
  await add('one', 'full');
  await add('two', 'ask');
  expect(await levelIn('three')).toBe('ask');
});
