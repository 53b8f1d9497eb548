import { expect, test } from 'vitest';
import { connectStdio } from '../support/mcp';
import { openPage } from '../support/panel';
import { sandbox } from '../support/sandbox';
import { electronStandIn } from './electron-stand-in';
import { startApp } from './start-app';

const startUnsandboxed = () => startApp(sandbox(), electronStandIn({ switches: ['no-sandbox'] }));

test('started without the sandbox, the app makes no window, says why once, and opens a browser', async (context) => {
  const { app, box, dialog, Menu, shell, trayItem, windows } = await startUnsandboxed();
  const opened = () => shell.openExternal.mock.calls.map(([url]) => url);
  await expect.poll(opened).toHaveLength(1);
  expect(dialog.showMessageBox.mock.calls[0][0].detail).toMatch(/user namespaces.*Ubuntu 24\.04.*install the \.deb/);

  const page = await openPage(context, opened()[0]);
  await page.getByLabel('Path of a repository').fill(box.repository());
  await page.getByRole('button', { name: 'Add workspace' }).click();
  await page.getByText(/\d+ files indexed/).waitFor();

  app.emit('second-instance');
  trayItem('Open Deckhand').click();
  const items = Menu.setApplicationMenu.mock.calls[0][0].flatMap(({ submenu = [] }) => submenu);
  items.find((item: any) => item.accelerator === 'CmdOrCtrl+4').click();
  await expect.poll(opened).toHaveLength(4);
  const { origin, hash } = new URL(opened()[3]);
  const headers = { Authorization: `Bearer ${hash.replace('#key=', '')}` };
  const redeem = async () => (await fetch(`${origin}/api/session`, { method: 'POST', headers })).status;
  expect([await redeem(), await redeem()]).toEqual([200, 401]);
  expect([windows, dialog.showMessageBox.mock.calls.length]).toEqual([[], 1]);
});

test('with no page open, a request is not left waiting where nobody sees it', async () => {
  const { box, request, windows } = await startUnsandboxed();
  const root = box.repository();
  await request('workspaces.add', { root });
  await request('approvals.waiting');
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  expect((await agent.invoke('terminal_exec', { command: 'echo hello' })).error.code).toBe('approval_required');
  expect(windows).toEqual([]);
});
