import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { connectEntry, connectHttp, newClient } from '../support/mcp';
import { expectAccessible, goTo, openPage, startPanel } from '../support/panel';
import { occupiedPort } from '../support/processes';
import { sandbox, writeFiles } from '../support/sandbox';
import { startKeyring } from '../support/system-parts';

test('a new user picks a repository, connects a client and turns HTTP on, and both agents work', async (context) => {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  const takenPort = await occupiedPort();
  const root = box.repository({ '.handover.yml': `serve:\n  http:\n    port: ${takenPort}\n` }, 'deckhand source');
  for (const folder of ['electron', 'shared'])
    cpSync(join(projectRoot, folder), join(root, folder), { recursive: true });
  writeFiles(box.home, { '.cursor/mcp.json': '{\n  "mcpServers": {\n    "other": { "command": "x" }\n  }\n}\n' });
  const page = await openPage(context, (await startPanel(box)).url);

  await page.getByRole('switch', { name: 'Search by meaning' }).click();
  await page.getByRole('switch', { checked: false }).waitFor();
  await page.getByLabel('Path of a repository').fill(join(root, 'nowhere'));
  await page.getByRole('button', { name: 'Add workspace' }).click();
  await page.getByRole('alert').getByText('does not exist').waitFor();
  await page.getByLabel('Path of a repository').fill(root);
  await page.getByRole('button', { name: 'Add workspace' }).click();
  await page.getByText(/\d+ files indexed/).waitFor();

  const cursor = page.getByRole('listitem', { name: 'Cursor' });
  await cursor.getByRole('button', { name: 'Connect', exact: true }).click();
  await page.getByRole('dialog').getByText('"deckhand": {').waitFor();
  await page.getByRole('button', { name: 'Apply change' }).click();
  await cursor.getByText(/Connected: 11 tools/).waitFor();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Open the panel' }).click();

  await goTo(page, 'Servers');
  const http = page.getByRole('region', { name: 'HTTP server' });
  await http.getByRole('switch', { name: 'HTTP mode' }).click();
  await http.getByText(`Port ${takenPort} on 127.0.0.1 is already in use.`).waitFor();
  await http.getByRole('button', { name: /Use port \d+/ }).click();
  await http.getByText('Running').waitFor();
  const url = await http.getByText(/^http:\/\/127/).innerText();
  await http.getByRole('button', { name: 'Copy token' }).click();
  await http.getByText('Copied').waitFor();
  const [token] = keyring.secrets();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(token);

  const entry = JSON.parse(readFileSync(join(box.home, '.cursor/mcp.json'), 'utf8')).mcpServers.deckhand;
  const env = { HOME: box.home, PATH: '/usr/bin:/bin', ...entry.env };
  const overStdio = await connectEntry({ ...entry, env, cwd: box.home }, newClient('stdio-agent'));
  const overHttp = await connectHttp(url, token);
  for (const [agent, other, note] of [
    [overStdio, overHttp, 'Written by the agent on stdio'],
    [overHttp, overStdio, 'Written by the agent on HTTP'],
  ] as const) {
    const { results } = await agent.call('semantic_search', { query: 'stopStepwise', limit: 3 });
    expect(results.map((result: any) => result.source)).toContain('electron/platform/processes/children.ts');
    const { files } = await agent.invoke('read_files', { paths: ['shared/lazy.ts'] });
    expect(files[0].content).toBe(readFileSync(join(root, 'shared/lazy.ts'), 'utf8'));
    await agent.call('memory_save', { project_path: root, summary: note, next_actions: 'Carry on' });
    expect((await other.call('memory_get', { project_path: root })).handoff.summary).toBe(note);
  }

  await http.getByRole('button', { name: 'Rotate token' }).click();
  await page.getByRole('dialog').getByRole('button', { name: 'Rotate' }).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  const statusWith = (bearer: string) =>
    fetch(url, { headers: { Authorization: `Bearer ${bearer}` } }).then(({ status }) => status, String);
  await expect.poll(() => statusWith(token)).toBe(401);
  const rotated = await connectHttp(url, keyring.secrets()[0]);
  expect((await rotated.call('get_capabilities')).workspace_root).toBe(root);
});

test('the Servers screen names a bad value at its field and saves a good one', async (context) => {
  const box = sandbox();
  await box.run(['deckhand', 'workspace', 'add', box.repository()]);
  const panel = await startPanel(box);
  const page = await openPage(context, panel.url);
  await goTo(page, 'Servers');

  await page.getByLabel('Port').fill('70000');
  await page.getByLabel('Allowed origins').fill('example.com');
  await page.getByText('Port must be a whole number').waitFor();
  await page.getByText('Allowed origins must be a scheme and host').waitFor();
  expect(await page.getByRole('button', { name: 'Save' }).isDisabled()).toBe(true);

  await page.getByLabel('Port').fill('4567');
  await page.getByLabel('Allowed origins').fill('https://example.com, http://localhost:5173');
  await page.getByRole('button', { name: 'Save' }).click();
  await expect
    .poll(async () => (await panel.servers()).overrides)
    .toEqual({ port: 4567, allowedOrigins: ['https://example.com', 'http://localhost:5173'] });
});
