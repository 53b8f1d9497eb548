import { cpSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repositoryAt } from '@/platform/git/repository';
import { normalizeRemote, traceLineage } from '../../../electron/servers/memory/repository';
import { git, sandbox, writeFiles } from '../../support/sandbox';
import { memoryUser, summaries } from './support';

const REMOTE = 'git@GitHub.com:Acme/API.git';

async function setUp() {
  const user = await memoryUser();
  const at = (name: string) => join(user.box.folder, name);
  return {
    ...user,
    at,
    saveIn: (project_path: string, summary: string) => user.save(summary, { project_path }),
    seenIn: async (project_path: string) => summaries(await user.history({ project_path })),
    clone(from: string, name: string, remote?: string) {
      git(user.box.folder, 'clone', from, name);
      if (remote) git(at(name), 'remote', 'set-url', 'origin', remote);
      return at(name);
    },
  };
}

test('every spelling of a remote is one project, and holds no password', async () => {
  const { root, clone, saveIn, seenIn } = await setUp();
  git(root, 'remote', 'add', 'origin', 'https://u:p@github.com:443/acme/api/');
  expect((await saveIn(join(root, 'src'), 'a')).project.key).toBe('git:github.com/acme/api');
  expect(await seenIn(clone(root, 'ssh', REMOTE))).toEqual(['a']);
  expect(await seenIn(clone(root, 'local'))).toEqual(['a']);
  expect(await seenIn(clone(root, 'fork', 'git@github.com:acme/web.git'))).toEqual([]);
});

test('the origin is the one that git reads, however the config is written', async () => {
  const root = sandbox().repository();
  const start = readFileSync(join(root, '.git', 'config'), 'utf8');
  const origin = (name: string) => `[remote "origin"]\n\turl = https://example.com/${name}\n`;
  const endings = [
    `${origin('plain')}\tpushurl = https://example.com/no\n[remote "Origin"]\n\turl = https://example.com/no\n`,
    `${origin('first')}[branch "main"]\n\tremote = origin\n${origin('last')}`,
    origin('windows').replaceAll('\n', '\r\n'),
    origin('comment # of mine'),
    origin('"quoted"'),
    origin('upper').replace('remote', 'REMOTE'),
    origin('key').replace('url', 'URL'),
    origin('old').replace(' "origin"', '.origin'),
    `${origin('overridden')}[include]\n\tpath = more\n`,
  ];
  for (const ending of endings) {
    writeFiles(root, { '.git/config': start + ending, '.git/more': origin('included') });
    const { remoteKey } = await traceLineage(repositoryAt(root));
    expect(remoteKey).toBe(`git:${normalizeRemote(git(root, 'remote', 'get-url', 'origin'))}`);
  }
});

test.each([[REMOTE], [undefined]])('a removed worktree leaves its handoffs, with remote %s', async (remote) => {
  const { root, at, saveIn, seenIn, json } = await setUp();
  if (remote) git(root, 'remote', 'add', 'origin', remote);
  git(root, 'worktree', 'add', at('tree'));
  await saveIn(at('tree'), 'a');
  git(root, 'worktree', 'remove', at('tree'));
  expect(await seenIn(root)).toEqual(['a']);
  expect((await json('list')).projects).toMatchObject([{ name: 'café shop', root }]);
});

test('without a remote, memory follows a rename, a move to another disk and clones', async () => {
  const { root, at, clone, saveIn, seenIn, get } = await setUp();
  await saveIn(root, 'a');
  renameSync(root, at('renamed'));
  expect(await seenIn(writeFiles(root, {}))).toEqual([]);
  expect(await seenIn(at('renamed'))).toEqual(['a']);
  cpSync(at('renamed'), at('moved'), { recursive: true });
  rmSync(at('renamed'), { recursive: true });
  expect(await get(at('moved'))).toMatchObject({ project: { name: 'moved' }, handoff: { summary: 'a' } });
  const cut = clone(at('moved'), 'cut');
  git(cut, 'remote', 'remove', 'origin');
  await saveIn(cut, 'b');
  expect(await seenIn(clone(at('moved'), 'clone'))).toEqual(['b', 'a']);
});

test('a folder keeps its memory as it becomes a repository, gets a remote, and that is renamed', async () => {
  const { at, clone, saveIn, seenIn, get } = await setUp();
  const folder = writeFiles(at('plain'), { 'a.txt': 'a' });
  await saveIn(folder, 'a');
  git(folder, 'init');
  await saveIn(folder, 'b');
  git(folder, 'commit', '--allow-empty', '-m', 'First');
  await saveIn(folder, 'c');
  git(folder, 'remote', 'add', 'origin', REMOTE);
  const other = clone(folder, 'other', REMOTE);
  expect(await seenIn(other)).toEqual(['c', 'b', 'a']);
  for (const checkout of [folder, other]) git(checkout, 'remote', 'set-url', 'origin', 'git@github.com:acme/new');
  expect(await get(folder)).toMatchObject({ project: { key: 'git:github.com/acme/new' }, handoff: { summary: 'c' } });
});

test('a remote added later joins the two histories, and search finds both', async () => {
  const { root, clone, saveIn, seenIn, history } = await setUp();
  await saveIn(root, 'alpha');
  await saveIn(clone(root, 'other', REMOTE), 'beta');
  git(root, 'remote', 'add', 'origin', REMOTE);
  expect(await seenIn(root)).toEqual(['beta', 'alpha']);
  expect(summaries(await history({ query: 'alpha' }))).toEqual(['alpha']);
});

test('unrelated repositories never share: by name, by place or by template', async () => {
  const { box, root, at, clone, saveIn, seenIn } = await setUp();
  const [first, namesake] = ['a/api', 'b/api'].map((name) => box.repository(undefined, name));
  await saveIn(first, 'a');
  expect(await seenIn(namesake)).toEqual([]);

  const staleClone = clone(first, 'stale');
  rmSync(first, { recursive: true });
  box.repository({ 'other.txt': '' }, 'a/api');
  await saveIn(first, 'b');
  expect([await seenIn(first), await seenIn(staleClone)]).toEqual([['b'], ['a']]);

  await saveIn(root, 'template');
  cpSync(root, at('copy'), { recursive: true });
  expect(await seenIn(at('copy'))).toEqual([]);

  git(root, 'remote', 'add', 'origin', REMOTE);
  const app = clone(root, 'app', REMOTE);
  expect(await seenIn(app)).toEqual(['template']);
  git(app, 'remote', 'set-url', 'origin', 'git@github.com:me/app');
  expect([await seenIn(app), await seenIn(root)]).toEqual([[], ['template']]);
});

test('a path that is no project is refused', async () => {
  const { box, root, get } = await setUp();
  const answers = await Promise.all(
    ['src', box.home, join(root, 'gone'), join(root, 'README.md')].map((path) => get(path)),
  );
  expect(answers.map(({ error }) => error.code)).toEqual([
    'invalid_project_path',
    'FOLDER_TOO_BROAD',
    'FOLDER_MISSING',
    'NOT_A_FOLDER',
  ]);
});

test('clones of a local bare repository are one project, and so is a remote in a short form', async () => {
  const { box, root, at, clone, saveIn, seenIn } = await setUp();
  git(box.folder, 'clone', '--bare', root, 'hub.git');
  git(at('hub.git'), 'remote', 'remove', 'origin');
  await saveIn(clone(at('hub.git'), 'one'), 'a');
  expect(await seenIn(clone(at('hub.git'), 'two'))).toEqual(['a']);

  writeFiles(box.home, { '.gitconfig': '[url "git@github.com:"]\n\tinsteadOf = gh:\n' });
  expect((await saveIn(clone(root, 'short', 'gh:acme/api'), 'b')).project.key).toBe('git:github.com/acme/api');
});

test('a local clone is matched to its source without a walk through its history', async () => {
  const { box, root, at, clone, saveIn } = await setUp();
  await saveIn(root, 'The cart adds up');
  const env = { GIT_TRACE: at('trace') };
  const { stdout } = await box.run(['handoff', 'show'], { cwd: clone(root, 'copy'), env });
  expect(stdout).toContain('The cart adds up');
  expect(readFileSync(at('trace'), 'utf8')).not.toContain('--max-parents');
});

test('without git a known repository keeps its memory, and an unknown one says what is missing', async () => {
  const box = sandbox();
  const [cwd, unknown] = [box.repository(), box.repository({}, 'unknown')];
  git(cwd, 'remote', 'add', 'origin', 'git@example.com:acme/shop.git');
  await box.run(['handoff', 'save', '-s', 'with git'], { cwd });
  const env = { PATH: box.home };
  expect((await box.run(['handoff', 'show'], { cwd, env })).stdout).toContain('with git');
  expect((await box.run(['handoff', 'show'], { cwd: unknown, env })).stderr).toContain('Install git');
});
