import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { memoryUser } from '../servers/memory/support';
import { expectAccessible, startPanel } from '../support/panel';
import { git, sandbox, writeFiles } from '../support/sandbox';
import { openScreen, writeExport } from './open-screen';

test('handoffs appear live, and are read, searched and compared by keyboard', async (context) => {
  const { box, root, save, connect } = await memoryUser();
  const { page, button, sees } = await openScreen(context, box, root, 'Memory');
  const rows = page.getByRole('listbox').getByRole('option');
  await sees('No handoffs yet');
  await expectAccessible(page);

  writeFiles(root, { 'long.txt': `${'before\n'.repeat(900)}cited\n${'after\n'.repeat(900)}` });
  await save('The **cart** adds items, see `long.txt:901`', { agent: 'codex' });
  await save('The cart removes items', { agent: 'cursor' });
  await (await connect()).save('修复登录问题', { agent: 'claude-code', based_on: 1 });
  await expect.poll(() => rows.count()).toBe(3);
  expect(await rows.first().innerText()).toMatch(/claude-code[^]*Diverged/);
  await sees('3 handoffs on 1 day in 12 weeks');
  git(root, 'commit', '--allow-empty', '-m', 'Later');
  await sees('1 commit old');
  await expectAccessible(page);

  await page.getByRole('listbox').focus();
  for (let step = 0; step < 3; step += 1) await page.keyboard.press('ArrowDown');
  const details = page.getByRole('region', { name: 'Details' });
  await details.locator('.markdown strong', { hasText: 'cart' }).waitFor();
  await sees('The code is 1 commit ahead of this handoff.');
  await expectAccessible(page);
  await button('long.txt:901').press('Enter');
  const cited = page.getByRole('dialog').locator('mark');
  expect(await cited.innerText()).toBe('cited');
  const { y } = (await cited.boundingBox())!;
  expect(y > 0 && y < page.viewportSize()!.height / 2).toBe(true);
  await page.keyboard.press('Escape');

  await button('Compare').press('Enter');
  await page.getByRole('listbox').press('ArrowUp');
  await expect.poll(() => details.locator('ins').innerText()).toContain('removes');
  expect((await details.locator('del').allInnerTexts()).join()).toContain('adds');
  await expectAccessible(page);

  await page.getByRole('searchbox').fill('登录');
  await expect.poll(() => rows.allInnerTexts()).toEqual([expect.stringContaining('修复登录问题')]);
  await page.getByLabel('Agent', { exact: true }).selectOption('codex');
  await sees('No handoff matches');
  await button('Show all').press('Enter');
  await expect.poll(() => rows.count()).toBe(3);
});

test('a person writes, restores, pauses and erases, and agents get the result', async (context) => {
  const { box, root, save, get } = await memoryUser();
  await save('The cart adds items', { stack: 'TypeScript' });
  const { page, button, confirm, sees } = await openScreen(context, box, root, 'Memory');

  await button('Write a handoff').press('Enter');
  await page.getByLabel('Current state').fill('Refunds work. DB_PASSWORD=hunter2-Xk39zz');
  await page.keyboard.press('Escape');
  await button('Write a handoff').press('Enter');
  await page.getByLabel('Next actions').fill('Ship the refunds');
  await expect.poll(() => page.getByLabel('Stack').inputValue()).toBe('TypeScript');
  await expectAccessible(page);
  await confirm('Save');
  await sees('Saved #2 for café shop. Masked 1 secret.');
  expect((await get()).handoff).toMatchObject({ summary: 'Refunds work. DB_PASSWORD=[REDACTED]', agent: 'cli' });

  await page.getByRole('option', { name: /Refunds/ }).waitFor();
  await page.getByRole('option', { name: /adds items/ }).click();
  await sees('Superseded.');
  await button('Restore').press('Enter');
  await confirm('Restore');
  await sees('Restored #1 as #3.');
  expect((await get()).handoff.summary).toBe('The cart adds items');

  await page.getByRole('option', { name: /Restored from #1.*adds items/ }).waitFor();
  await page.getByRole('option', { name: /Refunds/ }).click();
  await sees('Ship the refunds');
  await button('Erase').press('Enter');
  await confirm('Erase for good');
  await sees('Erased #2.');
  expect(readFileSync(join(box.data, 'memory.db')).includes('Refunds work')).toBe(false);

  await button('Pause café shop').press('Enter');
  await sees('Paused café shop');
  expect((await save('Not now')).error.code).toBe('project_paused');
  await button('Resume café shop').press('Enter');
  await sees('Resumed café shop');
  expect((await save('Now again')).ok).toBe(true);

  await button('Erase café shop').press('Enter');
  await confirm('Erase 3 handoffs');
  await sees('No handoffs yet');
});

test('a file of several pieces is imported, scrolled to its end and exported', async (context) => {
  const box = sandbox();
  const file = writeExport(box, 3000, (number) => `Step ${number}: ${'größer als gedacht '.repeat(50)}`.trim());
  const { page, button, confirm, sees } = await openScreen(context, box, box.repository(), 'Memory');

  await button('Import').press('Enter');
  await page
    .getByLabel('Export file')
    .setInputFiles({ name: 'notes.txt', mimeType: 'text/plain', buffer: Buffer.from('hello') });
  await confirm('Import');
  await sees(/^notes.txt cannot be imported/);
  await expectAccessible(page);
  await page.getByLabel('Export file').setInputFiles(file);
  await confirm('Import');
  await sees('Imported 3,000 handoffs into 1 project.');
  expect(readdirSync(join(box.data, 'uploads'))).toEqual([]);

  await sees(/^Step 3000:/);
  await page.getByRole('listbox').evaluate((list) => (list.scrollTop = list.scrollHeight));
  await sees(/^Step 1:/);
  expect(await page.getByRole('listbox').getByRole('option').count()).toBeLessThan(50);

  const [download] = await Promise.all([page.waitForEvent('download'), button('Export').press('Enter')]);
  const summariesIn = (path: string) =>
    readFileSync(path, 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).summary);
  expect(summariesIn(await download.path())).toEqual(summariesIn(file));

  await button('Import').press('Enter');
  await page.getByLabel('Or a path').fill(await download.path());
  await confirm('Import');
  await sees('Skipped 3,000 already known.');
});

test('a change that waits for the database holds up no reading', async () => {
  const { box, save } = await memoryUser();
  await save('The cart adds items');
  const { ask, request } = await startPanel(box);
  const writer = new Database(join(box.data, 'memory.db')).exec('BEGIN IMMEDIATE');
  const erasing = request('memory.erase', { id: 1 });
  for (let round = 0; round < 5; round += 1) {
    expect((await ask('memory.timeline', { offset: 0, limit: 10 })).total).toBe(1);
    expect((await ask('memory.entry', { id: 1 })).handoff.id).toBe(1);
  }
  writer.close();
  expect(await erasing).toMatchObject({ ok: true });
  expect((await ask('memory.timeline', { offset: 0, limit: 10 })).total).toBe(0);
});

test('uploads stay in their folder, and a database is not taken without its log', async () => {
  const box = sandbox();
  const { request } = await startPanel(box);
  const base64 = Buffer.from('SQLite format 3\0').toString('base64');
  const replies = await Promise.all([
    request('memory.upload', { upload: '../escape', base64: 'AAAA' }),
    request('memory.upload', { upload: crypto.randomUUID(), base64 }),
    request('memory.importPath', { path: 'relative.jsonl' }),
  ]);
  expect(replies.map(({ error }) => error.code)).toEqual(['PANEL_INVALID_INPUT', 'invalid_import', 'invalid_import']);
  expect(existsSync(join(box.data, 'escape'))).toBe(false);
});

test('a draft outlasts the page with its secrets masked, until it is saved', async (context) => {
  const box = sandbox();
  const { page, button, confirm, sees } = await openScreen(context, box, box.repository(), 'Memory');
  async function draftAfterReload() {
    await page.reload();
    await button('Write a handoff').click();
    return page.getByLabel('Current state').inputValue();
  }
  await button('Write a handoff').click();
  await page.getByLabel('Current state').fill('Refunds work. DB_PASSWORD=hunter2-Xk39zz');
  expect(await draftAfterReload()).toBe('Refunds work. DB_PASSWORD=[REDACTED]');
  await page.getByRole('dialog').getByRole('button', { name: 'Save', disabled: false }).waitFor();
  await confirm('Save');
  await sees('Saved #1 for café shop.');
  expect(await draftAfterReload()).toBe('');
});
