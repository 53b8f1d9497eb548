import { expect, test } from 'vitest';
import { git } from '../../support/sandbox';
import { workspace } from './workspace';

test('references are found in a tracked file that .gitignore names, and not in another worktree', async () => {
  const { root, write, invoke } = await workspace({ 'web/lib/money.ts': 'export const round = 1;\n' }, { git: true });
  write({ '.gitignore': 'lib/\n' });
  git(root, 'worktree', 'add', 'copy');
  const { references } = await invoke('code_intel', { action: 'find_references', symbol: 'round' });
  expect(Object.keys(references)).toEqual(['web/lib/money.ts']);
});
