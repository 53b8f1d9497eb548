import { expect, test } from 'vitest';
import { cpp, java, rust } from './projects';
import { contents, served, expectWholeRound } from './support';

test.for([
  ['rust-analyzer', rust],
  ['clangd', cpp],
  ['jdtls', java],
] as const)('%s resolves, checks and renames', ([program, project], context) =>
  expectWholeRound(context, program, project),
);

test('renaming a Java class moves its file, and one undo brings it back', async (context) => {
  const { root, intel, invoke, read } = await served(context, 'jdtls', java.files);
  const start = contents(root);
  await expect
    .poll(async () => (await intel('find_references', { symbol: 'Cart' })).resolved_by, { timeout: 40_000 })
    .toBe('jdtls');
  const { moved, change_id } = await intel('rename_symbol', { symbol: 'Cart', new_name: 'Basket' });
  expect(moved).toEqual({ 'src/main/java/shop/Cart.java': 'src/main/java/shop/Basket.java' });
  expect(read('src/main/java/shop/Basket.java')).toContain('public class Basket {');
  expect(read(java.user)).toContain('pay(Basket cart,');
  await invoke('undo_edit', { change_id });
  expect(contents(root)).toEqual(start);
});
