import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { cursorEntry } from '../package/main-job';
import { connectEntry } from '../support/mcp';
import { sandbox, writeFiles } from '../support/sandbox';

const BINARIES = ['', '-arm64']
  .flatMap((arch) => [
    `linux${arch}-unpacked/deckhand-desktop`,
    `win${arch}-unpacked/Deckhand.exe`,
    `mac${arch}/Deckhand.app/Contents/MacOS/Deckhand`,
  ])
  .map((path) => join(projectRoot, 'release', path));

test('the packaged app indexes a repository and connects a client that works after the app has gone', async ({
  skip,
}) => {
  const installed = process.env.DECKHAND_TEST_INSTALLED_APP;
  const binary =
    installed || BINARIES.find((path) => existsSync(path)) || skip('there is no packaged app; run `npm run package`');
  const { DISPLAY, XAUTHORITY } = JSON.parse(process.env.DECKHAND_TEST_OUTER_ENV!);
  const box = sandbox();
  const root = box.repository();
  writeFiles(box.home, { '.cursor/mcp.json': '{}\n' });

  // The fuses shut out Playwright's Electron driver, so the window is reached as a browser page.
  const flags = ['--remote-debugging-port=0', '--use-mock-keychain'];
  const app = spawn(binary, flags, { env: { ...box.env, DISPLAY, XAUTHORITY } });
  const exited = once(app, 'exit');
  const quit = async () => void (await (app.kill('SIGKILL') && exited));
  onTestFinished(quit);
  let log = '';
  app.stderr.on('data', (chunk) => (log += chunk));
  await expect.poll(() => log).toMatch(/DevTools listening on ws:\S+\s/);
  const [context] = (await chromium.connectOverCDP(/ws:\S+/.exec(log)![0])).contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent('page'));

  await page.getByLabel('Path of a repository').fill(root);
  await page.getByRole('button', { name: 'Add workspace' }).click();
  await page.getByText(/\d+ files indexed/).waitFor();
  const cursor = page.getByRole('listitem', { name: 'Cursor' });
  await cursor.getByRole('button', { name: 'Connect', exact: true }).click();
  await page.getByRole('button', { name: 'Apply change' }).click();
  await cursor.getByText(/Connected: \d+ tools/).waitFor();
  await quit();

  const entry = cursorEntry(box);
  expect(entry.command).toContain(join(box.data, 'runtime', 'current'));
  const agent = await connectEntry({ ...entry, env: { ...box.env, ...entry.env }, cwd: root });
  expect((await agent.call('semantic_search', { query: 'chargeInvoice' })).results[0].source).toBe('src/billing.ts');
});
