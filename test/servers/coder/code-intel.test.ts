import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from './workspace';

const FILES = {
  'src/billing.ts':
    '/** Takes the money. */\nexport function chargeInvoice(total: number) {\n  return total * 1.2; // surcharge\n}\n\nexport const f = () => 1;\n',
  'src/cart.ts':
    "import { chargeInvoice } from './billing';\n\nexport class Cart {\n  @logged\n  checkout() {\n    // chargeInvoice\n    return chargeInvoice(10);\n  }\n}\n",
  'Shop/Order.cs':
    '\uFEFFnamespace Shop.Orders;\r\n\r\npublic class Order\r\n{\r\n    public Order() { }\r\n\r\n    [Obsolete("é")]\r\n    public int Total()\r\n    {\r\n        return 1;\r\n    }\r\n\r\n    public int Total(int tax) => tax;\r\n}\r\n',
  'stock.py': 'class Stock:\n    @property\n    def level(self):\n        return 1\n',
  'main.go': 'package main\n\nfunc (s *Shelf) Fill() {\n}\n',
  'lib.rs': '#[derive(Debug)]\npub struct Bin;\n\nimpl Bin {\n    pub fn empty(&self) {}\n}\n',
  'Till.java': 'class Till {\n  @Override\n  public void ring() {\n  }\n}\n',
  'limit.c': '#define LIMIT 3\nint x;\n',
};

async function intel() {
  const space = await workspace(FILES, { git: true });
  return { ...space, ask: (action: string, input = {}) => space.invoke('code_intel', { action, ...input }) };
}

test('it indexes on demand, and finds symbols by name or by text', async () => {
  const { box, ask, write } = await intel();
  expect((await ask('search_code', { query: 'x', auto_index: false })).error.code).toBe('index_unavailable');
  expect(existsSync(join(box.data, 'indexes'))).toBe(false);
  expect(await ask('index')).toMatchObject({ files: 8, updated: 8 });
  const found = await ask('navigate', { navigate_action: 'search_code', query: 'charging invoices' });
  expect(found.results[0]).toMatchObject({
    name: 'chargeInvoice',
    path: 'src/billing.ts',
    start_line: 2,
    match_reason: 'exact_name',
  });
  expect((await ask('search_code', { query: 'surcharge' })).results[0]).toMatchObject({
    path: 'src/billing.ts',
    match_reason: 'text',
  });
  expect((await ask('search_code', { query: 'surcharge', exclude_dirs: ['src'] })).results).toEqual([]);
  write({ 'new.py': 'def fresh(): pass\n' });
  expect(await ask('get_symbol', { symbol: 'FRESH' })).toMatchObject({ path: 'new.py', source: 'def fresh(): pass' });
  expect((await ask('navigate')).error.code).toBe('missing_parameter');
});

test('a name that is unclear or wrong gets the candidates', async () => {
  const { ask } = await intel();
  const { error } = await ask('get_symbol', { symbol: 'Shop.Orders.Order.Total' });
  expect(error).toMatchObject({ code: 'ambiguous_symbol', matches: [{ start_line: 7 }, { start_line: 13 }] });
  expect(await ask('get_symbol', { symbol: 'Total', line: 13 })).toMatchObject({
    source: '    public int Total(int tax) => tax;',
  });
  expect(await ask('get_symbol', { symbol: 'stock.Stock.level' })).toMatchObject({ path: 'stock.py' });
  expect(await ask('get_symbol', { symbol: 'Order' })).toMatchObject({ kind: 'class' });
  expect((await ask('get_symbol', { symbol: 'Other.Total' })).error.code).toBe('symbol_not_found');
  expect((await ask('get_symbol', { symbol: 'levle', file_path: 'stock.py' })).error.action).toBe(
    'Did you mean level?',
  );
});

test('references, outline and map', async () => {
  const { ask } = await intel();
  expect((await ask('find_references', { symbol: 'chargeInvoice' })).references).toEqual({
    'src/billing.ts': [expect.stringMatching(/^2:export function chargeInvoice/)],
    'src/cart.ts': [expect.stringMatching(/^1:import/), '7:return chargeInvoice(10);'],
  });
  const { references, next_offset, total } = await ask('find_references', {
    symbol: 'chargeInvoice',
    limit: 1,
    offset: 1,
  });
  expect([references, next_offset, total]).toEqual([{ 'src/cart.ts': [expect.stringMatching(/^1:/)] }, 2, 3]);
  expect((await ask('outline', { file_path: 'src/cart.ts' })).symbols).toMatchObject([
    { name: 'Cart' },
    { qualified_name: 'Cart.checkout', start_line: 4, end_line: 8 },
  ]);
  const small = await ask('repo_map', { max_tokens: 100 });
  expect([small.map.split('\n')[0], small.map.length <= 300, small.files_shown < small.files_total]).toEqual([
    'src/billing.ts',
    true,
    true,
  ]);
  expect((await ask('repo_map', { query: 'stock level' })).map).toMatch(/^stock\.py/);
});

test('writing a symbol back as it was read changes nothing', async () => {
  const { ask, read } = await intel();
  const symbols = [
    ['f'],
    ['checkout'],
    ['Order'],
    ['Total', 8],
    ['level'],
    ['Shelf.Fill'],
    ['Bin'],
    ['Bin::empty'],
    ['ring'],
    ['LIMIT'],
  ];
  for (const [symbol, line] of symbols) {
    const { source, path } = await ask('get_symbol', { symbol, line });
    expect({ symbol, ...(await ask('replace_symbol', { symbol, line, body: source })) }).toMatchObject({
      ok: true,
      changed_lines: 0,
    });
    expect(read(path)).toBe(FILES[path]);
  }
  expect((await ask('get_symbol', { symbol: 'checkout' })).source).toMatch(/^ {2}@logged\n/);
  expect((await ask('get_symbol', { symbol: 'f' })).source).toBe('export const f = () => 1;');
});

test('replacing and inserting by symbol keep line ends and comments in place, and can be undone', async () => {
  const { ask, read, invoke } = await intel();
  await ask('replace_symbol', { symbol: 'Total', line: 8, body: '    public int Total()\n        => 2;\n' });
  expect(read('Shop/Order.cs')).toBe(
    FILES['Shop/Order.cs'].replace(/ {4}\[Obs.*?\n {4}}/s, '    public int Total()\r\n        => 2;'),
  );
  await ask('insert_before_symbol', { symbol: 'chargeInvoice', body: 'const rate = 2;' });
  expect(read('src/billing.ts')).toBe(`const rate = 2;\n\n${FILES['src/billing.ts']}`);
  expect((await ask('insert_after_symbol', { symbol: 'level', body: 'def g(self):\n    pass' })).error.code).toBe(
    'invalid_input',
  );
  const inserted = await ask('insert_after_symbol', { symbol: 'level', body: '    def g(self):\n        pass' });
  expect([read('stock.py'), inserted.syntax_check.ok]).toEqual([
    `${FILES['stock.py']}\n    def g(self):\n        pass\n`,
    true,
  ]);
  await invoke('undo_edit');
  expect(read('stock.py')).toBe(FILES['stock.py']);
});

test.for([
  ['a.go', 'package a\nconst (\n\t«A = 1»\n\tB = 2\n)\n', '\tA = 3'],
  ['a.go', 'package a\ntype (\n\t«A int»\n)\n', '\tA uint'],
  ['a.go', 'package a\nvar (\n\t«A int»\n\tB int\n)\n', '\tA uint'],
  ['a.go', 'package a\n«const A = 1»\n', 'const A = 2'],
  ['a.go', 'package a\n«type A int»\n', 'type A uint'],
  ['a.go', 'package a\n«var A int»\n', 'var A uint'],
  ['a.rs', 'fn z() {} // z\n«#[cfg(x)] // why\n/// Doc\n#[inline]\n\nfn A() {}»\n', 'fn A() {}'],
  ['a.rs', "«impl<'a, T> X for &'a A<T> {}»\n", 'impl X for A {}'],
  ['a.rb', '«A = <<~X.freeze\n  text\nX»\nB = 1\n', 'A = 1'],
  ['a.rb', '«private def a\nend»\n', 'private def a = 1'],
  ['a.c', '«struct A { int n; };»\n', 'struct A { long n; };'],
  ['a.cc', '«extern "C" int A() { return 1; }»\n', 'extern "C" int A() { return 2; }'],
  ['a.cc', '«template <class T>\ntemplate <class U>\nvoid D<T>::A() {}»\n', 'void D::A() {}'],
  ['a.h', '«class EXPORT A {\n  void m();\n};»\n', 'class EXPORT A {};'],
  ['a.js', 'x = {\n  «A() {},»\n  b() {},\n};\n', '  A(n) {},'],
  ['I.java', 'interface I {\n  «int A = 1;»\n}\n', '  int A = 2;'],
  ['a.cs', 'class K {\n  «event Action A;»\n}\n', '  event Handler A;'],
])('replacing a symbol takes all of it and no more: %s %j', async ([file_path, marked, body]) => {
  const { invoke, read } = await workspace({ [file_path]: marked.replace(/[«»]/g, '') });
  await invoke('code_intel', { action: 'replace_symbol', file_path, symbol: 'A', body });
  expect(read(file_path)).toBe(marked.replace(/[ \t]*«[^]*»/, body));
});

test('an edit that would change another declaration is refused', async () => {
  const { invoke } = await workspace({
    'K.java': 'class K {\n  int a, b;\n}\n',
    'a.c': 'static struct a { int n; } b;\n',
  });
  for (const [action, file_path] of [
    ['replace_symbol', 'K.java'],
    ['insert_before_symbol', 'a.c'],
  ]) {
    const { error } = await invoke('code_intel', { action, file_path, symbol: 'a', body: 'int c;' });
    expect(error.code).toBe('symbol_not_separate');
  }
});

test('a symbol whose end is a guess is not edited', async () => {
  const { invoke } = await workspace({ 'a.js': 'function z() {}\nfunction a() {\n  f(1 2);\n}\n' });
  const replace = (symbol: string) =>
    invoke('code_intel', { action: 'replace_symbol', file_path: 'a.js', symbol, body: 'let n;' });
  expect((await replace('a')).error.code).toBe('symbol_not_parsed');
  expect((await replace('z')).ok).toBe(true);
});

test('C# with an #if inside a declaration parses', async () => {
  const { invoke } = await workspace({
    'I.cs': 'interface I {\n  void A()\n#if X\n    => C(null)\n#endif\n  ;\n  void B();\n}\n',
  });
  const { symbols, syntax_errors } = await invoke('code_intel', { action: 'outline', file_path: 'I.cs' });
  expect([symbols.map(({ name }: any) => name), syntax_errors]).toEqual([['I', 'A', 'B'], undefined]);
});
