import { appendFileSync, linkSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { peakMegabytes } from '../../../support/processes';
import { git } from '../../../support/sandbox';
import { onLinux, onPosix } from '../../../support/systems';
import { KEY, LEAK, project } from './project';

const FILES = { '.env': '# Local\nHOST=zebra.internal\n', 'server.pem': KEY, 'plain.txt': 'hello\n' };

test.each([null, 'read', 'ask'])('at access %s, names are shown and values only once approved', async (access) => {
  const { root, user, invoke, shown } = await project(FILES, access);
  git(root, 'remote', 'add', 'origin', 'https://ann:zebra123@example.com/shop.git');
  const answer = await invoke('read_files', { paths: ['.env', 'server.pem', '.git/config'] });
  expect(JSON.stringify(answer)).not.toMatch(LEAK);
  expect(answer.files[0].content).toBe('# Local\nHOST=[REDACTED]\n');
  expect(answer.files[1].total_lines).toBe(14);
  expect(answer.files[2].content).toContain('@example.com/shop.git');
  expect(answer.secrets_masked).toContain('reveal_secrets');
  expect(await invoke('read_files', { paths: ['plain.txt'] })).not.toHaveProperty('secrets_masked');
  expect(user.questions).toEqual([]);

  expect((await invoke('read_files', { paths: ['.env'], reveal_secrets: true })).error.code).toBe('approval_denied');
  user.answer = 'once';
  expect(await shown('.env', { reveal_secrets: true })).toBe(FILES['.env']);
  expect(user.questions).toEqual(Array(2).fill(expect.stringContaining('with their secrets:\n.env')));
  expect(await shown('.env')).not.toMatch(LEAK);
});

test('at full, nothing is masked and nobody is asked', async () => {
  const { user, invoke, shown } = await project(FILES, 'full');
  expect([await shown('.env'), await shown('server.pem', { reveal_secrets: true })]).toEqual([FILES['.env'], KEY]);
  expect((await invoke('search_text', { query: 'zebra' })).matches[0].text).toBe('HOST=zebra.internal');
  expect(user.questions).toEqual([]);
});

test('no range, column or page shows what the whole file hides', async () => {
  const long = `${'x'.repeat(59_980)} password = "zebra-1234-zebra-5678" ${'y'.repeat(100)}\n`;
  const { invoke, shown } = await project({ 'notes.md': `Key:\n${KEY}`, 'a.py': 'password = "zebra-1234"\n', long });
  const inside = await invoke('read_files', { paths: ['notes.md'], start_line: 5, end_line: 6 });
  expect(inside).toMatchObject({
    files: [{ content: '[REDACTED]\n[REDACTED]\n' }],
    secrets_masked: expect.any(String),
  });
  expect(await shown('a.py', { start_column: 12 })).toBe('"[REDACTED]"\n');
  const [first] = (await invoke('read_files', { paths: ['long'] })).files;
  const [second] = (await invoke('read_files', { line_ranges: [first.next] })).files;
  expect(first.content + second.content).toBe(long.replace(/zebra.*5678/, '[REDACTED]'));
});

test('nor does another encoding, while the true one works', async () => {
  const line = 'password = "zebra-1234" # Müller\n';
  const { invoke, shown } = await project({
    'a.py': line,
    'old.py': Buffer.from(line, 'latin1'),
    'wide.py': Buffer.from(line, 'utf16le'),
    'marked.py': Buffer.from(`\uFEFF${line}`, 'utf16le'),
    'posing.py': Buffer.from(`\xff\xfe${line}`, 'latin1'),
  });
  const masked = line.replace('zebra-1234', '[REDACTED]');
  expect(await shown('old.py', { encoding: 'latin1' })).toBe(masked);
  expect(await shown('wide.py', { encoding: 'utf-16le' })).toBe(masked);
  expect(await shown('marked.py')).toBe(masked);
  const wrong = [['a.py', 'hex'], ['a.py', 'base64'], ['a.py', 'utf-16le'], ['wide.py', 'utf-16be'], ['posing.py']];
  for (const [path, encoding] of wrong) {
    const { files, errors } = await invoke('read_files', { paths: [path], encoding });
    expect({ path, encoding, files, code: errors[0]?.error_code }).toEqual({
      path,
      encoding,
      files: [],
      code: 'invalid_encoding',
    });
  }
  const edits = [{ path: 'a.py', old_text: '7a65', new_text: '' }];
  expect((await invoke('apply_edits', { edits, encoding: 'hex', dry_run: true })).error.code).toBe('invalid_encoding');
});

test.runIf(onPosix)('nor does a link, in either direction', async () => {
  const { root, invoke, shown } = await project({ ...FILES, 'config/local': 'HOST=zebra.local\n' });
  symlinkSync('.env', join(root, 'soft.txt'));
  linkSync(join(root, '.env'), join(root, 'config/hard.txt'));
  symlinkSync('config/local', join(root, '.env.local'));
  for (const path of ['soft.txt', 'config/hard.txt', '.env.local', 'config/local']) {
    expect(await shown(path)).toContain('HOST=[REDACTED]');
  }
  expect(JSON.stringify(await invoke('search_text', { query: 'HOST' }))).not.toMatch(LEAK);
});

test.runIf(onLinux)('a huge file is masked across its pieces, in bounded memory', async () => {
  const { root, pid, write, invoke, shown } = await project({});
  const block = `${'x'.repeat(63)}\n`.repeat(16_384);
  const blocks = 200;
  // The key lies across the end of a mebibyte.
  write({ 'huge.log': block.slice(128), 'huge.env': block.repeat(9) });
  for (let count = 1; count < blocks; count += 1) appendFileSync(join(root, 'huge.log'), block);
  appendFileSync(join(root, 'huge.log'), `${KEY}the end\n${block}`);
  const keyLine = blocks * 16_384 - 1;
  expect(await shown('huge.log', { start_line: keyLine + 1, end_line: keyLine + 12 })).toBe('[REDACTED]\n'.repeat(12));
  const { matches } = await invoke('search_text', { query: 'the end|MIIE', context_lines: 3 });
  expect(matches).toMatchObject([{ line: keyLine + 14, text: 'the end' }]);
  expect(JSON.stringify(matches)).not.toMatch(LEAK);
  expect(peakMegabytes(pid)).toBeLessThan(250);
  expect((await invoke('read_files', { paths: ['huge.env'] })).errors[0].action).toContain('reveal_secrets');
});

test('symbols are shown as the whole file is', async () => {
  const source = `def connect(password="zebra-1234"):\n    """Uses token=ghp_${'zebra1'.repeat(5)}"""\n    return """${KEY}"""\n\nconnect(password="zebra-${'9'.repeat(300)}")\n`;
  const { invoke } = await project({ 'db.py': source });
  const intel = (action: string, more = {}) => invoke('code_intel', { action, symbol: 'connect', ...more });
  const answers = [
    await intel('get_symbol'),
    await intel('outline', { file_path: 'db.py' }),
    await intel('find_references'),
    await intel('search_code', { query: 'connect' }),
    await intel('repo_map'),
  ];
  expect(answers[0]).toMatchObject({ end_line: 17, secrets_masked: expect.any(String) });
  expect(answers[2].references['db.py']).toHaveLength(2);
  expect(JSON.stringify(answers)).not.toMatch(LEAK);
  expect(await intel('find_references', { symbol: 'zebra' })).toEqual(
    await intel('find_references', { symbol: 'okapi' }),
  );
});

test.runIf(onPosix)('the output of an approved command is masked too, and file names stay exact', async () => {
  const name = `ghp_${'a1'.repeat(15)}.txt`;
  const { user, invoke } = await project({ 'a.py': 'password = "zebra-1234"\n', [name]: '' });
  user.answer = 'once';
  expect(await invoke('terminal_exec', { command: 'cat a.py' })).toMatchObject({
    stdout: 'password = "[REDACTED]"\n',
    secrets_masked: expect.any(String),
  });
  expect(JSON.stringify(await invoke('find_files', { glob_pattern: '*.txt' }))).toContain(name);
  expect(JSON.stringify(await invoke('list_dir'))).toContain(name);
});

test('a read that misses a file is recorded as failed', async () => {
  const { box, invoke } = await project(FILES);
  expect((await invoke('read_files', { paths: ['plain.txt', 'gone.txt'] })).ok).toBe(true);
  const recorded = () => {
    const database = new Sqlite(join(box.data, 'activity.db'), { readonly: true });
    try {
      return database.prepare('SELECT error_code, error_message FROM calls').all();
    } finally {
      database.close();
    }
  };
  await expect
    .poll(recorded)
    .toEqual([{ error_code: 'not_found', error_message: '1 of 2 could not be read. gone.txt does not exist.' }]);
});
