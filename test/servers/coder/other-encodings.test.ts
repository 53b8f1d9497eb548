import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { workspace } from './workspace';

const saved = (text: string, encoding: string) => Buffer.from(iconv.encode(text, encoding));
/** アイテム in ISO-2022-JP. */
const JIS_ITEM = '\x1b$B%"%$%F%`\x1b(B';

test('a match that could be part of a character is refused, and works with the encoding', async () => {
  const { write, read, invoke } = await workspace();
  const cases: [encoding: string, text: string, edit: object, after: string][] = [
    ['shift_jis', 'int A; // アイテム\n', { pattern: '\\bA\\b', replacement: 'B' }, 'int B; // アイテム\n'],
    ['shift_jis', '"a\\b" // 表示\n', { old_text: '\\', new_text: '/' }, '"a/b" // 表示\n'],
    ['shift_jis', 'a[1] // データ\n', { old_text: '[', new_text: '(' }, 'a(1] // データ\n'],
    ['shift_jis', 'xAy アz\n', { pattern: '(\\S)A(\\S)', replacement: '\\1B\\2' }, 'xBy アz\n'],
    ['shift_jis', '// あい\n', { pattern: '(?<=// ).', replacement: '' }, '// い\n'],
    ['gbk', 'a|b 亅\n', { old_text: '|', new_text: '&' }, 'a&b 亅\n'],
    ['big5', '\\ 許功蓋\n', { old_text: '\\', new_text: '/' }, '/ 許功蓋\n'],
    ['gb18030', 'n=0 ß\n', { old_text: '0', new_text: '1' }, 'n=1 ß\n'],
    ['cp949', 'c 똠\n', { old_text: 'c', new_text: 'd' }, 'd 똠\n'],
  ];
  for (const [encoding, text, edit, after] of cases) {
    write({ f: saved(text, encoding) });
    const input = { edits: [{ path: 'f', ...edit }], replace_all: true, expand_groups: true };
    const { error } = await invoke('apply_edits', input);
    expect({ text, code: error?.code }).toEqual({ text, code: 'encoding_required' });
    expect(read('f', 'hex')).toBe(saved(text, encoding).toString('hex'));
    await invoke('apply_edits', { ...input, encoding });
    expect(read('f', 'hex')).toBe(saved(after, encoding).toString('hex'));
  }
});

test('so it is in ISO-2022-JP, which passes for ASCII', async () => {
  const { read, edit, invoke } = await workspace({ f: `5% F ${JIS_ITEM} end\n` });
  expect((await edit('f', '%', ' percent', { replace_all: true })).error.code).toBe('encoding_required');
  expect((await edit('f', 'end', 'é')).error.code).toBe('encoding_required');
  expect((await invoke('read_files', { paths: ['f'] })).files[0].warning).toContain('iso-2022-jp');
  await edit('f', 'end', 'stop');
  await edit('f', '%', 'ア', { replace_all: true, encoding: 'iso-2022-jp' });
  expect(read('f')).toBe(`5\x1b$B%"\x1b(B F ${JIS_ITEM} stop\n`);
});

test('an edit without the encoding is either right or refused', async () => {
  const { write, read, edit } = await workspace();
  const pieces = fc.constantFrom('A', '\\', '[', '0', ' ', '\n', 'ア', '表', 'ー', '功', '亅');
  const property = fc.asyncProperty(
    fc.array(pieces, { minLength: 3, maxLength: 10 }),
    fc.constantFrom('shift_jis', 'gbk', 'big5', 'gb18030'),
    fc.constantFrom('A', '\\', '[', '0', ' '),
    async (parts, encoding, search) => {
      const text = iconv.decode(saved(parts.join(''), encoding), encoding);
      write({ f: saved(text, encoding) });
      const { ok } = await edit('f', search, 'xy', { replace_all: true });
      expect(read('f', 'hex')).toBe(saved(ok ? text.replaceAll(search, 'xy') : text, encoding).toString('hex'));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 150 });
});

test('ordinary edits of a Latin-1 file need no encoding', async () => {
  const text = '// Größe für Müller, ©2020\nint size = 1; // café\n';
  const { read, edit, invoke } = await workspace({ f: saved(text, 'latin1') });
  await edit('f', 'size = 1', 'size = 2');
  await edit('f', '2020', '2021');
  await invoke('apply_edits', { edits: [{ path: 'f', pattern: '^// .*,', replacement: '//' }] });
  expect(read('f', 'latin1')).toBe('// ©2021\nint size = 2; // café\n');
  expect((await edit('f', 'café', 'bar')).error.message).toContain('pass its encoding');
});

test('an edit by symbol is refused where the encoding decides how far the symbol goes', async () => {
  // The comment ends in the byte of a backslash, which would join the next line to it.
  const source =
    'int a() {\n  if (1) { // 表\n  }\n  return 1; // 能\n  if (1) {\n  }\n  { // 表\n}}\nint b() { return 2; }\n';
  const joined = 'int a() { // 表\n}\nint b() { return 2; } // 表\nint c() {\n}\n';
  const { read, invoke } = await workspace({
    'a.c': saved(joined, 'shift_jis'),
    'b.c': saved(source, 'shift_jis'),
    'old.c': saved('// Müller\nint a() { return 1; /* Größe */ }\n', 'latin1'),
  });
  const replace = (file_path: string, more = {}) =>
    invoke('code_intel', { action: 'replace_symbol', symbol: 'a', file_path, body: 'int a() { return 0; }', ...more });
  expect((await replace('a.c')).error.code).toBe('encoding_required');
  expect((await replace('b.c')).error.action).toContain('encoding');
  await replace('a.c', { encoding: 'shift_jis' });
  expect(iconv.decode(Buffer.from(read('a.c', 'hex'), 'hex'), 'shift_jis')).toBe(
    'int a() { return 0; }\nint b() { return 2; } // 表\nint c() {\n}\n',
  );
  await replace('old.c');
  expect(read('old.c', 'latin1')).toBe('// Müller\nint a() { return 0; }\n');
});

test.each(['full', 'read'])('at %s, a search finds such text or names the encoding', async (access) => {
  const line = '// Berechnet für Müller';
  const { box, root, write, invoke } = await workspace({ 'new.c': '// Berechnet von Miller\n' });
  await box.run(['deckhand', 'workspace', 'add', root, '--access', access]);
  const search = (query: string, more = {}) => invoke('search_text', { query, ...more });
  expect((await search('Müller')).hint).not.toContain('encoding');
  write({ 'old.c': saved(`${line}\n`, 'latin1'), 'jis.txt': `${JIS_ITEM}\n` });

  for (const query of ['Müller', 'Berechnet.*ller']) {
    expect((await search(query)).hint).toMatch(/jis\.txt, old\.c.*encoding/);
    expect((await search(query, { encoding: 'windows-1252' })).matches).toContainEqual({
      path: 'old.c',
      line: 1,
      text: line,
    });
  }
  expect((await search('アイテム', { encoding: 'iso-2022-jp' })).matches[0].text).toBe('アイテム');
  expect((await search('Berechnet')).hint).toBeUndefined();
  expect((await search('M.ller', { path_glob: 'new.c' })).hint).toBeUndefined();
  expect((await search('x', { encoding: 'nope' })).error.code).toBe('invalid_encoding');
});
