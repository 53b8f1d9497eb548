import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS } from '@/clients/catalog';
import { expectAccessible, goTo, openPage, startPanel } from '../support/panel';
import { writeFiles } from '../support/sandbox';
import { onLinux } from '../support/systems';
import { change, named, read, readJson, snapshot, user } from './support';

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
  await page.getByText(`Clients not found on this machine (${CLIENTS.length - 4})`).click();
  expect(await page.locator('.client-list li:visible').count()).toBe(CLIENTS.length);

  await expectAccessible(page);
  await press('Connect all');
  await dialog.getByText(join(box.home, '.claude/settings.json')).click();
  await dialog.getByText('hook claude-code session-start').waitFor();
  await expectAccessible(page);
  await apply();
  for (const name of ['Claude Code', 'Gemini CLI', 'Antigravity'])
    await row(name).getByText('Connected: 11 tools').waitFor();

  await press('Options', row('Claude Code'));
  await dialog.getByRole('switch', { name: 'Hooks for sessions and memory' }).click();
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
  await press('Apply change', dialog);
  // Zed's config cannot be read, so it may still hold an entry.
  await dialog.getByRole('alert').filter({ hasText: 'zed/settings.json' }).nth(1).waitFor();
  expect(snapshot(box.home)).toEqual(before);
});

test.runIf(onLinux)(
  'outdated entries are repaired, and a deleted project is named until it is forgotten',
  async (context) => {
    const box = user();
    const gone = box.repository(undefined, 'old');
    await box.run(['deckhand', 'workspace', 'add', box.repository()]);
    await box.setup(['--scope', 'project', ...named('cursor')], { cwd: gone });
    await box.setup(named('codex', 'zed'));
    change(join(box.home, '.config/zed/settings.json'), /,\s*"timeout": 3600/, '');
    change(join(box.home, '.codex/config.toml'), 'tool_timeout_sec = 3600\n', '');
    rmSync(gone, { recursive: true });
    const page = await openPage(context, (await startPanel(box)).url);
    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();

    await goTo(page, 'Clients');
    await page.getByText('lacks the timeout').nth(1).waitFor();
    await press('Repair all');
    await page.getByText('2 files change').waitFor();
    await press('Apply change');
    await page.getByText('Connected: 11 tools').nth(1).waitFor();

    await goTo(page, 'Settings');
    await press('Remove…');
    await press('Remove everything');
    await page.getByRole('alert').getByText('.cursor/hooks.json').waitFor();
    expect(await page.getByText('Removed', { exact: true }).count()).toBe(0);

    await goTo(page, 'Clients');
    await press('Forget');
    await press('Apply change');
    await page.getByText('Project not found').waitFor({ state: 'detached' });
  },
);
