import { expect, test } from 'vitest';
import { withNewComment } from '@/servers/coder/text/doc-comment';
import { newSyntaxErrors } from '@/servers/coder/text/syntax-check';
import { workspace } from './workspace';

// Each has a part that its grammar cannot follow, and brackets and quotes that only look unpaired.
const HARD: Record<string, string> = {
  'a.js': 'function f(a: ?string): {| b: 1 |} {\n  g(a)\n}\n',
  'a.c': `#if A\nvoid f(int a) {\n#else\nvoid f() { // it's (\n#endif\n#define OPEN {\n  each(q, struct x) { c = '}'; }\n  g(a)\n;}\n`,
  'a.cpp': `void f() { each(q, struct x) { s = R"x(")})x"; n = h(1'000, '(');\n  g(a)\n;}}\n`,
  'a.cs': `class A { void F() { s = $"{{{h(")")}" + @"\\""("; x = a ??? b;\n  g(a)\n;}}\n`,
  'a.kt': `/* a /* b */ ( */\nfun f() { val s = "\${h(")")}" + """("""" ; a ?? b\n  g(a)\n}\n`,
  'a.swift': `func f() { let s = "\\(h(")"))" + #"("("#; let b: [3 of Int]\n  /^]: a$/\n  g(a)\n}\n`,
  'a.scala': `def f() = { val s = s"\${h(")")}" + '(' ; l.map { x => val q = 1 }\n  g(a)\n}\n`,
  'a.sh': `A=1 2> /dev/null || true\ncase a in a) ;; esac\necho $(g a)\n`,
};

test.for(Object.entries(HARD))('%s is called broken only once a bracket is missing', async ([path, text]) => {
  for (const saved of [text, text.replaceAll('\n', path === 'a.sh' ? '\n' : '\r\n')]) {
    const check = await newSyntaxErrors(path, '', saved);
    expect([check?.ok === false, check?.findings]).toEqual([false, []]);
    expect(await newSyntaxErrors(path, saved, `\n${saved}`)).toEqual({ ok: true, findings: [] });
    expect(await newSyntaxErrors(path, saved, saved.replace(/(g[( ]a)\)/, '$1'))).toMatchObject({ ok: false });
  }
});

test('what only a grammar objects to gets no verdict', async () => {
  expect(await newSyntaxErrors('a.c', '', 'int f() {\n  return 1\n}\n')).toEqual({
    findings: [],
    unsure_lines: [2],
    note: expect.any(String),
  });
  expect((await newSyntaxErrors('a.c', '', 'int f() {\n  g("a);\n}\n'))?.findings).toEqual([
    { line: 2, column: 5, message: 'Unclosed string' },
  ]);
});

test('a second error is found behind an old one', async () => {
  const before = 'let a = ;\n\nf(1);\n';
  expect((await newSyntaxErrors('a.ts', before, before.replace('1)', '1')))?.findings).toMatchObject([{ line: 3 }]);
});

test('a sweep passes over templates and allows comments where tools do', async () => {
  const { invoke } = await workspace({
    'turbo.json': '{ // Tasks\n"a": 1, }',
    'own.json': '{ // Tasks\n"a": 1 }',
    'composer.json': '{ // Tasks\n"a": 1 }',
    'words.json': '{"a": "{{n}}" "b": 1}',
    'chart/templates/a.yaml': '{{- if .Values.on }}\nname: {{ include "a" . }}\n{{- end }}\n',
    'template.toml': 'name = {{ name }}\n',
    'play.yml': 'a: "{{ b }}"\nc: ${{ d }}\n e: [\n',
  });
  const { errors, unchecked_files } = await invoke('code_get_diagnostics', { check: 'syntax' });
  expect([...new Set(errors.map(({ file }: any) => file))].sort()).toEqual(['composer.json', 'play.yml', 'words.json']);
  expect(unchecked_files.sort()).toEqual(['chart/templates/a.yaml', 'own.json', 'template.toml']);
});

test('a new doc comment replaces the old one, and a body with none keeps it', async () => {
  const { invoke, read } = await workspace({
    'a.go': 'package a\r\n\r\n// Old.\r\n//go:noinline\r\nfunc Pay() {}\r\n',
  });
  const replace = (body: string) =>
    invoke('code_intel', { action: 'replace_symbol', symbol: 'Pay', file_path: 'a.go', body });
  await replace('// New.\nfunc Pay() {}');
  await replace('func Pay(n int) {}');
  expect(read('a.go')).toBe('package a\r\n\r\n// New.\r\n//go:noinline\r\nfunc Pay(n int) {}\r\n');
});

test.for([
  ['a.ts', '  /**\n   * Old.\n   */\n', '  /** New. */\n  f() {}', true],
  ['a.rs', '/// Old.\n', '/// New.\nfn f() {}', true],
  ['a.rb', '# Old.\n', '# New.\ndef f; end', true],
  ['a.rs', '/// Old.\n', '#[inline]\nfn f() {}', false],
  ['a.ts', '/** Old. */\n', '// An aside.\nfunction f() {}', false],
  ['a.ts', '// Old.\n', '// eslint-disable-next-line\nfunction f() {}', false],
  ['a.ts', '// Copyright 2020\n', '// New.\nfunction f() {}', false],
] as const)('in %s, above %j, %j replaces it: %s', ([path, above, body, replaces]) => {
  expect(withNewComment(path, above, body)).toBe(replaces ? body : undefined);
});

test('read_files numbers lines, and its pages still join up', async () => {
  const long = 'x'.repeat(300_000);
  const { invoke } = await workspace({ 'a.txt': 'a\r\n\r\nc', 'b.txt': `${'y\n'.repeat(40_000)}${long}\nz\n` });
  const read = async (range: object) =>
    (await invoke('read_files', { line_ranges: [range], line_numbers: true })).files[0];
  expect(await read({ path: 'a.txt', start: 2 })).toMatchObject({ content: '2\t\n3\tc', applied_end: 3 });
  let text = '';
  for (let range = { path: 'b.txt', start_line: 1 }; range;) {
    const { content, next } = await read(range);
    expect(content.startsWith(`${range.start_line}\t`)).toBe(true);
    text += content.replace(/^\d+\t/gm, '');
    range = next;
  }
  expect(text === `${'y\n'.repeat(40_000)}${long}\nz\n`).toBe(true);
});
