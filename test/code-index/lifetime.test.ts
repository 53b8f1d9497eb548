import { readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { rootId } from '@/platform/project-files/project-roots';
import { connectStdio } from '../support/mcp';
import { startPanel } from '../support/panel';
import { git, sandbox, writeFiles } from '../support/sandbox';

function user() {
  const box = sandbox();
  async function indexed(word: string, cwd = box.repository({ 'a.js': `const ${word} = 1;\n` }, `of ${word.length}`)) {
    await box.run(['handover', 'reindex'], { cwd });
    return cwd;
  }
  /** Those of `words` that any file of the data folder holds. */
  function stored(...words: string[]) {
    const entries = readdirSync(box.data, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const bytes = entries.flatMap(({ parentPath, name }) => {
      try {
        return readFileSync(join(parentPath, name), 'latin1');
      } catch {
        return [];
      }
    });
    return words.filter((word) => bytes.some((text) => text.includes(word)));
  }
  const workspace = (...words: string[]) => box.run(['deckhand', 'workspace', ...words]);
  return { box, indexed, stored, workspace };
}

test("removing a workspace deletes its index, its worktrees' and what quotes it, with a server running", async () => {
  const { box, indexed, stored, workspace } = user();
  const [root, other] = [await indexed('zebra'), await indexed('giraffe')];
  git(root, 'worktree', 'add', '../tree');
  await indexed('', join(box.folder, 'tree'));
  await workspace('add', root);
  await workspace('add', other);
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  expect((await agent.call('semantic_search', { query: 'a.js' })).ok).toBe(true);
  process.env.DECKHAND_HOME = box.data;
  const { createSession } = await import('@/servers/docs/questions/question-jobs');
  createSession(root, 'one', 'What is const zebra?')!.release();

  expect((await workspace('remove', root)).code).toBe(0);
  expect(stored('const zebra', 'const giraffe')).toEqual(['const giraffe']);
});

test('the panel deletes the index of a workspace that it removes, and shows warnings about its config', async () => {
  const { box, indexed, stored, workspace } = user();
  const root = writeFiles(await indexed('zebra'), { '.handover.yml': 'excludes: []' });
  await workspace('add', root);
  const panel = await startPanel(box);
  expect((await panel.ask('workspaces.list'))[0].warnings).toEqual([expect.stringContaining('"exclude"')]);
  expect(stored('const zebra')).toHaveLength(1);
  await panel.ask('workspaces.remove', { root });
  expect(stored('const zebra')).toEqual([]);
});

test('any server clears the indexes of deleted folders, and unused ones of projects that were never added', async () => {
  const { box, indexed, stored, workspace } = user();
  const words = ['yak', 'zebra', 'giraffe', 'elephant'];
  const [deleted, unused, added, recent] = await Promise.all(words.map((word) => indexed(word)));
  await workspace('add', added);
  await workspace('add', deleted);
  rmSync(deleted, { recursive: true });
  const longAgo = new Date(Date.now() - 31 * 24 * 60 * 60_000);
  for (const root of [unused, added]) utimesSync(join(box.data, 'indexes', `${rootId(root)}.root`), longAgo, longAgo);
  await (await connectStdio(box, ['deckhand', 'serve'], { cwd: recent })).invoke('list_dir');
  await expect.poll(() => stored(...words.map((word) => `const ${word}`))).toEqual(['const giraffe', 'const elephant']);
});

test('no byte of an index of the first format stays, and its project can still be searched', async () => {
  const { box, stored } = user();
  const [used, other] = [box.repository({ 'a.js': 'const zebra = 1;\n' }), box.repository({}, 'other')];
  writeFiles(join(box.data, 'indexes'), {});
  for (const root of [used, other]) {
    const old = new Sqlite(join(box.data, 'indexes', `${rootId(root)}.db`));
    old.exec(`CREATE TABLE chunks (text); INSERT INTO chunks VALUES ('weakly masked'); PRAGMA user_version = 1`);
    old.close();
  }
  const agent = await connectStdio(box, ['handover', 'serve'], { cwd: used });
  expect((await agent.call('semantic_search', { query: 'zebra' })).results[0].source).toBe('a.js');
  await expect.poll(() => stored('weakly masked')).toEqual([]);
});

test('the text of a file that is excluded leaves the index file', async () => {
  const { box, indexed, stored } = user();
  const root = box.repository({ 'a.js': 'one', 'private.js': 'const zebra = 1;\n'.repeat(2000) });
  await indexed('', root);
  expect(stored('const zebra')).toHaveLength(1);
  await indexed('', writeFiles(root, { '.handover.yml': 'exclude: [private.js]' }));
  expect(stored('const zebra')).toEqual([]);
});
