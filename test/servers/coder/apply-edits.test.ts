import { chmodSync, chownSync, linkSync, lstatSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { peakMegabytes } from '../../support/processes';
import { onLinux, onPosix } from '../../support/systems';
import { snapshot, workspace } from './workspace';

const latin1 = (text: string) => Buffer.from(text, 'latin1');
const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test('an edit changes no other byte', async () => {
  const { write, read, edit } = await workspace();
  const cases: [string | Buffer, string, string, string | Buffer, object?][] = [
    ['a=1\r\nb=2\nc=3\n', 'c=3', 'c=4', 'a=1\r\nb=2\nc=4\n'],
    ['a\r\nb\r\n', 'a\nb', 'x\ny', 'x\r\ny\r\n'],
    ['a\r\nb\nc\r\nd', 'a\nb\nc\nd', 'A\nb\nc\nD', 'A\r\nb\nc\r\nD'],
    ['a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
    ['a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
    ['a\r\nb\r\n', '\r\n', '\n', 'a\nb\n', { replace_all: true }],
    ['a\rb\r', 'b', 'c', 'a\rc\r'],
    [latin1('caf\xE9\na=1\n'), 'a=1', 'a=3', latin1('caf\xE9\na=3\n')],
    [latin1('caf\xE9 \x81\n'), 'é', 'è', latin1('caf\xE8 \x81\n'), { encoding: 'latin1' }],
    [latin1('\xE9 5\n'), '5', '5 €', latin1('\xE9 5 \x80\n'), { encoding: 'windows-1252' }],
    ['\uFEFFa=1\n', 'a=1', 'b', '\uFEFFb\n'],
    [utf16('é=1\r\n'), 'é=1', 'é=😀\nb', utf16('é=😀\r\nb\r\n')],
    [utf16('a=1').swap16(), '1', '2', utf16('a=2').swap16()],
    ['x=OLD;', 'OLD', "$$ $& $' \\1", "x=$$ $& $' \\1;"],
    ['f(a.b)  \n\n\n\n', '(a.b)', '[*]', 'f[*]  \n\n\n\n'],
  ];
  for (const [before, oldText, newText, after, options] of cases) {
    write({ f: before });
    expect(await edit('f', oldText, newText, options)).toMatchObject({ ok: true, written_files: ['f'] });
    expect(read('f', 'hex')).toBe(Buffer.from(after).toString('hex'));
  }
});

test.runIf(onPosix)('an edit keeps the mode, the owner, hard links and symbolic links', async () => {
  const { root, read, edit, invoke } = await workspace({ 'run.sh': 'echo one\n', private: 'a' });
  chmodSync(join(root, 'run.sh'), 0o755);
  chmodSync(join(root, 'private'), 0o660);
  if (process.getuid?.() === 0) chownSync(join(root, 'private'), 1234, 1234);
  const { uid } = statSync(join(root, 'private'));
  linkSync(join(root, 'run.sh'), join(root, 'second.sh'));
  symlinkSync('private', join(root, 'link'));
  const edits = [
    { path: 'run.sh', old_text: 'one', new_text: '1' },
    { path: 'second.sh', old_text: 'echo', new_text: 'say' },
  ];
  await invoke('apply_edits', { edits });
  await edit('link', 'a', 'b');
  expect([read('second.sh'), statSync(join(root, 'run.sh')).mode & 0o777]).toEqual(['say 1\n', 0o755]);
  expect([read('private'), lstatSync(join(root, 'link')).isSymbolicLink()]).toEqual(['b', true]);
  expect(statSync(join(root, 'private'))).toMatchObject({ uid, mode: 0o100660 });
});

test('a bad edit gets a coded error, and nothing in its batch is written', async () => {
  const files = {
    good: 'x',
    twice: 'a=1\na=1\n',
    run: 'aaa',
    old: latin1('caf\xE9'),
    image: Buffer.from([1, 0]),
    'dir/f': '',
  };
  const { root, invoke } = await workspace(files);
  const before = snapshot(root);
  const cases: [object, string, object?][] = [
    [{ path: 'twice', old_text: 'a=1', new_text: '' }, 'ambiguous_match'],
    [{ path: 'twice', pattern: 'a=\\d', replacement: '' }, 'ambiguous_match'],
    [{ path: 'run', old_text: 'aa', new_text: '' }, 'ambiguous_match'],
    [{ path: 'twice', old_text: 'a=1', new_text: '', occurrence: 3 }, 'no_match'],
    [{ path: 'twice', old_text: 'a=1', new_text: '', position: { line: 1, col: 9 } }, 'invalid_range'],
    [{ path: 'twice', old_text: '', new_text: 'x' }, 'invalid_arguments'],
    [{ path: 'run', old_text: 'aaa' }, 'invalid_arguments'],
    [{ path: 'run', old_text: 'aaa', replacement: '' }, 'invalid_arguments'],
    [{ path: 'run', pattern: '(', replacement: '' }, 'invalid_regex'],
    [{ path: 'run', pattern: 'a+', replacement: '\\2' }, 'invalid_replacement', { expand_groups: true }],
    [{ path: 'run', old_text: 'aaa', new_text: '\uD800' }, 'invalid_replacement'],
    [{ path: 'old', old_text: 'caf', new_text: 'thé' }, 'encoding_required'],
    [{ path: 'old', old_text: 'caf', new_text: '茶' }, 'invalid_replacement', { encoding: 'latin1' }],
    [{ path: 'image', old_text: 'a', new_text: '' }, 'binary_file'],
    [{ path: 'dir', old_text: 'a', new_text: '' }, 'not_a_file'],
    [{ path: 'run/x', old_text: 'a', new_text: '' }, 'not_found'],
  ];
  for (const [edit, code, options] of cases) {
    const { error } = await invoke('apply_edits', {
      edits: [{ path: 'good', old_text: 'x', new_text: 'y' }, edit],
      ...options,
    });
    expect({ edit, code: error?.code }).toEqual({ edit, code });
    expect(snapshot(root)).toEqual(before);
  }
  const { error } = await invoke('apply_edits', { edits: [cases[0][0]] });
  expect(error).toMatchObject({ edit_index: 0, matches: 2, lines: [1, 2] });
  const misnamed = await invoke('apply_edits', { edits: [{ path: 'good', old_string: 'x', new_string: 'y' }] });
  expect(misnamed.error.message).toContain('Did you mean old_text?');
});

test('a call can say which matches it means, also in Python spellings', async () => {
  const { write, read, invoke } = await workspace();
  const cases: [object, object, string][] = [
    [{ old_text: 'a', new_text: 'b', occurrence: 2 }, {}, 'a=1\nb=2\na=3\n'],
    [{ old_text: 'a', new_text: 'b', position: { line: 2, col: 2 } }, { replace_all: true }, 'a=1\na=2\nb=3\n'],
    [{ old_text: 'a', new_text: 'b', replace_all: true }, { max_replacements: 2 }, 'b=1\nb=2\na=3\n'],
    [{ old_text: 'A=2', new_text: '' }, { case_insensitive: true }, 'a=1\n\na=3\n'],
    [
      { pattern: '(?m)^(?P<key>a)\\=(\\d)$', replacement: '\\2:\\g<key>' },
      { replace_all: true, expand_groups: true },
      '1:a\n2:a\n3:a\n',
    ],
    [{ pattern: '(\\d)$', replacement: '\\1$1' }, {}, 'a=1\na=2\na=\\1$1\n'],
    [{ pattern: '\\A', replacement: '#\n' }, {}, '#\na=1\na=2\na=3\n'],
    [{ pattern: '\\Z', replacement: 'end' }, {}, 'a=1\na=2\na=3\nend'],
    [{ pattern: '(?s).*', replacement: 'all' }, {}, 'all'],
  ];
  for (const [edit, options, after] of cases) {
    write({ f: 'a=1\na=2\na=3\n' });
    await invoke('apply_edits', { edits: [{ path: 'f', ...edit }], ...options });
    expect(read('f')).toBe(after);
  }
});

test('edits build on each other, arrive as JSON text too, and can be tried first', async () => {
  const { read, invoke } = await workspace({ f: '1\n2\n3\n4\n5\nold\n7\n' });
  const edits = [
    { path: 'f', old_text: 'old', new_text: '["x"]' },
    { path: './f', old_text: '["x"]', new_text: '{"y":1}' },
  ];
  const tried = await invoke('apply_edits', { edits: JSON.stringify(edits), dry_run: true });
  expect(tried).toMatchObject({ written_files: [], files: [{ changed_lines: 1, lines: 7 }] });
  expect(tried.files[0].diff).toBe('--- a/f\n+++ b/f\n@@ -3,5 +3,5 @@\n 3\n 4\n 5\n-old\n+{"y":1}\n 7\n');
  expect(read('f')).toContain('old');
  await invoke('apply_edits', { edits: edits.map((edit) => JSON.stringify(edit)) });
  expect(read('f')).toBe('1\n2\n3\n4\n5\n{"y":1}\n7\n');
});

test('a near miss shows the closest lines and the difference', async () => {
  const filler = Array.from({ length: 20_000 }, (_, index) => `value_${index} = ${index}\n`).join('');
  const { edit } = await workspace({ f: `${filler}if ready:\n\tlaunch(rocket, speed=9)\n` });
  const spaced = (await edit('f', 'if ready:\n    launch(rocket, speed=9)', '')).error;
  expect(spaced.closest).toMatchObject({
    start_line: 20_001,
    whitespace_only: true,
    difference: { line: 20_002, found: '\tlaunch(rocket, speed=9)' },
  });
  expect((await edit('f', 'lanch(rocket', '')).error.closest).toMatchObject({
    start_line: 20_002,
    whitespace_only: false,
  });
});

test('concurrent edits all land, from other processes and nested workspaces too', async () => {
  const keys = Array.from({ length: 30 }, (_, index) => `k${index}=`);
  const first = await workspace({ 'sub/f': keys.map((key) => `${key}old\n`).join('') });
  const agents = [first, await first.connect(), await first.connect({ cwd: join(first.root, 'sub') })];
  const path = join(first.root, 'sub/f');
  const answers = await Promise.all(
    keys.map((key, index) =>
      agents[index % 3].invoke('apply_edits', { edits: [{ path, old_text: `${key}old`, new_text: `${key}new` }] }),
    ),
  );
  expect(answers.filter(({ ok }) => !ok)).toEqual([]);
  expect(first.read('sub/f')).toBe(keys.map((key) => `${key}new\n`).join(''));
});

test('a runaway pattern times out, and holds up no other call', async () => {
  const { read, invoke, edit } = await workspace({ f: `${'a'.repeat(40)}!\n`, [`${'a'.repeat(200)}.txt`]: '' });
  let ended = false;
  const runaway = invoke('apply_edits', { edits: [{ path: 'f', pattern: '(a+)+$', replacement: '' }] }).finally(
    () => (ended = true),
  );
  expect([(await edit('f', '!', '?')).ok, ended]).toEqual([true, false]);
  expect((await invoke('search_text', { query: '(a+)+$' })).matches).toEqual([]);
  expect((await runaway).error.code).toBe('regex_timeout');
  expect((await invoke('find_files', { glob_pattern: `${'*a'.repeat(20)}?b` })).error.code).toBe('invalid_glob');
  await invoke('apply_edits', { edits: [{ path: 'f', pattern: 'a+', replacement: 'b' }] });
  expect(read('f')).toBe('b?\n');
});

test('only new syntax errors are reported', async () => {
  const { edit, invoke } = await workspace({
    'a.py': 'def f():\n    return (1)\n',
    'b.ts': 'const broken = ;\n\nfunction f() {\n  return 1;\n}\n',
    'package.json': '{ "a": 1 }',
    'tsconfig.json': '{ "a": 1 }',
  });
  for (const body of ['return (1)', '    x = 1\n      return (1)', '    if x:\n        y\n  return (1)']) {
    const tried = await edit('a.py', '    return (1)', body, { dry_run: true });
    expect(tried.files[0].syntax_check.findings).toMatchObject([{ line: body.split('\n').length + 1 }]);
  }
  const unusual = '"""a:\nb""" # c:\n# d\n    x = {1:\n        2} + \\\n3\n    return';
  expect((await edit('a.py', 'return', unusual, { dry_run: true })).files[0].syntax_check.ok).toBe(true);
  const broke = await edit('a.py', '(1)', '(1');
  expect([broke.files[0].syntax_check.ok, broke.warning]).toEqual([false, expect.stringContaining('a.py')]);
  expect((await edit('b.ts', 'return 1;', '\nreturn 2;')).files[0].syntax_check).toEqual({ ok: true, findings: [] });
  expect((await edit('b.ts', 'return 2', 'return (2')).files[0].syntax_check.findings).toMatchObject([{ line: 5 }]);
  expect((await edit('package.json', '1', '1,')).files[0].syntax_check.ok).toBe(false);
  expect((await edit('tsconfig.json', '1', '1, /* fine */')).files[0].syntax_check.ok).toBe(true);
  expect((await invoke('create_file', { path: 'C.cs', content: 'class C { void F( }' })).syntax_check.ok).toBe(false);
  expect(await invoke('create_file', { path: 'notes.txt', content: '(' })).not.toHaveProperty('syntax_check');
});

test.runIf(onLinux)('100,000 replacements among a million like lines take bounded memory', async () => {
  const { invoke, pid } = await workspace({ big: `foo def\n${'abc def\n'.repeat(9)}`.repeat(100_000) });
  const edits = [{ path: 'big', old_text: 'foo', new_text: 'quux' }];
  const { files } = await invoke('apply_edits', { edits, replace_all: true, include_diff: true });
  expect(files[0].changed_lines).toBe(100_000);
  expect(peakMegabytes(pid)).toBeLessThan(350);
});
