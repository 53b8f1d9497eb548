import { expect, test } from 'vitest';
import { connectStdio } from '../support/mcp';
import { sandbox } from '../support/sandbox';
import { pretendPlatform } from '../support/systems';
import { electronStandIn } from './electron-stand-in';
import { startApp } from './start-app';

/** Starts the app, runs `prepare`, and has an agent ask for approval. */
async function appWithRequest(prepare: (app: Awaited<ReturnType<typeof startApp>>) => unknown) {
  const app = await startApp();
  const root = app.box.repository();
  await app.request('workspaces.add', { root });
  await app.request('approvals.waiting');
  const agent = await connectStdio(app.box, ['deckhand', 'serve'], { cwd: root });
  prepare(app);
  const call = agent.invoke('terminal_exec', { command: 'echo hello' });
  await expect.poll(() => app.trayItem('1 waiting for approval')).toBeDefined();

  async function deny() {
    const [{ id }] = (await app.request('approvals.waiting')).value;
    await app.request('approvals.answer', { id, answer: 'deny' });
    await call;
    await expect.poll(() => app.trayItem('0 waiting for approval')).toBeDefined();
  }
  return { ...app, deny };
}

test('a notification that fails opens the approvals, without taking the keyboard', async () => {
  const { notifications, windows, deny } = await appWithRequest((app) => app.windows[0].destroy());
  expect(windows).toHaveLength(1);
  notifications[0].emit('failed', {}, 'UNErrorDomain error 1');
  const [, window] = windows;
  expect(window.loadURL.mock.calls).toEqual([['deckhand://app/#command=approvals']]);
  expect([window.options.show, window.show.mock.calls, window.showInactive.mock.calls]).toEqual([false, [], [[]]]);
  expect(window.flashFrame).toHaveBeenLastCalledWith(true);
  await deny();
  expect(window.flashFrame).toHaveBeenLastCalledWith(false);
});

test('a failure that is reported after the answer opens nothing', async () => {
  const { notifications, windows, deny } = await appWithRequest((app) => app.windows[0].destroy());
  await deny();
  notifications[0].emit('failed', {}, 'late');
  expect(windows).toHaveLength(1);
});

test('without notifications an open window flashes until it is looked at, and stays on its screen', async () => {
  const { notifications, windows, deny } = await appWithRequest((app) =>
    app.Notification.isSupported.mockReturnValue(false),
  );
  const [window] = windows;
  expect([notifications, windows.length, window.showInactive.mock.calls]).toEqual([[], 1, [[]]]);
  expect(window.webContents.send).not.toHaveBeenCalledWith('deckhand:command', 'approvals');
  expect(window.flashFrame).toHaveBeenLastCalledWith(true);
  window.emit('focus');
  expect(window.flashFrame).toHaveBeenLastCalledWith(false);
  await deny();
});

test.each([
  ['a checkout uses the window, since asking about notifications makes a Start Menu shortcut', false],
  ['the installed app notifies', true],
])('Windows: %s', async (_, isPackaged) => {
  const { Notification, notifications, windows, deny } = await appWithRequest(({ app }) => {
    app.isPackaged = isPackaged;
    pretendPlatform('win32');
  });
  const uses = [Notification.isSupported.mock.calls, notifications, windows[0].showInactive.mock.calls];
  expect(uses.map(({ length }) => length)).toEqual(isPackaged ? [1, 1, 0] : [0, 0, 1]);
  await deny();
});

test.each([
  [false, []],
  [true, [['app.deckhand.desktop']]],
])('Windows: only the installed app takes our app id (packaged: %s)', (isPackaged, calls) => {
  Object.assign(process.env, sandbox().env);
  const { app, load } = electronStandIn();
  Object.assign(app, { isPackaged, whenReady: () => new Promise(() => {}) });
  pretendPlatform('win32');
  load('main');
  expect(app.setAppUserModelId.mock.calls).toEqual(calls);
});
