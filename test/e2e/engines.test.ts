import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, stalledParsing } from '../engine/support';
import { sourceFiles } from '../faults/support';
import { connectStdio, newClient } from '../support/mcp';
import { expectAccessible } from '../support/panel';
import { isRunning } from '../support/processes';
import { git, writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';
import { openScreen } from './open-screen';

test('Servers shows an engine with its memory and clients, and a stopped one comes back with the next search', async (context) => {
  const { box, root, agent, engine } = checkout({ 'zoo.py': 'zebra = 1', 'farm.py': 'goat = 1' });
  const { panel, page, button, sees } = await openScreen(context, box, root, 'Servers');
  await sees('No engine is running.');
  await expectAccessible(page);
  expect(await panel.ask('diagnostics.text')).toContain('Engines: none running');

  const [codex, otherCodex, cursor] = await Promise.all([agent('codex'), agent('codex'), agent('cursor')]);
  for (const user of [codex, otherCodex, cursor]) await user.search('zebra');
  const { pid } = engine();
  const row = page.getByRole('listitem', { name: root });
  const text = async () => (await row.innerText()).replace(/\s+/g, ' ');
  await expect
    .poll(text)
    .toMatch(new RegExp(`Running .* Memory [1-9]\\d+ MiB Index 2 files Process ${pid} Clients codex × 2 cursor$`));
  await expectAccessible(page);
  expect(await panel.ask('diagnostics.text')).toMatch(
    new RegExp(`Engine of .*shop: .*, process ${pid}, .* \\d+ MiB, 2 files, clients: codex, codex, cursor`),
  );
  await otherCodex.client.close();
  await expect.poll(text).toMatch(/Clients codex cursor$/);

  await button(/^Stop the engine of/).press('Enter');
  await sees('No engine is running.');
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(await cursor.sources('goat')).toEqual(['farm.py']);
  await expect.poll(text).toContain(`Process ${engine().pid} Clients cursor`);
  await cursor.client.close();
  await sees('None, so it will end soon');

  // A killed engine tells nobody.
  process.kill(engine().pid, 'SIGKILL');
  await sees('No engine is running.');
});

test.runIf(onPosix)(
  'Servers follows the indexing of a folder that is no workspace, and stops a frozen engine',
  async (context) => {
    const { box, root, agent } = checkout();
    const other = writeFiles(join(box.folder, 'barn'), { ...sourceFiles(150), 'zoo.js': 'function feedZebra() {}\n' });
    git(other, 'init');
    const { gate, env } = stalledParsing(box);
    const { panel, page, button } = await openScreen(context, box, root, 'Servers');
    await (await agent()).search('cart');
    const visitor = await connectStdio(box, ['deckhand', 'serve'], { cwd: other, env, client: newClient('codex') });
    const search = visitor.call('semantic_search', { query: 'feedZebra' });
    const rows = page.getByRole('region', { name: 'Workspace engines' }).getByRole('listitem');
    const barn = page.getByRole('listitem', { name: other });
    await barn.getByText('100 of 151 files').waitFor();
    expect(await barn.getByRole('status').innerText()).toBe('Indexing');
    expect(await rows.first().getAttribute('aria-label')).toBe(root);
    await expectAccessible(page);
    rmSync(gate);
    await barn.getByText('151 files', { exact: true }).waitFor();
    await search;

    const { pid } = (await panel.ask('engines.list')).find((engine: any) => engine.root === other);
    process.kill(pid, 'SIGSTOP');
    context.onTestFinished(() => void (isRunning(pid) && process.kill(pid, 'SIGKILL')));
    await barn.getByText('Not responding').waitFor();
    await expectAccessible(page);
    expect(await panel.ask('diagnostics.text')).toMatch(/Engine of .*barn: .*, not responding/);
    await button('Stop the engine of barn').click();
    await barn.waitFor({ state: 'detached' });
    await expect.poll(() => isRunning(pid)).toBe(false);
    expect(await rows.count()).toBe(1);
  },
);
