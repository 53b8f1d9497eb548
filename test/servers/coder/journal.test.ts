import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { changesDatabase } from '@/history/changes/database';
import { beginChange, finishChange, requireChange, unfinishedChanges } from '@/history/changes/journal';
import { coder } from './commands/coder';

const MIB = 1024 * 1024;
const file = { kind: 'file', bytes: Buffer.from('text') } as const;
const [EDIT, DELETION] = [{ before: file, after: file }, { before: file }];

const begin = (root: string, entries: object, tool = 'apply_edits') =>
  beginChange({ root, client: 'agent', tool }, [{ path: 'f', ...entries }]);

/** Records a change that counts as one of `mebibytes`. */
function record(root: string, entries: object, mebibytes = 0, tool?: string) {
  const id = begin(root, entries, tool);
  const grow = 'UPDATE changes SET bytes = bytes + @more, total_bytes = total_bytes + @more WHERE id = @id';
  changesDatabase()
    .prepare(grow)
    .run({ id, more: mebibytes * MIB });
  finishChange(id, undefined);
  return id;
}

function isKept(id: number) {
  try {
    return Boolean(requireChange(id));
  } catch {
    return false;
  }
}

test('edits make room only for edits of their own workspace, and everything goes after 30 days', () => {
  const unfinished = begin('/one', EDIT);
  const ids = [record('/one', EDIT), record('/one', DELETION), record('/one', EDIT, 0, 'create_file')];
  record('/other', EDIT, 300);
  expect(ids.map(isKept)).toEqual([true, true, true]);
  record('/one', EDIT, 300);
  expect(ids.map(isKept)).toEqual([false, true, true]);

  vi.setSystemTime(Date.now() + 31 * 24 * 60 * 60 * 1000);
  record('/other', EDIT);
  vi.useRealTimers();
  expect(ids.map(isKept)).toEqual([false, false, false]);
  expect(unfinishedChanges('/one')).toMatchObject([{ id: unfinished }]);
});

test('a deletion for which there is no room is refused, and pushes out no other', () => {
  const first = record('/full', DELETION, 2048);
  expect(() => begin('/full', DELETION)).toThrow('could not be undone');
  expect([first, record('/full', EDIT, 0, 'create_file'), record('/roomy', DELETION)].map(isKept)).toEqual([
    true,
    true,
    true,
  ]);
});

test('a new journal does not reuse the ids that the activity record names', async () => {
  const { box, root, invoke, client } = await coder();
  const old = await invoke('create_file', { path: 'old' });
  await client.close();
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(box.data, `changes.db${suffix}`), { force: true });
  const next = await coder({}, { box, root });
  expect((await next.invoke('create_file', { path: 'new' })).change_id).toBe(old.change_id + 1);
  expect((await next.invoke('undo_edit', { change_id: old.change_id })).error.code).toBe('change_not_found');
});
