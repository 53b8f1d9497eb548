import { chmodSync, existsSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newClient } from '../../support/mcp';
import { onPosix } from '../../support/systems';
import { snapshot, workspace } from './workspace';

test.runIf(onPosix)(
  'create_file writes exactly what it is given, and an overwrite keeps BOM, line ends and mode',
  async () => {
    const { root, read, invoke } = await workspace({ marked: '\uFEFFa\r\n', plain: 'a\n', old: Buffer.from([0xe9]) });
    const made = await invoke('create_file', { path: 'a/b/run.sh', content: 'x\r\n\n\n\ny', permissions: '0755' });
    expect(made).toMatchObject({ path: 'a/b/run.sh', created: true, overwritten: false, bytes: 7, lines: 5 });
    expect(read('a/b/run.sh')).toBe('x\r\n\n\n\ny');
    await invoke('create_file', { path: 'a/b/run.sh', content: 'z', overwrite: true });
    expect(statSync(join(root, 'a/b/run.sh')).mode & 0o777).toBe(0o755);
    for (const path of ['marked', 'plain'])
      await invoke('create_file', { path, content: 'b\nc\n', overwrite: true, backup: true });
    expect(['marked', 'marked.bak', 'plain'].map((path) => read(path))).toEqual([
      '\uFEFFb\r\nc\r\n',
      '\uFEFFa\r\n',
      'b\nc\n',
    ]);
    await invoke('create_file', { path: 'old', content: 'é', overwrite: true, encoding: 'utf-8', permissions: 0o600 });
    expect([read('old'), statSync(join(root, 'old')).mode & 0o777]).toEqual(['é', 0o600]);
  },
);

test('a refused call leaves the workspace as it was', async () => {
  const { root, invoke } = await workspace({ f: 'f', g: 'g', 'dir/h': 'h', old: Buffer.from([0xe9]) });
  const before = snapshot(root);
  const cases: [string, object, string][] = [
    ['create_file', { path: 'f' }, 'already_exists'],
    ['create_file', { path: 'dir', overwrite: true }, 'not_a_file'],
    ['create_file', { path: 'new/' }, 'not_a_file'],
    ['create_file', { path: 'f/x/y' }, 'not_a_directory'],
    ['create_file', { path: 'no/x', create_parents: false }, 'parent_missing'],
    ['create_file', { path: 'x', permissions: 755 }, 'invalid_permissions'],
    ['create_file', { path: 'x', permissions: 'rwx' }, 'invalid_permissions'],
    ['create_file', { path: `new/${'x'.repeat(300)}` }, 'io_error'],
    ['create_file', { path: 'old', content: '\uFFFD', overwrite: true }, 'encoding_required'],
    ['move_file', { source: 'f', destination: 'g' }, 'already_exists'],
    ['move_file', { source: 'f', destination: 'dir', overwrite: true }, 'already_exists'],
    ['move_file', { source: 'f', destination: './f', overwrite: true }, 'invalid_path'],
    ['move_file', { source: 'dir', destination: 'dir/sub/dir' }, 'invalid_path'],
    ['move_file', { source: 'gone', destination: 'x' }, 'not_found'],
    ['delete_file', { path: 'dir' }, 'not_empty'],
    ['delete_file', { path: '.', recursive: true }, 'invalid_path'],
    ['undo_edit', {}, 'nothing_to_undo'],
    ['undo_edit', { change_id: 99 }, 'change_not_found'],
  ];
  for (const [tool, input, code] of cases) {
    expect({ input, code: (await invoke(tool, input)).error?.code }).toEqual({ input, code });
    expect(snapshot(root)).toEqual(before);
  }
});

test.runIf(onPosix)('undo_edit walks back through every kind of change, and forward again', async () => {
  const { root, invoke } = await workspace({
    f: 'f\r\n',
    g: 'g',
    'dir/sub/run': Buffer.from([0, 255]),
    '-p\n~': 'odd',
  });
  chmodSync(join(root, 'dir/sub/run'), 0o751);
  symlinkSync('../../outside', join(root, 'dir/link'));
  const calls: [string, object][] = [
    ['apply_edits', { edits: ['f', 'g'].map((path) => ({ path, old_text: path, new_text: 'new' })) }],
    ['create_file', { path: 'a/b/c', content: 'c' }],
    ['create_file', { path: 'f', content: 'over', overwrite: true, backup: true, permissions: '700' }],
    ['move_file', { source: 'f', destination: 'g', overwrite: true }],
    ['move_file', { source: 'dir', destination: 'deep/er/dir' }],
    ['move_file', { source: 'deep/er/dir/link', destination: 'link' }],
    ['delete_file', { path: 'link' }],
    ['delete_file', { path: '-p\n~' }],
    ['delete_file', { path: 'deep', recursive: true }],
  ];
  const states = [];
  for (const [tool, input] of calls) {
    states.push(snapshot(root));
    expect(await invoke(tool, input)).toMatchObject({ ok: true, change_id: expect.any(Number) });
  }
  const last = snapshot(root);
  expect(Object.keys(last)).toEqual(['a', 'a/b', 'a/b/c', 'f.bak', 'g']);
  const undos = [];
  for (const state of states.toReversed()) {
    undos.unshift((await invoke('undo_edit')).change_id);
    expect(snapshot(root)).toEqual(state);
  }
  for (const change_id of undos) await invoke('undo_edit', { change_id });
  expect(snapshot(root)).toEqual(last);
});

test.runIf(onPosix)(
  'undo_edit refuses when a file has moved on, and keeps to its own client and workspace',
  async () => {
    const { box, root, read, write, invoke, edit, connect } = await workspace({ f: 'a', 'dir/g': 'a', h: 'h' });
    const { change_id } = await invoke('apply_edits', {
      edits: ['f', 'dir/g'].map((path) => ({ path, old_text: 'a', new_text: 'b' })),
    });
    write({ f: 'typed by hand' });
    expect([(await invoke('undo_edit')).error.code, read('dir/g')]).toEqual(['file_changed', 'b']);
    write({ f: 'b' });

    renameSync(join(root, 'dir'), join(box.folder, 'outside'));
    symlinkSync(join(box.folder, 'outside'), join(root, 'dir'));
    expect([(await invoke('undo_edit')).error.code, read('dir/g')]).toEqual(['file_changed', 'b']);

    const stranger = await connect({ client: newClient('another') });
    expect((await stranger.invoke('undo_edit')).error.code).toBe('nothing_to_undo');
    const elsewhere = await connect({ cwd: join(box.folder, 'outside') });
    expect((await elsewhere.invoke('undo_edit', { change_id })).error.code).toBe('change_not_found');

    const moved = await invoke('move_file', { source: 'h', destination: 'new/h' });
    await edit('new/h', 'h', 'i');
    expect((await invoke('undo_edit', { change_id: moved.change_id })).error.code).toBe('file_changed');
    chmodSync(join(root, 'new/h'), 0o700);
    write({ 'new/mine': '' });
    await invoke('undo_edit', { path: 'new/h' });
    await invoke('undo_edit', { path: 'h' });
    expect([read('h'), statSync(join(root, 'h')).mode & 0o777, existsSync(join(root, 'new/mine'))]).toEqual([
      'h',
      0o700,
      true,
    ]);
    expect((await invoke('undo_edit', { change_id: moved.change_id })).error.code).toBe('already_undone');
  },
);

test('two windows of one client each undo their own change', async () => {
  const { root, read, edit, invoke, connect } = await workspace({ f: 'old' });
  const other = await connect();
  await edit('f', 'old', 'new');
  const { change_id } = await other.invoke('create_file', { path: 'theirs' });
  await invoke('undo_edit');
  expect([read('f'), existsSync(join(root, 'theirs'))]).toEqual(['old', true]);
  expect((await invoke('undo_edit')).error).toMatchObject({
    code: 'nothing_to_undo',
    message: expect.stringContaining(`The latest is ${change_id}: create_file by test-agent`),
  });
});
