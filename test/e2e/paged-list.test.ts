import { expect, test } from 'vitest';
import { expectAccessible } from '../support/panel';
import { sandbox, writeFiles } from '../support/sandbox';
import { openScreen, writeExport } from './open-screen';

test('a long list is crossed by keyboard, keeps its place when rows arrive, and starts again with a filter', async (context) => {
  const box = sandbox();
  const root = writeFiles(`${box.folder}/shop`, { 'README.md': '# Shop\n' });
  const { panel, page } = await openScreen(context, box, root, 'Memory');
  await panel.ask('memory.importPath', { path: writeExport(box, 1000) });
  await page.getByRole('combobox', { name: 'Project' }).selectOption({ index: 0 });
  const list = page.getByRole('listbox');
  /** The row that a screen reader is told of, if all of it is in view. */
  const activeRow = () =>
    list.evaluate((element) => {
      const row = document.getElementById(element.getAttribute('aria-activedescendant') ?? '');
      const [inner, outer] = [row?.getBoundingClientRect(), element.getBoundingClientRect()];
      const isInView = inner && inner.top >= outer.top - 1 && inner.bottom <= outer.bottom + 1;
      return isInView ? { step: Number(/Step (\d+)/.exec(row!.innerText)?.[1]), top: inner.top } : undefined;
    });
  const reaches = (step: number) => expect.poll(async () => (await activeRow())?.step).toBe(step);

  await list.press('End');
  await reaches(1);
  expect(await list.getByRole('option').count()).toBeLessThan(30);
  await list.press('ArrowUp');
  await reaches(2);
  await list.press('Home');
  await reaches(1000);
  const rowsOnAPage = await list.evaluate((element) => Math.ceil(element.clientHeight / 74) - 1);
  for (const pages of [1, 2, 3]) {
    await list.press('PageDown');
    await reaches(1000 - pages * rowsOnAPage);
  }
  await list.press('PageUp');
  await reaches(1000 - 2 * rowsOnAPage);
  await expectAccessible(page);

  const place = await activeRow();
  const [{ id: projectId }] = await panel.ask('memory.projects');
  await panel.ask('memory.save', {
    target: { projectId },
    summary: 'A newer one',
    next_actions: 'Carry on',
    stack: '',
    based_on: 0,
  });
  await list.locator('[aria-setsize="1001"]').first().waitFor();
  await expect.poll(activeRow).toEqual(place);

  await list.press('End');
  await reaches(1);
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('codex');
  await list.locator('[aria-setsize="500"][aria-posinset="1"]').getByText('Step 1000').waitFor();
});
