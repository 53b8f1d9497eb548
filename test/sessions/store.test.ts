import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { buildFolderCache, hasFolderCache } from '@/history/checkpoints/folder-cache';
import { keepStore } from '@/history/checkpoints/keep';
import { unindexedPaths } from '@/history/checkpoints/known-files';
import { Observer } from '@/history/checkpoints/observe';
import { packStore } from '@/history/checkpoints/pack';
import { snapshot } from '@/history/checkpoints/snapshot';
import { findStore, folderOf, keeperLock, objectsOf, openStore } from '@/history/checkpoints/store';
import { sessionDetail } from '@/history/sessions/queries';
import { recordEvent } from '@/history/sessions/record';
import { addWorkspace } from '@/platform/config/workspaces';
import { tryLock } from '@/platform/storage/process-lock';
import { rewindAsUser } from '@/servers/coder/rewind/rewind';
import { git, sandbox, writeFiles } from '../support/sandbox';
import { read, treeOf } from './support';

async function session(files: Record<string, string | Buffer>) {
  const root = sandbox().repository(files);
  await addWorkspace(root);
  const id = randomUUID();
  const tell = (happening: any) => recordEvent({ client: 'codex', conversation: id, folders: [root], ...happening });
  async function turn(work: () => unknown) {
    const use = { id: randomUUID(), tool: 'Bash', command: 'work' };
    await tell({ kind: 'prompt', text: 'Go' });
    await tell({ kind: 'before-tool', use });
    await work();
    await tell({ kind: 'after-tool', use, outcome: {} });
    await tell({ kind: 'stop' });
  }
  return { root, id, turn, rewind: (turn?: number) => rewindAsUser({ session: id, turn }, undefined, 'cli') };
}

test.for(['without', 'with'])(
  'once the keeper has indexed and packed, %s the cache of folders, each kind of change is seen, also with a damaged index',
  async (cache) => {
    const { root, id, turn, rewind } = await session({
      'a.txt': 'aaa',
      'mode.txt': 'm',
      'folder/gone.txt': 'g',
      'moved/m.txt': 'm',
    });
    git(writeFiles(join(root, 'nested'), { 'n.txt': 'n' }), 'init');
    const before = treeOf(root);
    await turn(() => {});
    await keepStore(root);
    const store = findStore(root)!;
    expect([unindexedPaths(store), objectsOf(store).hashes()]).toEqual([[], []]);
    git(folderOf(store), 'fsck', '--strict');
    if (cache === 'with') await buildFolderCache(store, 1);
    expect(hasFolderCache(store)).toBe(cache === 'with');
    writeFiles(root, { '.git/info/exclude': '*.own' });
    await turn(() => writeFiles(root, { 'moved/x.own': '', 'node_modules/x': '' }));
    expect(sessionDetail(id).file_count).toBe(0);
    for (const path of ['moved/x.own', 'node_modules']) rmSync(join(root, path), { recursive: true });

    const script =
      'cp -p a.txt t; printf bbb > a.txt; touch -r t a.txt; rm -r t folder; chmod 600 mode.txt; mv moved there; echo x > nested/new';
    await turn(() => execFileSync('sh', ['-c', script], { cwd: root }));
    await rewind();
    expect(treeOf(root)).toEqual(before);

    writeFileSync(join(folderOf(store), 'index'), 'what a power cut left');
    await keepStore(root);
    await turn(() => rmSync(join(root, 'nested/n.txt')));
    await rewind();
    expect(treeOf(root)).toEqual(before);
  },
);

test('what a command changes before a long first checkpoint has reached it is taken from the repository, if that is exact', async () => {
  const { root, id, turn, rewind } = await session({ 'a.txt': 'one\n', 'gone.txt': 'two\n', 'dirty.txt': 'old\n' });
  writeFiles(root, { 'dirty.txt': 'new\n', 'newest.txt': 'read first' });
  utimesSync(join(root, 'dirty.txt'), 1, 1);
  const store = await openStore(root, '["."]');
  const release = tryLock(keeperLock(store))!;
  await turn(() => {
    // The command runs just as the keeper has listed the files and begins to read them.
    vi.spyOn(Observer.prototype, 'observe').mockImplementationOnce(function (this: Observer, path) {
      writeFiles(root, { 'a.txt': 'changed', 'dirty.txt': 'changed' });
      rmSync(join(root, 'gone.txt'));
      return this.observe(path);
    });
    return snapshot(store);
  });
  release();
  expect((await rewind()).warnings).toEqual([expect.stringContaining('first checkpoint')]);
  expect(['a.txt', 'gone.txt', 'dirty.txt'].map((path) => read(root, path))).toEqual(['one\n', 'two\n', 'changed']);
  expect(sessionDetail(id).turns[0].gap).toContain('may be missing');
});

test('past its size a store drops the oldest changes and says so, and the newest can still be rewound', async () => {
  const { root, id, turn, rewind } = await session({ 'a.bin': '' });
  const versions = Array.from({ length: 6 }, () => randomBytes(50_000).toString('latin1'));
  for (const version of versions) await turn(() => writeFileSync(join(root, 'a.bin'), version, 'latin1'));
  await packStore(findStore(root)!, { maxBytes: 220_000 });
  expect(sessionDetail(id).turns.map(({ gap }) => gap !== null)).toEqual([true, true, true, false, false, false]);
  expect(
    readdirSync(join(folderOf(findStore(root)!), 'objects/pack')).filter((name) => name.endsWith('.pack')),
  ).toHaveLength(1);
  expect((await rewind()).warnings).toEqual([expect.stringContaining('no longer kept')]);
  expect(treeOf(root)['a.bin'].slice(4)).toBe(versions[2]);
});
