import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoryUser } from '../servers/memory/support';
import { expectAccessible } from '../support/panel';
import { git, writeFiles } from '../support/sandbox';
import { openScreen, writeExport } from './open-screen';

test('a handoff is written for the project on screen, or the one chosen in the form', async (context) => {
  const { box, root, save, get, text } = await memoryUser();
  const blog = box.repository(undefined, 'blog');
  await save('The feed works', { project_path: blog, stack: 'Go' });
  await text('import', writeExport(box, 1));
  const { page, panel, button, confirm, sees } = await openScreen(context, box, root, 'Memory');
  const filter = (label: string) => page.getByLabel('Project', { exact: true }).selectOption({ label });
  const chosen = () => page.getByLabel('For project').locator('option:checked').innerText();

  await filter('blog');
  await button('Write a handoff').click();
  await expect.poll(() => page.getByLabel('Stack').inputValue()).toBe('Go');
  await page.keyboard.type('Comments are next');
  expect(await chosen()).toBe('blog');
  await expectAccessible(page);
  await confirm('Save');
  await sees('Saved #3 for blog.');
  expect([(await get(blog)).handoff.summary, (await get()).handoff]).toEqual(['Comments are next', null]);

  await filter('All projects');
  await button('Write a handoff').click();
  expect(await chosen()).toBe('blog');
  await page.getByLabel('Current state').fill('Meant for the shop');
  await page.getByLabel('For project').selectOption({ label: 'café shop' });
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await sees('Saved #4 for café shop.');
  expect((await get()).handoff).toMatchObject({ summary: 'Meant for the shop', stack: '' });

  await filter('ledger');
  await page.keyboard.press('ControlOrMeta+k');
  await page.keyboard.type('Write a handoff');
  await page.keyboard.press('Enter');
  await sees('It has no folder on this machine, branch main');
  await page.getByLabel('Current state').fill('Written from afar');
  await page.getByRole('dialog').getByRole('button', { name: 'Save' }).click();
  await sees('Saved #5 for ledger.');
  expect((await panel.ask('memory.entry', { id: 5 })).handoff).toMatchObject({ git_branch: 'main', git_commit: null });
});

test('a restore reaches the checked-out branch, and the entry names the files changed since', async (context) => {
  const { box, root, save, get } = await memoryUser();
  git(root, 'switch', '-c', 'topic');
  await save('The idea');
  git(root, 'switch', 'main');
  await save('Other work');
  writeFiles(root, { 'src/cart.ts': 'edited', 'src/refunds.ts': '' });
  const { page, button, confirm, sees } = await openScreen(context, box, root, 'Memory');

  await page.getByRole('option', { name: /The idea.*2 files changed/ }).click();
  await page.getByRole('list', { name: 'Files changed since' }).getByText('src/cart.ts').waitFor();
  await expectAccessible(page);
  await button('Restore').click();
  await sees('so the next agent on main starts from it');
  await confirm('Restore');
  await sees('Restored #1 as #3.');
  expect((await get()).handoff.summary).toBe('The idea');

  // The copy moves the other rows down when it arrives.
  await page.getByRole('option', { name: /Restored from #1.*The idea/ }).waitFor();
  await page
    .getByRole('listbox')
    .getByRole('option', { name: /#1 .*topic/ })
    .click();
  await button('Restore').click();
  await page.getByLabel('Onto branch').selectOption('topic');
  await confirm('Restore');
  await sees('Restored #1 as #4.');
  expect(await get()).toMatchObject({ handoff: { id: 3 }, newer_elsewhere: [{ id: 4, git_branch: 'topic' }] });
});

test('an import says what it left out as erased, and brings it back on request', async (context) => {
  const { box, root, save, get, text } = await memoryUser();
  const backup = join(box.folder, 'backup.jsonl');
  await save('The cart adds items');
  await text('export', '-o', backup);
  await text('purge', '-y');
  const { page, button, confirm, sees } = await openScreen(context, box, root, 'Memory');

  await button('Import').click();
  await page.getByLabel('Or a path').fill(backup);
  await confirm('Import');
  await sees('Left out 1 handoff that you erased.');
  expect((await get()).handoff).toBeNull();
  await button('Import').click();
  await page.getByLabel('Export file').setInputFiles(backup);
  await page.getByLabel('Bring back erased handoffs').check();
  await confirm('Import');
  await sees('The cart adds items');
  expect((await get()).handoff.summary).toBe('The cart adds items');
});
