import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectAccessible, goTo, openPage, startPanel } from '../support/panel';
import { writeFiles } from '../support/sandbox';
import { onLinux } from '../support/systems';
import { named, read, readJson, snapshot, user } from './support';

test.runIf(onLinux)('connect all, change options, repair, undo and disconnect all', async (context) => {
  const box = user();
  writeFiles(box.home, {
    '.claude.json': '{\n  "numStartups": 3\n}\n',
    '.gemini/settings.json': '{}\n',
    '.gemini/antigravity/mcp_config.json': '',
    '.config/zed/settings.json': '{ "theme": ',
  });
  const before = snapshot(box.home);
  await box.run(['deckhand', 'workspace', 'add', box.repository()]);
  const page = await openPage(context, (await startPanel(box)).url);
  const dialog = page.getByRole('dialog');
  const row = (name: string) => page.getByRole('listitem', { name, exact: true });
  const press = (name: string, within = page.locator('main')) =>
    within.getByRole('button', { name, exact: true }).click();
  async function apply() {
    await press('Apply change', dialog);
    await dialog.waitFor({ state: 'detached' });
  }

  await goTo(page, 'Clients');
  await row('Zed').getByText('Config unreadable').waitFor();
  expect(await page.locator('.client-list li:visible').count()).toBe(4);
  await page.getByText('Clients not found on this machine (12)').click();
  expect(await page.locator('.client-list li:visible').count()).toBe(16);

  await expectAccessible(page);
  await press('Connect all');
  await dialog.getByText(join(box.home, '.claude/settings.json')).click();
  await dialog.getByText('hook claude-code session-start').waitFor();
  await expectAccessible(page);
  await apply();
  for (const name of ['Claude Code', 'Gemini CLI', 'Antigravity'])
    await row(name).getByText('Connected: 11 tools').waitFor();

  await press('Options', row('Claude Code'));
  await dialog.getByRole('switch', { name: 'Memory hooks' }).click();
  await dialog.getByText('More options').click();
  await dialog.getByLabel('docs').uncheck();
  await dialog.getByText('"coder,memory"').waitFor();
  await apply();
  await row('Claude Code').getByText('Connected: 8 tools').waitFor();
  expect(existsSync(join(box.home, '.claude/settings.json'))).toBe(false);

  await press('Undo', row('Claude Code'));
  await apply();
  await press('Verify', row('Claude Code'));
  await row('Claude Code').getByText('Connected: 11 tools').waitFor();
  expect(read(box.home, '.claude/settings.json')).toContain('SessionStart');

  writeFiles(box.home, { '.claude.json': '{}' });
  await press('Repair', row('Claude Code'));
  await dialog.getByText('"deckhand": {').waitFor();
  writeFiles(box.home, { '.claude.json': before['.claude.json'][0] as string });
  await press('Apply change', dialog);
  await dialog.getByRole('alert').getByText('changed after the preview').waitFor();
  await dialog.getByText('numStartups').waitFor();
  await apply();
  expect(Object.keys(readJson(box.home, '.claude.json').mcpServers)).toEqual(['deckhand']);

  await box.setup(named('kiro'));
  await row('Kiro').getByText('Configured').waitFor();
  await press('Disconnect all');
  await apply();
  expect(snapshot(box.home)).toEqual(before);
});
