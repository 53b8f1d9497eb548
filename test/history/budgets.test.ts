import { existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeNow } from '@/history/calls/activity';
import { activityDatabase } from '@/history/calls/database';
import { pageOfCalls } from '@/history/calls/queries';
import { changesDatabase } from '@/history/changes/database';
import { beginChange, finishChange, forgetChange, stepsOf } from '@/history/changes/journal';
import { tidyHistory } from '@/history/upkeep';
import { addWorkspace } from '@/platform/config/workspaces';
import { dataPath } from '@/platform/files/paths';
import { hashOf, LooseObjects } from '@/platform/git/loose-objects';
import { preloading } from '../faults/support';
import { coder } from '../servers/coder/commands/coder';
import { sandbox, writeFiles } from '../support/sandbox';

const objects = () => new LooseObjects(dataPath('contents'));

const MIB = 1024 * 1024;
const large = (text: string) => Buffer.from(text.padEnd(70_000));

function folders(...names: string[]) {
  const { folder } = sandbox();
  return names.map((name) => writeFiles(join(folder, name), {}));
}

function addCalls(root: string | null, count: number) {
  const insert = `WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < ?)
    INSERT INTO calls (at, client, root, tool, arguments, duration_ms) SELECT '', 'agent', ?, 'read', '{}', 1 FROM numbers`;
  activityDatabase().prepare(insert).run(count, root);
}

const callsIn = (root: string) => pageOfCalls({ root, offset: 0, limit: 1 }).total;
const isKept = (id: number) => stepsOf(id).length > 0;

/** An edit, or a deletion, that counts as one of `mebibytes`. */
function addChange(root: string, mebibytes: number, { deletes = false, finished = true } = {}) {
  const before = { kind: 'file', bytes: large(root) } as const;
  const id = beginChange({ root, client: 'agent', tool: 'tool' }, [
    { path: 'f', before, after: deletes ? undefined : before },
  ]);
  changesDatabase()
    .prepare('UPDATE changes SET bytes = ? WHERE id = ?')
    .run(mebibytes * MIB, id);
  if (finished) finishChange(id, undefined);
  return id;
}

test("a busy workspace pushes out its own calls, and no other's", () => {
  const [quiet, busy] = folders('quiet', 'busy');
  addCalls(quiet, 3);
  addCalls(null, 2);
  addCalls(busy, 100_994);
  writeNow({
    at: '',
    client: 'agent',
    root: busy,
    tool: 'last',
    rawArguments: {},
    state: 'ended',
    durationMs: 1,
    waitedMs: 0,
  });
  const { total, rows } = pageOfCalls({ offset: 0, limit: 1 });
  expect([callsIn(quiet), callsIn(busy), total, rows[0].tool]).toEqual([3, 100_000, 100_005, 'last']);
});

test('folders that have gone share one budget, but an added workspace keeps its own while it is away', async () => {
  const roots = folders('unplugged', 'present', 'older', 'newer');
  await addWorkspace(roots[0]);
  const edits = roots.map((root) => addChange(root, 200));
  const deletions = roots.map((root) => addChange(root, 1500, { deletes: true }));
  for (const root of roots) addCalls(root, 60_000);
  for (const root of roots.toSpliced(1, 1)) rmSync(root, { recursive: true });
  tidyHistory();
  for (const ids of [edits, deletions]) expect(ids.map(isKept)).toEqual([true, true, false, true]);
  expect(roots.map(callsIn)).toEqual([60_000, 60_000, 40_000, 60_000]);
  expect(
    roots.map((root) =>
      objects()
        .hashes()
        .includes(hashOf(large(root))),
    ),
  ).toEqual([true, true, false, true]);
});

test('without any further edit, old changes go, and so do stray contents and the free space of the journal', () => {
  const [root] = folders('present');
  const ids = [addChange(root, 0), addChange('/gone', 0, { finished: false }), addChange(root, 0, { finished: false })];
  changesDatabase()
    .prepare('UPDATE steps SET before_bytes = zeroblob(?) WHERE change_id = ?')
    .run(8 * MIB, ids[0]);
  objects().write(hashOf(large('stray')), large('stray'));
  vi.setSystemTime(Date.now() + 31 * 24 * 60 * 60 * 1000);
  tidyHistory();
  vi.useRealTimers();
  expect([ids.map(isKept), objects().hashes()]).toEqual([[false, false, true], [hashOf(large(root))]]);
  expect(statSync(dataPath('changes.db')).size).toBeLessThan(MIB);
});

test('no trace of a small content stays in the database or its log', () => {
  const bytes = Buffer.from('a password of old '.repeat(500));
  const id = beginChange({ root: '/', client: 'agent', tool: 'tool' }, [
    { path: 'f', before: { kind: 'file', bytes } },
  ]);
  const isStored = () =>
    ['changes.db', 'changes.db-wal'].some((name) => readFileSync(dataPath(name)).includes('password'));
  expect(isStored()).toBe(true);
  forgetChange(id);
  tidyHistory();
  expect(isStored()).toBe(false);
});

test('a running server clears the contents of a journal that was deleted', async () => {
  const { box, root, invoke, client } = await coder({ a: String(large('text')) });
  await invoke('delete_file', { path: 'a' });
  await client.close();
  const hash = hashOf(large('text'));
  const isStored = () => existsSync(join(box.data, 'contents', hash.slice(0, 2), hash.slice(2)));
  expect(isStored()).toBe(true);
  for (const suffix of ['', '-wal', '-shm']) rmSync(join(box.data, `changes.db${suffix}`), { force: true });
  const hurried =
    'const real = setTimeout; globalThis.setTimeout = (act, ms, ...rest) => real(act, ms === 10000 ? 1 : ms, ...rest);';
  await (await coder({}, { box, root, env: preloading(box, hurried) })).invoke('list_dir');
  await expect.poll(isStored).toBe(false);
});
