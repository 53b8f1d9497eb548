import { appendFileSync, chmodSync, existsSync, rmSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { onlyLooks } from '@/history/sessions/call-doubts';
import { git, writeFiles } from '../support/sandbox';
import { actionsOf, numbered, read, scriptedAgent, treeOf, workspace } from './support';

test('bytes, modes, links and folders come back exactly, whatever git would convert, and the repository is not written', async () => {
  const { box, root, agent, id, rewind } = await workspace({
    '.gitattributes': '* text=auto\n*.dat filter=spoil\n*.c ident\n',
    'mixed.txt': 'one\r\ntwo\nthree',
    'id.c': '$Id: kept $\n',
    'was-file': 'file',
    'was-folder/inner.txt': 'inner',
    'read-only.txt': 'fixed',
  });
  const marker = join(box.folder, 'filter-ran');
  git(root, 'config', 'core.autocrlf', 'true');
  writeFiles(box.home, {
    '.gitconfig': `[core]\nautocrlf = true\n[filter "spoil"]\nclean = "touch '${marker}'; echo spoilt"\n`,
  });
  writeFiles(root, {
    'draft.dat': Buffer.from([0, 255, 13, 10]),
    'key "ü"\n.pem': 'private',
    'run.sh': 'true',
    empty: '',
  });
  chmodSync(join(root, 'key "ü"\n.pem'), 0o600);
  chmodSync(join(root, 'run.sh'), 0o750);
  symlinkSync('nowhere', join(root, 'dangling'));
  symlinkSync('was-folder', join(root, 'to-folder'));
  const [before, repository] = [treeOf(root), treeOf(join(root, '.git'))];

  await agent.ask('Tidy up');
  await agent.write('mixed.txt', 'rewritten\n');
  await agent.shell(
    'rm draft.dat key* empty dangling to-folder; echo x > id.c; chmod 600 run.sh; echo plain > dangling',
  );
  await agent.shell(
    'rm -r was-file was-folder; mkdir -p was-file new/deep; echo a | tee was-file/a was-folder new/deep/b',
  );
  await agent.shell('echo changed > read-only.txt; chmod 444 read-only.txt');
  await agent.end();
  const after = treeOf(root);
  expect(treeOf(join(root, '.git'))).toEqual(repository);
  git(root, 'gc', '--prune=now');

  expect((await rewind(id, '--dry-run')).applied).toBe(false);
  expect(treeOf(root)).toEqual(after);
  await rewind(id);
  expect(treeOf(root)).toEqual(before);
  expect((await rewind(id)).files).toEqual([]);
  await rewind(id, '--undo');
  expect(treeOf(root)).toEqual(after);
  await rewind(id);
  expect(treeOf(root)).toEqual(before);
  expect(existsSync(marker)).toBe(false);
});

test("others' work stays: merged elsewhere in a file, a conflict on the same lines, and untouched between turns", async () => {
  const files = { 'a.txt': numbered(30), 'b.txt': numbered(5), 'c.txt': 'c\n' };
  const { box, root, agent, id, rewind, json } = await workspace(files, { isRepository: false });
  const change = (path: string, from: string, to: string) =>
    writeFiles(root, { [path]: read(root, path).replace(from, to) });
  await agent.ask('First');
  await agent.shell("sed -i.old 's/^line 2$/agent 2/' a.txt b.txt; rm *.old; echo new > made.txt");
  await agent.stop();
  change('a.txt', 'line 10\n', 'person 10\n');
  change('c.txt', 'c', 'person');
  await agent.ask('Second');
  await agent.write('a.txt', read(root, 'a.txt').replace('line 20\n', 'agent 20\n'));
  await agent.stop();
  const other = scriptedAgent(box, root);
  await other.ask('Another task');
  await other.write('a.txt', read(root, 'a.txt').replace('line 30\n', 'other 30\n'));
  await other.stop();
  change('b.txt', 'agent 2', 'agent and person 2');
  appendFileSync(join(root, 'made.txt'), 'person\n');

  expect(JSON.stringify(await json('sessions', 'diff', id))).not.toMatch(/[+-](person|other)/);
  expect(actionsOf(await rewind(id, '--turn', '2'))).toEqual({ 'a.txt': 'merge' });
  expect(read(root, 'a.txt')).toMatch(/agent 2\n[^]*line 20\n/);
  expect(actionsOf(await rewind(id))).toEqual({ 'a.txt': 'merge', 'b.txt': 'conflict', 'made.txt': 'conflict' });
  expect(read(root, 'a.txt')).toBe(numbered(30).replace('line 10', 'person 10').replace('line 30', 'other 30'));
  expect([read(root, 'c.txt'), read(root, 'made.txt')]).toEqual(['person\n', 'new\nperson\n']);
  expect(read(root, 'b.txt')).toContain('agent and person 2');

  await rewind(id, '--overwrite', '--file', 'b.txt');
  expect(read(root, 'b.txt')).toBe(numbered(5));
  await rewind(id, '--undo');
  expect(read(root, 'b.txt')).toContain('agent and person 2');
  expect((await rewind(id, '--file', 'c.txt')).error.code).toBe('not_in_session');
  expect((await rewind(id, '--turn', '3')).error.code).toBe('unknown_turn');
});

test('ignored files do not count and are never deleted, also when the agent uncovers or moves them', async () => {
  const { root, agent, id, rewind } = await workspace({ '.gitignore': '.env\n*.local\nout/\n', 'a.txt': 'a' });
  writeFiles(root, {
    '.env': 'A=1',
    'notes.local': 'only copy',
    'other.local': 'x',
    'out/tracked.js': 'built',
    'own.txt': 'x',
  });
  writeFiles(root, { '.git/info/exclude': 'own.txt\n' });
  git(root, 'add', '--force', 'out/tracked.js');
  await sleep(50);
  await agent.ask('Go');
  await agent.write('out/new.js', 'built');
  await agent.write('late.log', 'log');
  await agent.shell(
    'mv notes.local notes.txt; echo y > own.txt; echo rebuilt > out/tracked.js; mkdir node_modules; touch node_modules/x',
  );
  await agent.shell("printf 'out/\\n*.log\\n' > .gitignore; echo A=2 > next; mv next .env");
  await agent.stop();

  expect(actionsOf(await rewind(id))).toEqual({
    '.env': 'not_kept',
    '.gitignore': 'restore',
    'late.log': 'not_kept',
    'notes.txt': 'not_kept',
    'other.local': 'not_kept',
    'out/tracked.js': 'restore',
  });
  const kept = ['.env', 'notes.txt', 'other.local', 'out/new.js', 'out/tracked.js', 'own.txt', 'node_modules/x'];
  expect(kept.map((path) => read(root, path))).toEqual(['A=2\n', 'only copy', 'x', 'built', 'built', 'y\n', '']);
});

test('a file too large to keep is named, and neither emptied nor deleted', async () => {
  const { root, agent, id, rewind } = await workspace({ 'grows.bin': '' });
  const size = 17 * 1024 * 1024;
  for (const name of ['cut.bin', 'moved.bin']) truncateSync(join(writeFiles(root, { [name]: 'x' }), name), size);
  await agent.ask('Go');
  await agent.shell('cat cut.bin | tee grows.bin > made.bin; echo small > cut.bin; mv moved.bin there.bin');
  const { files } = await rewind(id);
  expect(files.map(({ path }: any) => path)).toEqual(['cut.bin', 'grows.bin', 'made.bin', 'moved.bin', 'there.bin']);
  for (const file of files) expect(file).toMatchObject({ action: 'not_kept', note: expect.stringContaining('16 MiB') });
  expect(['grows.bin', 'made.bin', 'there.bin'].map((name) => statSync(join(root, name)).size)).toEqual([
    size,
    size,
    size,
  ]);
});

test('a change during two commands, or outside any tool, is in doubt and stays; an edit and its formatter are not', async () => {
  const files = { 'both.txt': 'x', 'edited.txt': 'x', 'person.txt': 'x', 'code.js': 'old()\n', 'waited.txt': 'x' };
  const { box, root, agent, id, rewind } = await workspace(files);
  const other = scriptedAgent(box, root);
  await Promise.all([agent.ask('One'), other.ask('Two')]);
  const ends = [await agent.begin('Bash', { command: 'make' }), await other.begin('Bash', { command: 'make' })];
  writeFiles(root, { 'both.txt': 'changed' });
  await ends[1]();
  await other.write('edited.txt', "the other's");
  await ends[0]();
  await other.stop();
  await agent.write('code.js', "f( 'a',b )\n");
  writeFiles(root, { 'code.js': 'f("a", b);\n', 'person.txt': 'by hand' });
  const end = await agent.begin('Bash', { command: 'true' });
  writeFiles(root, { 'waited.txt': 'written while the client asked for permission' });
  await sleep(1100);
  await end(undefined, { duration_ms: 5 });
  await agent.stop();
  writeFiles(root, { 'code.js': 'f(\n  "a",\n  b,\n);\n' });

  const done = await rewind(id);
  expect(actionsOf(done)).toEqual({
    'both.txt': 'doubtful',
    'code.js': 'restore',
    'person.txt': 'doubtful',
    'waited.txt': 'doubtful',
  });
  expect(done.files[0].note).toMatch(/cannot be attributed: session s\w+ \(claude-code\) overlapped/);
  expect(read(root, 'code.js')).toBe('old()\n');
  await rewind(id, '--doubtful', '--file', 'both.txt');
  expect(['both.txt', 'edited.txt', 'person.txt'].map((path) => read(root, path))).toEqual([
    'x',
    "the other's",
    'by hand',
  ]);
});

test("an edit that the user refused and then made by hand is not the agent's", async () => {
  const { root, agent, id, rewind } = await workspace({ 'a.txt': 'x' });
  await agent.ask('Go');
  await agent.begin('Write', { file_path: join(root, 'a.txt') });
  writeFiles(root, { 'a.txt': 'by hand' });
  await agent.ask('I did it myself');
  expect(actionsOf(await rewind(id))).toEqual({ 'a.txt': 'doubtful' });
});

test('HEAD never moves, and commits or a branch switch in between are said', async () => {
  const { root, agent, id, rewind } = await workspace({ 'a.txt': 'old' });
  await agent.ask('Go');
  await agent.write('a.txt', 'new');
  await agent.stop();
  git(root, 'commit', '-am', 'Change');
  const head = git(root, 'rev-parse', 'HEAD');
  expect((await rewind(id, '--dry-run')).warnings).toEqual([
    expect.stringContaining('1 commit has been made since turn 1'),
  ]);
  git(root, 'switch', '-c', 'other');
  expect((await rewind(id)).warnings).toEqual([expect.stringContaining('switched from main to other')]);
  expect([git(root, 'rev-parse', 'HEAD'), git(root, 'status', '--short')]).toEqual([head, 'M a.txt']);
});

test('nested repositories count, a worktree has its own session, and nothing is read or written through a link', async () => {
  const { box, root, agent, id, rewind, list } = await workspace({ 'src/a.txt': 'a', 'b.txt': 'b' });
  const outside = writeFiles(join(box.folder, 'outside'), { 'a.txt': 'outside' });
  git(writeFiles(join(root, 'vendor'), { 'v.txt': 'v', '.gitignore': 'skip\n' }), 'init');
  git(root, 'worktree', 'add', join(root, 'trees', 'one'));
  const before = treeOf(root);
  await agent.ask('Go');
  await agent.write('vendor/new.txt', 'new');
  await agent.write('trees/one/b.txt', 'in the worktree');
  await agent.shell(`rm -r vendor/v.txt src; ln -s '${outside}' src`);
  await agent.stop();

  const sessions = await list();
  const [main, worktree] = [root, join(root, 'trees', 'one')].map((each) =>
    sessions.find((it: any) => it.root === each),
  );
  expect(worktree).toMatchObject({ title: 'Go', file_count: 1 });
  expect((await rewind(id)).error.message).toContain('could be any of');
  await rewind(main.id);
  expect(read(root, 'trees/one/b.txt')).toBe('in the worktree');
  await rewind(main.id);
  await rewind(worktree.id);
  expect(treeOf(root)).toEqual(before);
  expect(read(outside, 'a.txt')).toBe('outside');
});

test('in a workspace that is part of a repository, only that part is kept', async () => {
  const { box, root, rewind } = await workspace({ '.gitignore': '*.log\n', 'app/a.txt': 'a', 'rest.txt': 'r' });
  await box.run(['deckhand', 'workspace', 'remove', root]);
  await box.run(['deckhand', 'workspace', 'add', join(root, 'app')]);
  const agent = scriptedAgent(box, join(root, 'app'));
  await agent.ask('Go');
  await agent.shell('echo x | tee a.txt b.log ../rest.txt');
  expect(actionsOf(await rewind(agent.conversation))).toEqual({ 'app/a.txt': 'restore' });
});

test('without --yes and a terminal it shows the preview and changes nothing', async () => {
  const { box, root, agent, id } = await workspace({ 'a.txt': 'old\n' });
  await agent.ask('Go');
  await agent.write('a.txt', 'new\n');
  const refused = await box.run(['deckhand', 'rewind', id]);
  expect(refused).toMatchObject({ code: 1, stdout: expect.stringContaining('restore   a.txt') });
  expect(refused.stderr).toContain('--yes');
  expect((await box.run(['deckhand', 'rewind', id, '--dry-run'])).stdout).toContain('-new\n+old\n');
  expect(read(root, 'a.txt')).toBe('new\n');
});

test("a save while the agent's tests run is not the agent's, and one during another long command is pointed out", async () => {
  const { root, agent, id, rewind } = await workspace({ 'mine.txt': 'x', 'data.csv': 'x', 'lock.json': 'x' });
  await agent.ask('Go');
  const endTests = await agent.begin('Bash', { command: 'cd app && uv run pytest -q 2>&1 | tail -5' });
  writeFiles(root, { 'mine.txt': 'by hand', 'new.txt': 'by hand' });
  rmSync(join(root, 'data.csv'));
  await sleep(2000);
  await endTests();
  const endInstall = await agent.begin('Bash', { command: 'npm install' });
  writeFiles(root, { 'lock.json': 'y' });
  await endInstall(undefined, { duration_ms: 30_000 });
  const done = await rewind(id);
  expect(actionsOf(done)).toEqual({
    'data.csv': 'restore',
    'lock.json': 'restore',
    'mine.txt': 'doubtful',
    'new.txt': 'doubtful',
  });
  expect(done.files[1].note).toMatch(/long command.*npm install/);
});

test('a command that may write is never taken for one that only looks', () => {
  const writing = [
    'pytest > log.txt',
    'npx jest -u',
    'eslint --fix .',
    'find . -delete',
    'ls; rm a',
    'echo $(rm a)',
    'make',
    'tsc',
    'catalog',
  ];
  const looking = ['CI=1 npm run test 2>/dev/null', 'sleep 30', 'go test ./... && git status', 'python -m pytest -x'];
  expect([writing.filter(onlyLooks), looking.filter(onlyLooks)]).toEqual([[], looking]);
});
