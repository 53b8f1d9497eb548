import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, sandbox, writeFiles } from '../../support/sandbox';
import { coder } from './commands/coder';

test('hooks need approval in a linked worktree, in a subfolder, and where the user names them', async () => {
  const box = sandbox();
  const main = box.repository({ 'tools/notes.txt': '' });
  const tree = join(box.folder, 'tree');
  git(main, 'config', 'core.hooksPath', 'tools/hooks');
  git(main, 'config', 'core.fsmonitor', '');
  git(main, 'worktree', 'add', tree);
  writeFiles(box.home, { '.config/git/config': '[core]\n\thooksPath = own # in each project\n' });
  async function codes(root: string, ...paths: string[]) {
    const { invoke } = await coder({}, { box, root, access: 'ask', env: { XDG_CONFIG_HOME: '' } });
    return Promise.all(paths.map(async (path) => (await invoke('create_file', { path })).error?.code));
  }

  expect(await codes(tree, 'tools/hooks/pre-commit', 'own/pre-commit', 'tools/other')).toEqual([
    'approval_required',
    'approval_required',
    undefined,
  ]);
  expect(await codes(join(main, 'tools'), 'hooks/pre-commit')).toEqual(['approval_required']);
});

test('a config that git includes is guarded, and so are the hooks that it names', async () => {
  const box = sandbox();
  const root = box.repository({
    'team.gitconfig': '[core]\n  hooksPath = checks\n[include]\n  path = team.gitconfig\n',
  });
  writeFiles(root, { '.git/config.worktree': '[include]\n  path = ../team.gitconfig\n' });
  const { invoke } = await coder({}, { box, root, access: 'ask' });
  const create = async (path: string) => (await invoke('create_file', { path, overwrite: true })).error?.code;
  expect(await Promise.all(['team.gitconfig', 'checks/pre-commit', 'other'].map(create))).toEqual([
    'approval_required',
    'approval_required',
    undefined,
  ]);
});

test('the hooks are found however the config spells them, also under a condition that does not hold yet', async () => {
  const box = sandbox();
  const root = box.repository({ 'release.gitconfig': '[core] hooksPath = "c#/ho"\\\noks\n[tool]\n  path = src\n' });
  git(root, 'config', 'includeIf.onbranch:release.path', '../release.gitconfig');
  const { invoke } = await coder({}, { box, root, access: 'ask' });
  const create = async (path: string) => (await invoke('create_file', { path })).error?.code;
  expect([await create('c#/hooks/pre-commit'), await create('src/a.ts')]).toEqual(['approval_required', undefined]);
  git(root, 'config', 'core.hooksPath', 'src');
  expect(await create('src/pre-commit')).toBe('approval_required');
});

test('every edit needs approval while git is missing or cannot read its config', async () => {
  const box = sandbox();
  const root = box.repository();
  const create = async (env = {}) =>
    (await (await coder({}, { box, root, access: 'ask', env })).invoke('create_file', { path: 'a' })).error?.code;
  expect(await create({ PATH: box.home })).toBe('approval_required');
  writeFiles(root, { '.git/config.worktree': '[core\n' });
  expect(await create()).toBe('approval_required');
  writeFiles(root, { '.git/config.worktree': '' });
  expect(await create()).toBeUndefined();
});

test('a read-only workspace stays so for the agents of the workspace around it', async () => {
  const box = sandbox();
  const root = box.repository({ 'vendor/lib/a.txt': 'a' });
  await box.run(['deckhand', 'workspace', 'add', join(root, 'vendor/lib'), '--access', 'read']);
  const { invoke } = await coder({}, { box, root, access: 'ask' });
  const answers = [
    await invoke('create_file', { path: 'vendor/lib/b.txt' }),
    await invoke('move_file', { source: 'vendor', destination: 'moved' }),
    await invoke('delete_file', { path: 'vendor', recursive: true }),
    await invoke('create_file', { path: 'vendor/b.txt' }),
  ];
  expect(answers.map(({ error }) => error?.code)).toEqual([...Array(3).fill('access_denied'), undefined]);
});
