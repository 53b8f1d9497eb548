import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { preloading, privateDisk } from '../faults/support';
import { coder } from '../servers/coder/commands/coder';
import { type Sandbox, sandbox, writeFiles } from '../support/sandbox';
import { onLinux, onPosix } from '../support/systems';

/** Makes a content large enough for a file of its own. */
const TAIL = '\n'.repeat(70_000);
const large = (files: Record<string, string>) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [path, text + TAIL]));
const textOf = (root: string, path: string) => readFileSync(join(root, path), 'utf8').replace(TAIL, '');
const edit = (path: string, old_text: string, new_text: string) => ({ edits: [{ path, old_text, new_text }] });

function storedFiles({ data }: Sandbox) {
  const names = readdirSync(join(data, 'contents'), { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.length > 2).map((name) => join(data, 'contents', name));
}

const filesWith = (box: Sandbox, text: string) => storedFiles(box).filter((file) => readFileSync(file).includes(text));

function inJournal({ data }: Sandbox, statement: string) {
  new Sqlite(join(data, 'changes.db')).exec(statement).close();
}

const expireAll = (box: Sandbox) => inJournal(box, "UPDATE changes SET at = '2000-01-01'");

test('each content is stored once, whichever file, change or workspace has it, and git can read it', async () => {
  const { box, invoke } = await coder(large({ a: 'first text', b: 'first text' }));
  const other = await coder({}, { box, root: box.repository(large({ c: 'first text' }), 'other') });
  await invoke('apply_edits', edit('a', 'first', 'second'));
  await invoke('undo_edit');
  await invoke('delete_file', { path: 'b' });
  await other.invoke('delete_file', { path: 'c' });
  expect(storedFiles(box)).toHaveLength(2);

  const reader = join(box.folder, 'reader');
  execFileSync('git', ['init', '--quiet', '--bare', '--object-format=sha256', reader]);
  const env = { ...box.env, GIT_DIR: reader, GIT_OBJECT_DIRECTORY: join(box.data, 'contents') };
  const git = (words: string[], input = '') => execFileSync('git', words, { env, input, encoding: 'utf8' });
  expect(git(['cat-file', 'blob', git(['hash-object', '--stdin'], `second text${TAIL}`).trim()])).toBe(
    `second text${TAIL}`,
  );
});

test('a small content is stored once too, and lasts while a change has it', async () => {
  const { box, root, invoke } = await coder({ a: 'apple' });
  const stored = () =>
    new Sqlite(join(box.data, 'changes.db')).prepare('SELECT bytes FROM small_contents').pluck().all().map(String);
  await invoke('apply_edits', edit('a', 'apple', 'berry'));
  await invoke('apply_edits', edit('a', 'berry', 'cherry'));
  expect(stored()).toEqual(['apple', 'berry', 'cherry']);
  inJournal(box, "UPDATE changes SET at = '2000-01-01' WHERE id = 1");
  for (const change_id of [2, 3]) await invoke('undo_edit', { change_id });
  expect([stored(), textOf(root, 'a')]).toEqual([['berry', 'cherry'], 'cherry']);
});

test.runIf(onPosix)('only the user can read them', async () => {
  const { box, invoke } = await coder(large({ a: 'text' }));
  await invoke('delete_file', { path: 'a' });
  const [file] = storedFiles(box);
  const modes = [file, join(file, '..'), join(file, '../..')].map((path) => statSync(path).mode & 0o777);
  expect(modes).toEqual([0o600, 0o700, 0o700]);
});

test('a content goes with the last change that has it', async () => {
  const { box, root, invoke } = await coder(large({ a: 'apple', b: 'other' }));
  await invoke('apply_edits', edit('a', 'apple', 'berry'));
  const { change_id } = await invoke('apply_edits', edit('a', 'berry', 'cherry'));
  inJournal(box, "UPDATE changes SET at = '2000-01-01' WHERE id = 1");
  await invoke('delete_file', { path: 'b' });
  expect(['apple', 'berry'].map((text) => filesWith(box, text).length)).toEqual([0, 1]);
  await invoke('undo_edit', { change_id });
  expect(textOf(root, 'a')).toBe('berry');
});

test.for([
  ['missing', (file: string) => rmSync(file)],
  ['emptied', (file: string) => truncateSync(file)],
  ['cut short', (file: string) => truncateSync(file, 12)],
] as const)('a content that is %s is never put back, and is stored anew when it is next met', async ([, harm]) => {
  const { box, root, invoke } = await coder(large({ a: 'the only copy', b: 'the only copy' }));
  const { change_id } = await invoke('delete_file', { path: 'a' });
  harm(storedFiles(box)[0]);
  const { error } = await invoke('undo_edit', { change_id });
  expect([error.code, readdirSync(root).includes('a')]).toEqual(['change_not_found', false]);
  await invoke('delete_file', { path: 'b' });
  await invoke('undo_edit', { change_id });
  expect(textOf(root, 'a')).toBe('the only copy');
});

test('an unfinished change whose contents are lost is told of once', async () => {
  const { box, root, invoke } = await coder(large({ a: 'old' }));
  await invoke('apply_edits', edit('a', 'old', 'new'));
  inJournal(box, 'UPDATE changes SET finished = 0');
  writeFileSync(filesWith(box, 'old')[0], 'garbage');
  expect((await invoke('list_dir')).recovery[0].summary).toContain('cannot be rolled back: The copy of a');
  expect((await (await coder({}, { box, root })).invoke('list_dir')).recovery).toBeUndefined();
});

/** The variables of a server that is killed in its first `call` on a stored content, having done `first`. */
const killedIn = (box: Sandbox, call: string, first: string) =>
  preloading(
    box,
    `const fs = require('fs'), real = fs.${call};
    fs.${call} = (path, ...rest) => {
      if (!/contents.[0-9a-f]{2}./.test(path)) return real(path, ...rest);
      ${first};
      process.kill(process.pid, 'SIGKILL');
    };`,
  );

test('half of a content that a killed process left is not taken for the whole', async () => {
  const { box, root, invoke } = await coder(large({ a: 'precious' }));
  const dying = await coder(
    {},
    { box, root, env: killedIn(box, 'writeFileSync', 'real(path, rest[0].subarray(0, -2))') },
  );
  await expect(dying.invoke('delete_file', { path: 'a' })).rejects.toThrow('closed');
  expect(storedFiles(box)).toHaveLength(1);
  await invoke('delete_file', { path: 'a' });
  await invoke('undo_edit');
  expect(textOf(root, 'a')).toBe('precious');
});

test('a kill while contents are deleted loses none that is in use, and leaves none behind', async () => {
  const { box, root, invoke } = await coder(large({ a: 'apple', b: 'berry', c: 'cherry', again: 'apple' }));
  for (const path of ['a', 'b']) await invoke('delete_file', { path });
  expireAll(box);
  const dying = await coder({}, { box, root, env: killedIn(box, 'rmSync', 'real(path)') });
  await expect(dying.invoke('delete_file', { path: 'c' })).rejects.toThrow('closed');
  await invoke('delete_file', { path: 'again' });
  expect(storedFiles(box)).toHaveLength(2);
  for (const change_id of [3, 4]) await invoke('undo_edit', { change_id });
  expect(['c', 'again'].map((path) => textOf(root, path))).toEqual(['cherry', 'apple']);
});

test('servers that store and prune the same contents together can undo each of their edits', async () => {
  const box = sandbox();
  const roots = ['one', 'two', 'three'].map((name) => box.repository(large({ a: 'step 0.' }), name));
  await Promise.all(
    roots.map(async (root) => {
      const { invoke } = await coder({}, { box, root });
      for (let round = 1; round <= 15; round += 1) {
        await invoke('apply_edits', edit('a', 'step 0.', `step ${round}.`));
        expect(await invoke('undo_edit')).toMatchObject({ ok: true });
        inJournal(box, `UPDATE changes SET at = '2000-01-01' WHERE root = '${root}'`);
      }
    }),
  );
  await (await coder({}, { box, root: roots[0] })).invoke('create_file', { path: 'last', content: TAIL });
  expect(storedFiles(box)).toHaveLength(1);
});

test.runIf(onLinux)('a change that does not fit on the disk gives back the room that it took', async (context) => {
  const box = sandbox();
  const { shell } = await privateDisk(context, box, box.data);
  const { root, invoke } = await coder({}, { box });
  writeFiles(root, Object.fromEntries([...'abcde'].map((name) => [`big/${name}`, name.repeat(2_000_000)])));
  expect((await invoke('delete_file', { path: 'big', recursive: true })).error.action).toContain('disk space');
  expect([readdirSync(join(root, 'big')).length, shell('find contents -type f')]).toEqual([5, '']);
});
