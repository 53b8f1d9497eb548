import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { sandbox } from '../support/sandbox';

test('the real Electron app adds a workspace through its folder picker', async ({ skip }) => {
  // Importing `electron` would start a download, so the binary is looked up by hand.
  const pathFile = join(projectRoot, 'node_modules/electron/path.txt');
  if (!existsSync(pathFile)) skip('the Electron binary is not installed; run `npx install-electron`');
  const { DISPLAY, XAUTHORITY } = JSON.parse(process.env.DECKHAND_TEST_OUTER_ENV!);
  if (process.platform === 'linux' && !DISPLAY) skip('there is no display; use xvfb-run');
  if (process.getuid?.() === 0) skip("Chromium's sandbox does not work for root");

  const box = sandbox();
  const root = box.repository();
  const app = await _electron.launch({
    executablePath: join(projectRoot, 'node_modules/electron/dist', readFileSync(pathFile, 'utf8')),
    chromiumSandbox: true,
    args: [join(projectRoot, 'dist', 'desktop')],
    env: { ...box.env, DISPLAY, XAUTHORITY, DECKHAND_NODE: process.execPath },
  });
  onTestFinished(() => app.close());
  await app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, root);

  const page = await app.firstWindow();
  await page.getByRole('button', { name: 'Choose a folder' }).click();
  await page.getByText(/\d+ files indexed/).waitFor();
  expect(await page.evaluate('[typeof require, typeof process, Object.keys(deckhand)]')).toEqual([
    'undefined',
    'undefined',
    ['request', 'subscribe', 'onCommand', 'pathOf'],
  ]);
});
