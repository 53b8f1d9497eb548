import { expect, test } from 'vitest';
import { git } from '../../../support/sandbox';
import { python, typescript } from './projects';
import { placesOf, served } from './support';

test('the owner and the imports tell certain uses from possible ones, and leave out those of others', async (context) => {
  const { intel, call } = await served(context, undefined, {
    ...python.files,
    'shop/cart.py':
      'class Cart:\n    def total(self):\n        self.items = 1\n\n    def show(self):\n        return self.total(), self.items\n',
    'static.py': 'from shop.cart import Cart\n\nCart().total()\n',
    'other.py': 'from elsewhere import Cart\n\nCart().total()\n',
  });
  const found = await intel('find_references', { symbol: 'Cart.total' });
  expect(found).toMatchObject({ resolved_by: 'index', note: expect.stringContaining('npm install -g pyright') });
  expect(placesOf(found.references)).toEqual(['pay.py:6', 'shop/cart.py:2', 'shop/cart.py:6', 'static.py:3']);
  expect(placesOf(found.possible)).toEqual(['other.py:3', 'page.html:1', 'pay.py:7']);
  expect(placesOf((await intel('find_references', { symbol: 'Cart.items' })).references)).toEqual([
    'shop/cart.py:3',
    'shop/cart.py:6',
  ]);
  expect((await intel('find_callers', { symbol: 'Cart.total' })).callers['shop/cart.py']).toEqual([
    '6 Cart.show:return self.total(), self.items',
  ]);
  expect(placesOf((await intel('find_implementations', { symbol: 'Priced.price' })).implementations)).toEqual([
    'shop/order.py:9',
  ]);

  for (const symbol of ['Basket.total', 'Cart.missing'])
    expect((await intel('find_references', { symbol })).error.code).toBe('symbol_not_found');
  expect(await intel('find_references', { symbol: 'total' })).toMatchObject({
    references: {},
    note: expect.stringContaining('Cart.total (shop/cart.py)'),
  });
  expect((await intel('rename_symbol', { symbol: 'Cart.total', new_name: 'sum' })).error.code).toBe(
    'language_server_unavailable',
  );
  expect((await call('get_capabilities')).language_servers).toEqual({
    Python: expect.stringContaining('npm install -g pyright'),
  });
});

test('a function is certain where it is imported and not shadowed', async (context) => {
  const { intel } = await served(context, undefined, {
    'a.ts': 'export function total() {}\n',
    'b.ts': "import { total } from './a';\ntotal();\nfunction f(total: any) {\n  total();\n}\n",
    'c.ts': "import { total } from 'library';\ntotal();\n",
    'd.ts': "import * as a from './a';\na.total();\n",
  });
  const { references, possible } = await intel('find_references', { symbol: 'total' });
  expect(placesOf(references)).toEqual(['a.ts:1', 'b.ts:1', 'b.ts:2', 'd.ts:2']);
  expect(placesOf(possible)).toEqual(['b.ts:3', 'b.ts:4', 'c.ts:1', 'c.ts:2']);
});

test('diagnostics fall back on the syntax of the changed files, and say so', async (context) => {
  const { intel, write } = await served(context, undefined, typescript.files);
  write({ 'lib/new.ts': 'const a = (;\n' });
  const answer = await intel('diagnostics');
  expect(answer).toMatchObject({
    resolved_by: 'syntax',
    files_checked: 1,
    note: expect.stringContaining('only the syntax'),
  });
  expect(Object.keys(answer.errors)).toEqual(['lib/new.ts']);
});

test('references take no more bytes than git grep', async (context) => {
  const uses = `import { total } from './total';\n\nexport function pay() {\n${'  total("a");\n'.repeat(5)}}\n`;
  const { root, intel } = await served(context, undefined, {
    'src/total.ts': 'export function total() {}\n',
    'src/pay.ts': uses,
  });
  const { references } = await intel('find_references', { symbol: 'total' });
  expect(placesOf(references)).toHaveLength(7);
  expect(JSON.stringify(references).length).toBeLessThanOrEqual(git(root, 'grep', '-nw', 'total').length);
});
