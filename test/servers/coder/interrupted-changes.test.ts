import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  linkSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { preloading } from '../../faults/support';
import { connectEntry, connectStdio } from '../../support/mcp';
import { startPanel } from '../../support/panel';
import { git, program, sandbox, writeFiles } from '../../support/sandbox';
import { onLinux, onPosix } from '../../support/systems';
import { interference, KILL, WRITING } from './interference';
import { snapshot, workspace } from './workspace';

const FILES = {
  a: 'one old',
  linked: 'two old, and a long tail',
  c: 'three old',
  'dir/sub/d': 'four',
  'dir/e': 'five',
};
const EDITS = [
  { path: 'a', old_text: 'old', new_text: 'new' },
  { path: 'linked', old_text: 'old, and a long tail', new_text: 'new' },
  { path: 'c', old_text: 'old', new_text: 'new' },
];

async function faultyWorkspace(files: Record<string, string> = FILES, options = {}) {
  const space = await workspace(files, options);
  if (files.linked) linkSync(join(space.root, 'linked'), join(space.root, 'second'));
  const { env, during } = interference(space.box);
  /** Has a server of its own meet `script` at its nth call of one of `calls`. */
  async function meet(calls: string, nth: number, script: string, tool: string, input: object) {
    const { invoke, client } = await space.connect({ env });
    return during(calls, nth, script, () => invoke(tool, input)).finally(() => client.close());
  }
  return { ...space, meet, before: snapshot(space.root) };
}

const CHANGES: [string, object][] = [
  ['apply_edits', { edits: EDITS }],
  ['delete_file', { path: 'dir', recursive: true }],
  ['move_file', { source: 'a', destination: 'c', overwrite: true }],
  ['move_file', { source: 'a', destination: 'new/er/a' }],
];

test.runIf(onPosix).for(CHANGES)('%s %j, killed at any write, ends whole or not at all', async ([tool, input]) => {
  const { root, before, meet, invoke } = await faultyWorkspace();
  await invoke(tool, input);
  const after = snapshot(root);
  await invoke('undo_edit');
  const outcomes = new Set();
  for (let nth = 1; (await meet(WRITING, nth, KILL, tool, input)).happened; nth += 1) {
    const { recovery: [notice] = [] } = await invoke('list_dir');
    const isKept = notice ? notice.summary.includes('stays') : snapshot(root).a !== before.a || !snapshot(root).dir;
    expect([nth, snapshot(root)]).toEqual([nth, isKept ? after : before]);
    outcomes.add(isKept);
    if (isKept) expect(await invoke('undo_edit', { change_id: notice?.change_id })).toMatchObject({ ok: true });
  }
  expect(outcomes).toContain(false);
});

const MANY = Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => [name, 'old']));
const EDIT_MANY = { edits: Object.keys(MANY).map((path) => ({ path, old_text: 'old', new_text: 'new' })) };

test.runIf(onPosix)('recovery takes back only what the dead call wrote and nobody has kept, and says so', async () => {
  const { box, root, meet, invoke, write, read } = await faultyWorkspace({ ...MANY, f: 'old' }, { git: true });
  const edits = [...EDIT_MANY.edits, { path: 'f', old_text: 'old', new_text: 'new' }];
  await meet('swapSync', 5, KILL, 'apply_edits', { edits });
  git(root, 'commit', '-m', 'Keep it', 'a');
  write({ b: 'typed by hand', c: 'new', f: 'new' });

  const { error } = await invoke('list_dir', { path: 'missing' });
  expect(['a', 'b', 'c', 'd', 'e', 'f'].map((name) => read(name))).toEqual([
    'new',
    'typed by hand',
    'new',
    'old',
    'old',
    'new',
  ]);
  expect(error.recovery).toMatchObject([
    {
      summary: expect.stringContaining('apply_edits by test-agent'),
      rolled_back: ['d'],
      left_as_is: ['a', 'b', 'c', 'f'],
    },
  ]);
  expect((await invoke('list_dir')).recovery).toBeUndefined();
  const { ask } = await startPanel(box);
  await expect
    .poll(async () => (await ask('activity.page', { offset: 0, limit: 10, tool: 'recovery' })).rows)
    .toMatchObject([{ root, gist: expect.stringContaining('Rolled back: 1 file.') }]);
});

test.runIf(onPosix)('a cut-off change that the user has finished by hand stays', async () => {
  const { root, meet, invoke, write } = await faultyWorkspace(MANY, { git: true });
  await meet('swapSync', 3, KILL, 'apply_edits', EDIT_MANY);
  write({ c: 'new', d: 'new', e: 'new' });
  git(root, 'commit', '-am', 'By hand');
  expect((await invoke('list_dir')).recovery).toMatchObject([{ summary: expect.stringContaining('stays') }]);
  expect(git(root, 'status', '--porcelain', '--ignored')).toBe('');
});

test.runIf(onPosix)('a committed deletion is not brought back', async () => {
  const { root, meet, invoke } = await faultyWorkspace({ 'dir/a': '', 'dir/b': '', 'dir/c': '' }, { git: true });
  await meet('renameSync', 4, KILL, 'delete_file', { path: 'dir', recursive: true });
  git(root, 'commit', '-m', 'Drop one', 'dir/a');
  expect(await invoke('list_dir', { path: 'dir' })).toMatchObject({
    files: ['b', 'c'],
    recovery: [{ rolled_back: ['dir/b'], left_as_is: ['dir/a'] }],
  });
});

test.runIf(onLinux)(
  'on another disk than the data folder, a kill leaves no copy that git would stage',
  async ({ skip }) => {
    const box = sandbox();
    const root = box.repository({ ...MANY, '.gitignore': '.env\n' });
    writeFiles(root, { '.env': 'PASSWORD=old' });
    if (statSync('/dev/shm', { throwIfNoEntry: false })?.dev === statSync(root).dev) skip('there is no second disk');
    const DECKHAND_HOME = mkdtempSync('/dev/shm/deckhand-');
    onTestFinished(() => rmSync(DECKHAND_HOME, { recursive: true }));
    const { env, during } = interference(box);
    const connect = () => connectStdio(box, ['handy-coder-mcp'], { cwd: root, env: { ...env, DECKHAND_HOME } });
    const [before, doomed] = [snapshot(root), await connect()];
    const edits = [{ path: '.env', old_text: 'old', new_text: 'new' }, ...EDIT_MANY.edits];
    await during('swapSync', 2, KILL, () => doomed.invoke('apply_edits', { edits }));
    expect(Object.keys(snapshot(root)).length).toBeGreaterThan(Object.keys(before).length);
    expect(git(root, 'status', '--porcelain', '--untracked-files=all')).toBe('');

    const { invoke } = await connect();
    await invoke('list_dir');
    expect(snapshot(root)).toEqual(before);
    const late = openSync(join(root, 'a'), 'a');
    await invoke('apply_edits', { edits });
    expect(Object.keys(snapshot(root))).toEqual(Object.keys(before));
    writeSync(late, ' and saved');
    closeSync(late);
    await expect.poll(() => readFileSync(join(root, 'a'), 'utf8')).toBe('new and saved');
  },
);

test.runIf(onLinux)('on another disk, a large deletion does not use up the descriptors', async ({ skip }) => {
  const box = sandbox();
  const root = box.repository({ kept: 'text' });
  writeFiles(root, Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`data/${index}`, 'old'])));
  if (statSync('/dev/shm', { throwIfNoEntry: false })?.dev === statSync(root).dev) skip('there is no second disk');
  const DECKHAND_HOME = mkdtempSync('/dev/shm/deckhand-');
  onTestFinished(() => rmSync(DECKHAND_HOME, { recursive: true }));
  const limit = "require('child_process').execFileSync('/usr/bin/prlimit', ['--nofile=1300', `--pid=${process.pid}`])";
  const env = { ...preloading(box, limit), DECKHAND_HOME };
  const { invoke } = await connectStdio(box, ['handy-coder-mcp'], { cwd: root, env });
  expect(await invoke('delete_file', { path: 'data', recursive: true })).toMatchObject({ deleted_files: 1500 });
  expect(readdirSync(root).sort()).toEqual(['.git', 'kept']);
  expect(await invoke('search_text', { query: 'text|old' })).toMatchObject({ matches: [{ path: 'kept' }] });
});

test.runIf(onPosix)('a failure at the last file takes back the earlier ones at once', async () => {
  const { root, before, meet } = await faultyWorkspace();
  const fault = "throw Object.assign(new Error('broken'), { code: 'EIO' })";
  expect((await meet('ftruncateSync', 1, fault, 'apply_edits', { edits: EDITS })).answer.error.code).toBe('io_error');
  expect(snapshot(root)).toEqual(before);
});

test.runIf(onPosix)('a change that cannot be rolled back whole names the part that stays', async () => {
  const { meet, read } = await faultyWorkspace(MANY);
  const saves = "fs.appendFileSync('a', ' and saved'); fs.writeFileSync('c', 'saved')";
  const { answer } = await meet('swapSync', 3, saves, 'apply_edits', EDIT_MANY);
  expect(answer.error).toMatchObject({ code: 'partly_written', message: expect.stringContaining('except in a,') });
  expect(Object.keys(MANY).map((name) => read(name))).toEqual(['new and saved', 'old', 'saved', 'old', 'old']);
});

test.runIf(onPosix)(
  "a file that a person deletes during its folder's deletion is not counted as the call's",
  async () => {
    const { root, meet, invoke } = await faultyWorkspace({ 'dir/a': 'a', 'dir/b': 'b' });
    const removeOne = "fs.unlinkSync('dir/a')";
    const { answer, happened } = await meet('renameSync', 1, removeOne, 'delete_file', {
      path: 'dir',
      recursive: true,
    });
    expect([happened, answer]).toMatchObject([true, { ok: true, deleted_files: 1 }]);
    await invoke('undo_edit', { change_id: answer.change_id });
    expect(readdirSync(join(root, 'dir'))).toEqual(['b']);
  },
);

test.runIf(onPosix)('a disk that cannot swap is written in place', async () => {
  const { meet, read } = await faultyWorkspace(MANY);
  const fault = "throw Object.assign(new Error('no swap'), { code: 'EINVAL' })";
  expect([(await meet('swapSync', 1, fault, 'apply_edits', EDIT_MANY)).answer.ok, read('a')]).toEqual([true, 'new']);
});

test.runIf(onLinux).for(['workspace', 'data folder'])(
  'a full disk under the %s changes nothing',
  async (full, { skip }) => {
    const box = sandbox();
    const [root, data] = [writeFiles(join(box.folder, 'proj'), {}), writeFiles(box.data, {})];
    const mount = `mount -t tmpfs -o size=512k none "${full === 'workspace' ? root : data}"`;
    if (spawnSync('unshare', ['-rm', 'sh', '-c', mount]).status !== 0) skip('mount namespaces are not permitted here');
    const script = `${mount} && cd "${root}" && printf old >a && printf old >b && printf old >c && ln c d && exec "$@"`;
    const args = ['-rm', 'sh', '-c', script, 'sh', process.execPath, program('handy-coder-mcp')];
    const { invoke } = await connectEntry({ command: 'unshare', args, env: box.env });

    for (const large of ['b', 'c']) {
      const edits = ['a', large].map((path) => ({
        path,
        old_text: 'old',
        new_text: 'x'.repeat(path === 'a' ? 1 : 900_000),
      }));
      expect((await invoke('apply_edits', { edits })).error).toMatchObject({
        code: 'io_error',
        action: expect.stringContaining('disk'),
      });
      const { files } = await invoke('list_dir');
      expect(files).toEqual(['a', 'b', 'c', 'd']);
      expect((await invoke('read_files', { paths: files })).files.map(({ content }: any) => content)).toEqual(
        files.map(() => 'old'),
      );
    }
  },
);

test.runIf(onPosix)(
  'a read-only file stops its batch, and a file in a read-only folder can still be edited',
  async ({ skip }) => {
    // In a user namespace with no mapping, even root is bound by file modes.
    if (spawnSync('unshare', ['-U', 'true']).status !== 0) skip('user namespaces are not permitted here');
    const box = sandbox();
    const root = writeFiles(join(box.folder, 'proj'), { locked: 'old', 'dir/f': 'old' });
    chmodSync(join(root, 'locked'), 0o444);
    chmodSync(join(root, 'dir'), 0o555);
    onTestFinished(() => chmodSync(join(root, 'dir'), 0o755));
    const args = ['-U', process.execPath, program('handy-coder-mcp')];
    const { invoke } = await connectEntry({ command: 'unshare', args, env: box.env, cwd: root });
    const before = snapshot(root);
    const edits = ['dir/f', 'locked'].map((path) => ({ path, old_text: 'old', new_text: 'new' }));
    expect([(await invoke('apply_edits', { edits })).error.code, snapshot(root)]).toEqual(['io_error', before]);
    await invoke('apply_edits', { edits: [edits[0]] });
    expect(snapshot(root)).toEqual({ ...before, 'dir/f': before['dir/f'].replace('old', 'new') });
  },
);
