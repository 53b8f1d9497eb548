import { readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { startPanel } from '../../support/panel';
import { git, writeFiles } from '../../support/sandbox';
import { memoryUser } from './support';

const changesIn = ({ changed_since }: any) =>
  Object.fromEntries((changed_since?.files ?? []).map(({ path, change }: any) => [path, change]));

const each = (names: string[], content: string) => Object.fromEntries(names.map((name) => [name, content]));

function commitAll(root: string) {
  git(root, 'add', '-A');
  git(root, 'commit', '-m', 'More');
}

test('every reader is told which files changed since the save, and no others', async () => {
  const { box, root, save, get, text } = await memoryUser();
  writeFiles(root, each(['again', 'reverted', 'left', 'edited é', 'deleted', 'touched', 'undeleted'], 'committed'));
  commitAll(root);
  writeFiles(root, each(['again', 'reverted', 'left', 'scratch', 'touched'], 'at save'));
  rmSync(join(root, 'undeleted'));
  await save('Half way');
  expect(await get()).not.toHaveProperty('changed_since');

  const { atime, mtime } = statSync(join(root, 'again'));
  writeFiles(root, { again: 'at SAVE', 'edited é': 'later', 'new/file': '', touched: 'at save' });
  utimesSync(join(root, 'again'), atime, mtime);
  git(root, 'restore', 'reverted', 'undeleted');
  git(root, 'add', 'left');
  for (const name of ['deleted', 'scratch']) rmSync(join(root, name));
  const expected = {
    again: 'modified',
    'edited é': 'modified',
    reverted: 'reverted',
    undeleted: 'reverted',
    deleted: 'deleted',
    scratch: 'deleted',
    'new/file': 'added',
  };
  const answer = await get();
  expect([changesIn(answer), answer.notes]).toEqual([expected, ['7 files changed since this handoff.']]);

  const input = JSON.stringify({ cwd: root, session_id: 'one' });
  const hook = (await box.run(['handoff', 'hook', 'claude-code', 'session-start'], { cwd: root, input })).stdout;
  const [context, shown] = [JSON.parse(hook).hookSpecificOutput.additionalContext, await text('show')];
  for (const [path, change] of Object.entries(expected)) {
    expect(context).toContain(`> ${change}: ${path}\n`);
    expect(shown).toContain(`${change}: ${path}\n`);
  }
  expect(await (await startPanel(box)).ask('memory.changedSince', { id: 1 })).toEqual(answer.changed_since);
});

test('contents count, not commits: committing or uncommitting the saved work changes no file', async () => {
  const { root, save, get } = await memoryUser();
  writeFiles(root, { 'README.md': 'at save', 'new.txt': 'at save' });
  await save('Ready to commit');
  commitAll(root);
  expect([(await get()).drift.state, changesIn(await get())]).toEqual(['ahead', {}]);

  await save('Committed');
  git(root, 'reset', 'HEAD~');
  expect([(await get()).drift.state, changesIn(await get())]).toEqual(['behind', {}]);

  writeFiles(root, { 'src/cart.ts': 'later' });
  commitAll(root);
  expect(changesIn(await get())).toEqual({ 'src/cart.ts': 'modified' });
});

test('generated documents and other worktrees are not this work, but a document edited by hand is', async () => {
  const { box, root, save, get } = await memoryUser();
  writeFiles(root, { '.handover.yml': 'output: docs\n' });
  commitAll(root);
  await save('Clean');
  expect((await box.run(['handover', 'generate', '--html'], { cwd: root })).code).toBe(0);
  git(root, 'worktree', 'add', '.claude/worktrees/w');
  expect(await get()).not.toHaveProperty('changed_since');

  const index = readFileSync(join(root, 'docs/00-INDEX.md'), 'utf8');
  writeFiles(root, { 'docs/00-INDEX.md': `${index}\nMine.\n`, 'docs/20-NOTES.md': 'Mine.' });
  const mine = { 'docs/00-INDEX.md': 'added', 'docs/20-NOTES.md': 'added' };
  expect(changesIn(await get())).toEqual(mine);
  await save('With documents', { project_path: root });
  expect((await get()).handoff.changed_files).toEqual(Object.keys(mine));
  commitAll(root);
  expect(changesIn(await get())).toEqual({});
});

test('an edit inside a submodule is named, and a repository with no commit is compared too', async () => {
  const { box, root, save, get } = await memoryUser();
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', box.repository({ 'a.c': '' }, 'lib'), 'vendor/lib');
  commitAll(root);
  await save('With a library');
  writeFiles(root, { 'vendor/lib/a.c': 'later' });
  expect(changesIn(await get())).toEqual({ 'vendor/lib/a.c': 'modified' });
  const library = join(root, 'vendor/lib');
  git(
    library,
    '-c',
    'protocol.file.allow=always',
    'submodule',
    'add',
    box.repository({ 'b.c': '' }, 'inner'),
    'in#ner',
  );
  await save('With a library in the library');
  writeFiles(library, { 'in#ner/b.c': 'later' });
  expect(changesIn(await get())).toEqual({ 'vendor/lib/in#ner/b.c': 'modified' });

  const fresh = writeFiles(join(box.folder, 'fresh'), { kept: 'one', edited: 'one' });
  git(fresh, 'init');
  await save('Just begun', { project_path: fresh });
  writeFiles(fresh, { edited: 'two', later: '' });
  commitAll(fresh);
  expect(changesIn(await get(fresh))).toEqual({ edited: 'modified', later: 'added' });
});

test('a flood of new files pushes no edit off the list, and an answer that may be inexact says so', async () => {
  const { root, save, get } = await memoryUser();
  await save('Clean');
  const flood = Array.from({ length: 1100 }, (_, index) => `build/${index}`);
  writeFiles(root, { ...each(flood, ''), 'src/cart.ts': 'edited' });
  const { count, files, partial } = (await get()).changed_since;
  expect([count, files.length, files[0].path, partial]).toEqual([1101, 30, 'src/cart.ts', undefined]);

  await save('Flooded');
  // Files are stamped by a clock that can be a tick behind.
  await sleep(20);
  writeFiles(root, { 'build/999': 'later', 'src/cart.ts': 'again' });
  const answer = await get();
  expect(changesIn(answer)).toEqual({ 'build/999': 'modified', 'src/cart.ts': 'modified' });
  expect([answer.changed_since.partial, answer.notes]).toEqual([true, [expect.stringContaining('may not be exact')]]);
});

test('an imported handoff, which has only the names of its files, is compared by time', async () => {
  const { box, root, save, get, text } = await memoryUser();
  writeFiles(root, { 'README.md': 'at save', again: 'at save', left: 'at save' });
  await save('Half way');
  const backup = join(box.folder, 'backup.jsonl');
  await text('export', '-o', backup);
  await text('purge', '-y');
  await text('import', backup, '--restore-erased');
  writeFiles(root, { again: 'later', added: '' });
  git(root, 'restore', 'README.md');
  const answer = await get();
  expect(changesIn(answer)).toEqual({ again: 'modified', 'README.md': 'modified', added: 'added' });
  expect(answer.changed_since.partial).toBe(true);
});

test('the panel compares a handoff with the worktree that it was saved in', async () => {
  const { box, root, save } = await memoryUser();
  const worktree = join(box.folder, 'topic');
  git(root, 'worktree', 'add', worktree);
  writeFiles(worktree, { 'README.md': 'at save' });
  await save('In the worktree', { project_path: worktree });
  writeFiles(root, { 'elsewhere.txt': '' });
  writeFiles(worktree, { 'here.txt': '' });
  const changed_since = await (await startPanel(box)).ask('memory.changedSince', { id: 1 });
  expect(changesIn({ changed_since })).toEqual({ 'here.txt': 'added' });
});

test('a handoff restored from another branch is what the next agent here starts from', async () => {
  const { root, save, get, text } = await memoryUser();
  git(root, 'switch', '-c', 'topic');
  writeFiles(root, { 'idea.txt': '' });
  await save('The idea');
  rmSync(join(root, 'idea.txt'));
  git(root, 'switch', 'main');
  await save('Other work');
  expect(await text('restore', '1')).toContain('#3 on main');
  const answer = await get();
  expect([answer.handoff.summary, changesIn(answer)]).toEqual(['The idea', { 'idea.txt': 'deleted' }]);
});
