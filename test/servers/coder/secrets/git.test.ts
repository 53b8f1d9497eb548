import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { git } from '../../../support/sandbox';
import { KEY, LEAK, project } from './project';

const settings = (version: number, count = 12) =>
  Array.from({ length: count }, (_, n) => `HOST_${n}=zebra${n === 8 ? version : ''}\n`).join('');

test('diff, log, blame and a stash show names, and mask as the whole file would', async () => {
  const files = { 'app/my prod.env': settings(1), 'notes.md': `${KEY}end\n`, 'a.txt': 'one\n' };
  const { root, write, invoke } = await project(files, 'read');
  write({ 'app/my prod.env': settings(2), 'notes.md': `${KEY.replace('v6Q', 'v66Q')}end\n`, 'a.txt': 'two\n' });
  git(root, 'commit', '-am', 'Rotate password=zebra1234');
  write({ 'app/my prod.env': settings(3) });
  git(root, 'stash');
  write({ 'app/my prod.env': settings(4), 'notes.md': `${KEY}the end\n` });
  const inputs = [
    { action: 'diff' },
    { action: 'diff', repo_path: 'app' },
    { action: 'diff', ref: 'HEAD~1..HEAD' },
    { action: 'diff', ref: 'HEAD..stash@{0}' },
    { action: 'log', per_file_diffs: true },
    { action: 'blame', blame_path: 'app/my prod.env', start_line: 9, end_line: 9 },
    { action: 'blame', blame_path: 'notes.md', ref: 'HEAD~1', start_line: 5, end_line: 6 },
  ];
  const answers = [];
  for (const input of inputs) {
    const answer = await invoke('git_manage', input);
    expect(JSON.stringify(answer)).not.toMatch(LEAK);
    expect({ input, note: answer.secrets_masked }).toEqual({ input, note: expect.any(String) });
    answers.push(answer);
  }
  expect(answers[0].stdout).toContain('-HOST_8=[REDACTED]\n+HOST_8=[REDACTED]\n');
  expect(answers[0].stdout).toContain('-end\n+the end\n');
  expect(answers[4].stdout).toContain('-one\n+two\n');
  expect(answers[5].lines[0].text).toBe('HOST_8=[REDACTED]');

  const { processes } = await invoke('process_manage', { action: 'list' });
  for (const { process_id } of processes) {
    expect(JSON.stringify(await invoke('process_manage', { action: 'read', process_id, offset: 0 }))).not.toMatch(LEAK);
  }
});

test('a patch without secrets is the one that git prints', async () => {
  const code = (result: number) => `def total():\n${'    pass\n\n'.repeat(5)}    return ${result}`;
  const { root, write, invoke } = await project({ 'a.py': code(1), 'b "x".txt': 'a\r\n', bin: Buffer.from([0, 1]) });
  write({ 'a.py': code(2), 'b "x".txt': 'b\r\n', bin: Buffer.from([0, 2]) });
  const answer = await invoke('git_manage', { action: 'diff' });
  expect(answer.stdout.trim()).toBe(git(root, 'diff'));
  expect(answer).not.toHaveProperty('secrets_masked');
});

test('every page of a long patch is masked, as are a rename and a conflict', async () => {
  const { root, write, invoke } = await project({ 'prod.env': settings(1), 'old.env': settings(1, 40) });
  git(root, 'checkout', '-b', 'other');
  write({ 'prod.env': settings(2) });
  git(root, 'commit', '-am', 'Two');
  git(root, 'checkout', 'main');
  write({ 'prod.env': settings(3) });
  git(root, 'commit', '-am', 'Three');
  expect(() => git(root, 'merge', 'other')).toThrow('git');
  const conflict = await invoke('git_manage', { action: 'diff' });
  expect(conflict.stdout).toMatch(/diff --cc[^]* \+HOST_8=\[REDACTED\][^]*\+ HOST_8=\[REDACTED\]/);
  expect(conflict.stdout).not.toMatch(LEAK);

  git(root, 'merge', '--abort');
  git(root, 'mv', 'old.env', 'old.txt');
  write({ 'old.txt': settings(2, 40), 'prod.env': settings(1, 5000) });
  const { stdout, process_id, stdout_bytes } = await invoke('git_manage', { action: 'diff', mode: 'both' });
  expect(stdout).toContain('rename to old.txt');
  let paged = '';
  for (let offset = 0; offset !== undefined;) {
    const page = await invoke('process_manage', { action: 'read', process_id, offset });
    [paged, offset] = [paged + page.stdout, page.next_offset];
  }
  expect([paged.length, stdout_bytes > 100_000]).toEqual([stdout_bytes, true]);
  expect(stdout + paged).not.toMatch(LEAK);
});

test('conflicts that git leaves while exiting with 0 are recorded as a failure', async () => {
  const { box, root, write, invoke } = await project({ a: 'one\n', b: 'one\n' }, 'full');
  git(root, 'checkout', '-b', 'other');
  write({ a: 'two\n', b: 'two\n' });
  git(root, 'commit', '-am', 'Two');
  git(root, 'checkout', 'main');
  write({ a: 'three\n' });
  git(root, 'commit', '-am', 'Three');
  write({ b: 'three\n' });
  expect(() => git(root, 'rebase', '--autostash', 'other')).toThrow('git');
  git(root, 'config', 'user.name', 'Test');
  git(root, 'config', 'user.email', 'test@example.com');
  write({ a: 'both\n' });
  git(root, 'add', 'a');
  const answer = await invoke('git_manage', { action: 'rebase', operation: 'continue' });
  expect(answer).toMatchObject({ ok: true, git_state: { conflicts: ['b'] } });
  const recorded = () => {
    const database = new Sqlite(join(box.data, 'activity.db'), { readonly: true });
    try {
      return database.prepare('SELECT error_code FROM calls').pluck().all();
    } finally {
      database.close();
    }
  };
  await expect.poll(recorded).toEqual(['git_conflict']);
});
