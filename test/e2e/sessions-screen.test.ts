import { execSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { numbered, read, scriptedAgent, treeOf, workspace } from '../sessions/support';
import { expectAccessible, goTo, startPanel } from '../support/panel';
import { writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';
import { openScreen } from './open-screen';

const HOSTILE = '<img src=x onerror="document.title=1"> [run](javascript:alert(1))';
const SECRET = `ghp_${'a1B2'.repeat(9)}`;

test.runIf(onPosix)('a session is followed live, searched, continued and erased', async (context) => {
  const { box, root, agent, list } = await workspace({ 'tax.txt': numbered(20) });
  await box.run(['deckhand', 'setup', '--client', 'claude-code', '--yes']);
  const settings = join(box.home, '.claude/settings.json');
  const { SessionStart, Stop } = JSON.parse(readFileSync(settings, 'utf8')).hooks;
  writeFileSync(settings, JSON.stringify({ hooks: { SessionStart, Stop } }));
  const { page, button, confirm, sees } = await openScreen(context, box, root, 'Sessions');
  await sees('No sessions yet');
  await sees('Claude Code needs Repair');

  await agent.ask(`Add VAT ${HOSTILE}`);
  await agent.write('tax.txt', numbered(20).replace('line 12', `${HOSTILE} ${SECRET}`));
  await page.getByRole('option', { name: /Add VAT.*Working/ }).click();
  await button(/^tax\.txt/).click();
  const diff = page.getByRole('group', { name: 'Diff of tax.txt' });
  expect(await diff.locator('[data-old="12"]').innerText()).toBe('line 12');
  expect(await diff.locator('[data-new="12"]').innerText()).toContain(HOSTILE);

  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await agent.shell('echo "no such" rate; exit 3');
  await sees('no such rate');
  await agent.stop(`Done. ${HOSTILE}`);
  await sees('Last words');
  expect(asked.filter((url) => url.endsWith('sessions.diff'))).toEqual([]);
  await agent.ask('Now refunds');
  await agent.write('tax.txt', 'rewritten\n');
  await agent.hook('stop-failed', { error: 'The usage limit was reached' });
  await page.getByRole('option', { name: /Interrupted.*The usage limit was reached/ }).waitFor();
  expect(await diff.locator('[data-new="12"]').count()).toBe(1);
  expect(await page.locator('main img, main a[href^=javascript]').count()).toBe(0);
  expect(await page.locator('main').innerText()).not.toContain(SECRET);
  await expectAccessible(page);

  await page.getByLabel('Search sessions').fill('refunds');
  await sees('1 turn matches the search.');
  await page.getByLabel('Filter by state').selectOption('Working');
  await button('Clear the filters').click();
  await goTo(page, 'Activity');
  await page.getByRole('option', { name: /exit 3.*own tool/ }).click();
  await button('Open session').click();
  await page.getByRole('button', { name: /^Turn 1/, expanded: true }).waitFor();

  await button('Continue in…').click();
  const copied = async (client: string, label: string) => {
    await page.getByRole('dialog').getByLabel('Client').selectOption(client);
    await confirm(label);
    await button('Copied').waitFor();
    return page.evaluate<string>('navigator.clipboard.readText()');
  };
  const account = await copied('Cursor', 'Copy the account');
  expect(account).toContain('Now refunds');
  const command = await copied('Codex', 'Copy the command');
  await expectAccessible(page);
  // Stands in for the client, and says what it was started with.
  const bin = writeFiles(join(box.folder, 'bin'), { codex: '#!/bin/sh\npwd; printf %s "$2"' });
  chmodSync(join(bin, 'codex'), 0o755);
  const env = { HOME: box.home, PATH: bin + delimiter + box.env.PATH };
  expect(execSync(command, { env, cwd: box.home, encoding: 'utf8' })).toBe(`${root}\n${account}`);
  await page.keyboard.press('Escape');

  await goTo(page, 'Overview');
  await page.getByRole('region', { name: 'Sessions' }).getByText('Add VAT').click();
  await button('Erase').click();
  await confirm('Erase for good');
  await sees('No sessions yet');
  expect(read(root, 'tax.txt')).toBe('rewritten\n');

  await goTo(page, 'Workspaces');
  await page.getByRole('switch', { name: 'Record sessions' }).click();
  await goTo(page, 'Sessions');
  await sees('Recording is switched off for café shop.');
  await agent.ask('Off the record');
  expect(await list()).toEqual([]);
});

test.runIf(onPosix)('a rewind does only what its preview showed and was ticked, and is undone', async (context) => {
  const files = { 'merged.txt': numbered(20), 'fought.txt': 'old\n', 'mine.txt': 'old\n', 'gone.txt': 'old\n' };
  const { box, root, agent } = await workspace(files);
  await agent.ask('Begin');
  await agent.shell('echo top >> merged.txt; echo agent > fought.txt; echo new > kept.txt');
  await agent.ask('Go on');
  writeFiles(root, { 'mine.txt': 'by hand\n' });
  await agent.shell('rm gone.txt');
  await agent.stop();
  writeFiles(root, { 'fought.txt': 'later\n' });
  const { page, button, confirm, sees } = await openScreen(context, box, root, 'Sessions');
  const dialog = page.getByRole('dialog');
  await page.getByRole('option').getByText('Begin').click();

  await button('Rewind from turn 2 on…').click();
  await dialog.getByLabel('Also take back changes that are in doubt').check();
  await dialog.getByRole('group', { name: 'Diff of mine.txt' }).getByText('by hand').waitFor();
  await dialog.getByText('Take back 2 files').waitFor();
  await confirm('Cancel');

  await button('Rewind…').click();
  await dialog.getByText('Leaves 2 files alone').waitFor();
  await dialog.getByLabel('Take back kept.txt').uncheck();
  await expectAccessible(page);
  writeFiles(root, { 'merged.txt': `mine\n${numbered(20)}top\n` });
  const before = treeOf(root);
  await confirm('Rewind 2 files');
  await sees('Files have changed since the preview');
  expect(treeOf(root)).toEqual(before);
  await confirm('Preview again');
  await dialog.getByText('Later work in it stays.').waitFor();
  await dialog.getByLabel('Overwrite later work').check();
  await dialog.getByText('This overwrites later work.').waitFor();
  await confirm('Rewind 3 files');
  await sees('Rewound 3 files.');
  expect(['merged', 'fought', 'gone', 'mine', 'kept'].map((name) => read(root, `${name}.txt`))).toEqual([
    `mine\n${numbered(20)}`,
    'old\n',
    'old\n',
    'by hand\n',
    'new\n',
  ]);

  writeFiles(root, { 'fought.txt': 'later still\n' });
  await page.getByRole('list', { name: 'Rewinds' }).getByRole('button', { name: 'Undo…' }).click();
  await sees('The rewind cannot be undone in fought.txt');
  await dialog.getByLabel('Overwrite later work').check();
  await dialog.getByText('Changes 3 files').waitFor();
  await confirm('Undo the rewind');
  await page.getByRole('list', { name: 'Rewinds' }).getByText('Undone').waitFor();
  expect(treeOf(root)).toEqual(before);

  await page.getByRole('radio', { name: '4 files changed' }).check();
  await button('Rewind kept.txt').click();
  await dialog.getByText('Take back 1 of 3 files').waitFor();
  await confirm('Rewind 1 file');
  await sees('Rewound 1 file.');
  expect([existsSync(join(root, 'kept.txt')), existsSync(join(root, 'gone.txt'))]).toEqual([false, false]);
  await goTo(page, 'Activity');
  await page.getByRole('listbox').press('Home');
  await button('Undo').click();
  await button('Redo').waitFor();
  expect(treeOf(root)).toEqual(before);
  await button('Open session').click();
  await expect.poll(() => page.getByRole('list', { name: 'Rewinds' }).getByText('Undone').count()).toBe(2);
});

test('agents at work keep their places in the list, and a workspace has the sessions of its worktrees', async () => {
  const { box, root, agent } = await workspace({ 'a.txt': 'a\n' });
  const worktree = join(box.folder, 'worktree');
  execSync(`git worktree add -q "${worktree}"`, { cwd: root, env: box.env });
  const [second, outsider] = [scriptedAgent(box, worktree), scriptedAgent(box, box.repository({}, 'other'))];
  await agent.ask('First');
  await second.ask('Second');
  await agent.shell('echo busy');
  await outsider.ask('Elsewhere');
  await outsider.stop();
  const { ask } = await startPanel(box);
  async function page(input: object) {
    const { total, rows } = await ask('sessions.page', { offset: 0, limit: 9, ...input });
    return [total, ...rows.map(({ title }: any) => title)];
  }
  expect(await page({})).toEqual([3, 'Second', 'First', 'Elsewhere']);
  expect(await page({ limit: 1 })).toEqual([3, 'Second']);
  expect(await page({ offset: 1 })).toEqual([3, 'First', 'Elsewhere']);
  expect(await page({ offset: 2 })).toEqual([3, 'Elsewhere']);
  expect(await page({ root })).toEqual([2, 'Second', 'First']);
  expect(await page({ client: 'codex' })).toEqual([0]);
  expect(await ask('sessions.get', { id: outsider.conversation })).toMatchObject({ hasCheckpoints: false });
});
