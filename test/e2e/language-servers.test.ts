import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withServer } from '../support/language-servers.js';
import { expectAccessible } from '../support/panel';
import { sandbox } from '../support/sandbox';
import { openScreen } from './open-screen';

test('Tools shows the language servers that a project has, and how to get the others', async (context) => {
  const box = sandbox();
  Object.assign(box.env, withServer('tsc', join(box.folder, 'bin'), box.home));
  const root = box.repository({ 'a.ts': '', 'b.py': '', 'C.java': '' });
  const { page, button } = await openScreen(context, box, root, 'Tools');
  await button(/^code_intel/).press('Enter');
  const text = await page.getByRole('region', { name: 'Language servers' }).innerText();
  expect(text).toMatch(
    /TypeScript and JavaScript\s+tsc is installed\s+Python\s+Not installed\s+Run npm install -g pyright/,
  );
  expect(text).not.toContain('Rust');
  await expectAccessible(page);
});
