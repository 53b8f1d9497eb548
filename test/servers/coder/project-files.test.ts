import { readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectStdio } from '../../support/mcp';
import { git, type Sandbox, sandbox, writeFiles } from '../../support/sandbox';
import { onPosix } from '../../support/systems';

const source = (name: string) => `export function ${name}() {\n  return 'zebra';\n}\n`;
const LOCAL = ['-c', 'protocol.file.allow=always'];

/** A server on `root`, and the files that each kind of tool finds there. */
async function served(box: Sandbox, root: string, env = {}) {
  const agent = await connectStdio(box, ['deckhand', 'serve', '--root', root], { env });
  const find = async (glob_pattern = '*.ts', more = {}) =>
    (await agent.invoke('find_files', { glob_pattern, include_dot_dirs: true, ...more })).files;
  const grep = async (more = {}) =>
    (await agent.invoke('search_text', { query: 'zebra', include_dot_dirs: true, ...more })).matches.map(
      ({ path }: any) => path,
    );
  /** The one list, if the three agree on it. */
  async function files() {
    const { results } = await agent.invoke('code_intel', { action: 'search_code', query: 'zebra', limit: 50 });
    const indexed = results.map(({ path }: any) => path).sort();
    expect({ found: await find(), searched: await grep() }).toEqual({ found: indexed, searched: indexed });
    return indexed;
  }
  return { ...agent, find, grep, files };
}

test('a tracked file counts though an ignore file names it, and a running server follows git', async () => {
  const box = sandbox();
  const root = box.repository({ 'a.ts': source('a'), 'web/lib/money.ts': source('money') });
  writeFiles(root, { 'web/lib/built.ts': source('built') });
  const { files, find, grep } = await served(box, root);
  expect(await files()).toEqual(['a.ts', 'web/lib/built.ts', 'web/lib/money.ts']);
  writeFiles(root, { 'web/.gitignore': 'lib/\n' });
  expect(await files()).toEqual(['a.ts', 'web/lib/money.ts']);
  git(root, 'add', '-f', 'web/lib/built.ts');
  expect(await files()).toEqual(['a.ts', 'web/lib/built.ts', 'web/lib/money.ts']);
  git(root, 'rm', '--cached', 'web/lib/money.ts');
  expect(await files()).toEqual(['a.ts', 'web/lib/built.ts']);
  rmSync(join(root, 'web/lib'), { recursive: true });
  git(root, 'add', '-f', 'web/.gitignore');
  expect(await files()).toEqual(['a.ts']);
  writeFiles(root, { 'web/lib/built.ts': source('built') });
  expect(await files()).toEqual(['a.ts', 'web/lib/built.ts']);

  expect(await find('*.js')).toEqual([]);
  for (const path_glob of ['web/**', 'web/lib/**']) expect(await grep({ path_glob })).toEqual(['web/lib/built.ts']);
  expect(await grep({ include_generated: true })).toEqual(['a.ts', 'web/lib/built.ts']);
});

test('tracked files count in submodules, in nested repositories and below the top of a repository', async () => {
  const box = sandbox();
  const hiding = (name: string, folder: string) => {
    const root = box.repository({ [`app/lib/${name}.ts`]: source(name) }, folder);
    git(writeFiles(root, { '.gitignore': 'lib/\nvendor/\n', 'app/lib/built.ts': source('built') }), 'add', '.');
    git(root, 'commit', '-m', 'Ignore');
    return root;
  };
  const root = hiding('outer', 'code/outer');
  git(root, ...LOCAL, 'submodule', 'add', '-f', hiding('inner', 'inner'), 'vendor/inner');
  const inSubmodule = 'vendor/inner/app/lib/inner.ts';
  const whole = await served(box, root);
  expect(await whole.files()).toEqual(['app/lib/outer.ts', inSubmodule]);
  expect(await (await served(box, join(root, 'app'))).files()).toEqual(['lib/outer.ts']);
  expect(await (await served(box, join(box.folder, 'code'))).files()).toEqual([
    'outer/app/lib/outer.ts',
    `outer/${inSubmodule}`,
  ]);
  git(join(root, 'vendor/inner'), 'rm', '--cached', 'app/lib/inner.ts');
  expect(await whole.files()).toEqual(['app/lib/outer.ts']);
});

test.runIf(onPosix)('tracked files are treated as all others are, whatever their names', async () => {
  const box = sandbox();
  const names = ['lib/!a.ts', 'lib/#b.ts', 'lib/[id] {x,y} *.ts', 'lib/é\\.ts'];
  const oddOnes = Object.fromEntries(names.map((name) => [name, source('f')]));
  const others = { 'lib/blob.bin': 'zebra\0', 'lib/quiet.ts': source('f'), 'lib/out/c.ts': source('f') };
  const root = box.repository({ ...oddOnes, ...others });
  writeFiles(root, { '.gitignore': 'lib/\n', '.ignore': 'quiet.ts\n' });
  rmSync(join(root, 'lib/out'), { recursive: true });
  symlinkSync(writeFiles(join(box.folder, 'outside'), { 'c.ts': source('f') }), join(root, 'lib/out'));
  expect(await (await served(box, root)).files()).toEqual(names);
});

test('git is not started again while its index is unchanged', async () => {
  const box = sandbox();
  const root = writeFiles(box.repository({ 'lib/a.ts': source('a') }), { '.gitignore': 'lib/' });
  const trace = join(box.folder, 'trace');
  const { files } = await served(box, root, { GIT_TRACE: trace });
  expect(await files()).toEqual(['lib/a.ts']);
  writeFiles(root, { 'b.ts': source('b') });
  expect(await files()).toEqual(['b.ts', 'lib/a.ts']);
  expect(readFileSync(trace, 'utf8').match(/built-in: git \S+/g)).toEqual(['built-in: git ls-files']);
});

test('an answer says so when git cannot list the tracked files', async () => {
  const box = sandbox();
  const root = writeFiles(box.repository({ 'a.ts': source('a') }), { '.git/index': 'damaged' });
  const { invoke, call } = await served(box, root);
  const { files, errors } = await invoke('find_files', { glob_pattern: '*.ts' });
  expect([files, errors[0].message]).toEqual([['a.ts'], expect.stringContaining('git could not list')]);
  expect((await call('semantic_search', { query: 'zebra' })).warnings[0]).toContain('git could not list');
});

test.runIf(onPosix)('a search goes on, and says what it lacks, where no temporary file can be written', async () => {
  const box = sandbox();
  const root = writeFiles(box.repository({ 'a.ts': '', 'lib/b.ts': '' }), { '.gitignore': 'lib/' });
  const { invoke } = await served(box, root, { TMPDIR: join(box.folder, 'missing') });
  const { files, errors } = await invoke('find_files', { glob_pattern: '*.ts' });
  expect([files, errors[0].message]).toEqual([['a.ts'], expect.stringContaining('temporary folder')]);
});

test('another worktree is no part of the project, from the moment that it is added', async () => {
  const box = sandbox();
  const root = box.repository({ 'a.ts': source('a') });
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'full']);
  const { files, find, grep, invoke } = await served(box, root);
  expect(await files()).toEqual(['a.ts']);
  git(root, 'worktree', 'add', '.claude/worktrees/w');
  git(root, 'worktree', 'add', '--detach', 'second [tree]');
  expect(await files()).toEqual(['a.ts']);
  expect(await find('*.ts', { include_generated: true })).toEqual(['a.ts']);
  expect((await invoke('code_get_diagnostics', { check: 'syntax' })).file_count).toBe(1);

  expect((await invoke('list_dir')).other_worktrees).toEqual(['second [tree]']);

  const body = 'export function a() {}';
  expect(await invoke('code_intel', { action: 'replace_symbol', symbol: 'a', body })).toMatchObject({ ok: true });
  expect(readFileSync(join(root, 'second [tree]/a.ts'), 'utf8')).toBe(source('a'));
  expect(await grep({ path_glob: '.claude/worktrees/w/**' })).toEqual(['.claude/worktrees/w/a.ts']);
  const inWorktree = await invoke('code_intel', { action: 'search_code', query: 'a', file_path: 'second [tree]' });
  expect(inWorktree.error.code).toBe('other_worktree');

  git(root, 'worktree', 'move', 'second [tree]', 'third');
  expect(await find()).toEqual(['a.ts']);
  expect(await (await served(box, join(root, 'third'))).files()).toEqual(['a.ts']);
  // Git's links between the two are absolute, so this breaks them.
  renameSync(root, `${root} moved`);
  expect(await (await served(box, `${root} moved`)).find()).toEqual(['a.ts']);
});

test('a worktree counts where it is the only copy, and not beside its repository', async () => {
  const box = sandbox();
  const code = join(box.folder, 'code');
  git(box.repository({ 'a.ts': source('a') }, 'code/one'), 'worktree', 'add', '../copy');
  const elsewhere = box.repository({ 'b.ts': source('b') }, 'elsewhere');
  git(elsewhere, 'worktree', 'add', join(code, 'two'));
  expect(await (await served(box, code)).files()).toEqual(['one/a.ts', 'two/b.ts']);

  const hub = writeFiles(join(box.folder, 'hub'), { '.git': 'gitdir: ./.bare\n' });
  git(box.folder, 'clone', '--bare', elsewhere, join(hub, '.bare'));
  git(hub, 'worktree', 'add', 'main');
  expect(await (await served(box, hub)).files()).toEqual(['main/b.ts']);
});

test.for([
  ['NFD', 'NFC'],
  ['NFC', 'NFD'],
])('a name saved in %s is found in %s', async ([saved, asked]) => {
  const box = sandbox();
  const path = 'menü/café.ts';
  const root = box.repository({ [path.normalize(saved)]: source('a'), ['privé/b.ts'.normalize(saved)]: source('b') });
  writeFiles(root, { '.handover.yml': 'exclude: [privé]'.normalize(asked) });
  await box.run(['deckhand', 'workspace', 'add', root.normalize('NFD'), '--access', 'full']);
  const { find, grep, invoke, call } = await served(box, root);
  for (const glob of ['café.ts', 'café.*', 'caf?.ts', 'menü/*.ts', '**/menü/**', path]) {
    expect(await find(glob.normalize(asked))).toEqual([path.normalize(saved)]);
    expect(await grep({ path_glob: glob.normalize(asked) })).toEqual([path.normalize(saved)]);
  }
  const edits = [{ path: path.normalize(asked), old_text: 'return', new_text: 'throw' }];
  expect(await invoke('apply_edits', { edits })).toMatchObject({ ok: true });
  expect(readFileSync(join(root, path.normalize(saved)), 'utf8')).toContain('throw');
  const added = await invoke('git_manage', { action: 'add', add_paths: [path.normalize(asked)] });
  expect(added.staged_diff_summary.file_count).toBe(1);
  expect((await invoke('create_file', { path: path.normalize(asked), content: '' })).error.code).toBe('already_exists');
  expect((await call('semantic_search', { query: 'zebra' })).results).toHaveLength(1);
});
