import { expect, test } from 'vitest';
import { toolReference } from './tool-reference';

test('docs/tools.md is up to date; `npm run docs` writes it', async () => {
  await expect(await toolReference()).toMatchFileSnapshot('../../docs/tools.md');
});
