import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onPosix } from '../../support/systems';
import { workspace } from './workspace';

test.runIf(onPosix)('one bad path does not fail the rest', async () => {
  const { root, invoke } = await workspace({
    'notes.txt': '\uFEFFa\r\nb\r\nc',
    image: Buffer.from([137, 0]),
    empty: '',
    'dir/f': '',
  });
  execFileSync('mkfifo', [join(root, 'pipe')]);
  const { files, errors } = await invoke('read_files', {
    paths: ['notes.txt', 'note.txt', 'dir', 'image', 'pipe', 'empty'],
  });
  expect(files).toEqual([
    { path: 'notes.txt', total_lines: 3, content: 'a\nb\nc' },
    { path: 'empty', total_lines: 0, content: '' },
  ]);
  expect(errors.map(({ error_code }: any) => error_code)).toEqual([
    'not_found',
    'not_a_file',
    'binary_file',
    'not_a_file',
  ]);
  expect(errors[0].action).toBe('Did you mean notes.txt?');
});

test('ranges, metadata and encodings', async () => {
  const { invoke } = await workspace({
    f: '1\n2\n3\n4\n',
    wide: Buffer.from('\uFEFFé\r\n', 'utf16le'),
    old: Buffer.from([0x80]),
  });
  const line_ranges = [
    { path: 'f', start: 2, end: 2 },
    { path: './f', start_line: 4, end_line: 9 },
    { path: 'f', start_line: 5 },
    { path: 'f', start: 3, end: 2 },
  ];
  const { files, errors } = await invoke('read_files', { paths: ['f', 'wide'], line_ranges, include_metadata: true });
  expect(files).toMatchObject([
    { content: '2\n', applied_start: 2, applied_end: 2, total_lines: 4, metadata: { size_bytes: 8 } },
    { content: '4\n', applied_start: 4, applied_end: 4 },
    { content: 'é\n' },
  ]);
  expect(errors.map(({ error_code }: any) => error_code)).toEqual(['out_of_range', 'invalid_range']);
  expect((await invoke('read_files', { paths: ['old'] })).files[0].warning).toContain('encoding');
  expect((await invoke('read_files', { paths: ['old'], encoding: 'cp1252' })).files[0].content).toBe('€');
  expect((await invoke('read_files', { paths: ['old'], encoding: 'nope' })).errors[0].error_code).toBe(
    'invalid_encoding',
  );
});

test('bounded pages add up to the whole, even through a line of megabytes', async () => {
  // The CR is the last byte of the first mebibyte.
  const text = `${'x'.repeat(1024 * 1024 - 1)}\r\n${'line é\r\n'.repeat(20_000)}a${'😀'.repeat(100_000)}`;
  const { invoke } = await workspace({ big: text, small: 'small' });
  const read: Record<string, string> = { big: '', small: '' };
  for (let line_ranges = [{ path: 'big' }, { path: 'small' }]; line_ranges.length > 0;) {
    const answer = await invoke('read_files', { line_ranges });
    expect(JSON.stringify(answer).length).toBeLessThan(80_000);
    for (const { path, content } of answer.files) read[path] += content;
    line_ranges = answer.files.flatMap(({ next }: any) => next ?? []);
  }
  expect([read.big === text.replaceAll('\r\n', '\n'), read.small]).toEqual([true, 'small']);
});

test('a huge file is read only as far as needed', async () => {
  const { root, invoke, edit } = await workspace();
  for (let part = 0; part < 70; part += 1) appendFileSync(join(root, 'log'), `${'x'.repeat(999)}\n`.repeat(1000));
  const first = (await invoke('read_files', { paths: ['log'] })).files[0];
  expect([first.total_lines, first.next]).toEqual([undefined, { path: 'log', start_line: 61 }]);
  expect((await invoke('read_files', { paths: ['log'], start_line: 70_000 })).files[0]).toMatchObject({
    total_lines: 70_000,
    applied_end: 70_000,
  });
  expect((await edit('log', 'x', 'y')).error.code).toBe('file_too_large');
});
