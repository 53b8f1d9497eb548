import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { connectStdio } from '../support/mcp';
import { isRunning } from '../support/processes';
import { sandbox } from '../support/sandbox';
import { onLinux, onPosix, pretendPlatform } from '../support/systems';
import { electronStandIn } from './electron-stand-in';
import { OUR_PAGE, startApp } from './start-app';

function stubVariables(variables: Record<string, string>) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

test('the window is isolated and can go nowhere else', async () => {
  const { windows, session, shell, trays } = await startApp();
  const [{ options, webContents, loadURL }] = windows;
  expect(options.webPreferences).toMatchObject({ contextIsolation: true, sandbox: true, nodeIntegration: false });
  expect([options.webPreferences.preload, options.icon, trays[0].icon].filter((file) => !existsSync(file))).toEqual([]);
  expect(loadURL.mock.calls).toEqual([['deckhand://app/']]);

  const navigation = { url: 'https://example.com/', preventDefault: vi.fn() };
  webContents.emit('will-navigate', navigation);
  expect(navigation.preventDefault).toHaveBeenCalled();
  const [open] = webContents.setWindowOpenHandler.mock.calls[0];
  expect(['file:///etc/passwd', 'https://example.com/'].map((url) => open({ url }).action)).toEqual(['deny', 'deny']);
  expect(shell.openExternal.mock.calls).toEqual([['https://example.com/']]);
  const answer = vi.fn();
  session.defaultSession.setPermissionRequestHandler.mock.calls[0][0](webContents, 'media', answer);
  expect(answer.mock.calls).toEqual([[false]]);
  expect(session.defaultSession.setSpellCheckerLanguages).toHaveBeenCalledWith([]);
});

test('the app scheme serves the renderer under its policy, and no other file', async () => {
  const [, serve] = (await startApp()).protocol.handle.mock.calls[0];
  const page = await serve({ url: 'deckhand://app/' });
  expect(page.headers.get('content-security-policy')).toContain("default-src 'none'");
  const script = await serve({ url: `deckhand://app${/src="([^"]+)"/.exec(await page.text())![1]}` });
  expect(script.headers.get('content-type')).toBe('text/javascript');
  expect((await serve({ url: 'deckhand://app/..%2F..%2Fpackage.json' })).status).toBe(404);
});

test('only the top frame of our own page is answered', async () => {
  const { request } = await startApp();
  const senders = [
    OUR_PAGE.senderFrame,
    null,
    { parent: {}, url: 'deckhand://app/' },
    { parent: null, url: 'https://a.test/' },
  ];
  const replies = await Promise.all(senders.map((senderFrame) => request('workspaces.list', {}, { senderFrame })));
  expect(replies.map(({ ok }) => ok)).toEqual([true, false, false, false]);
});

test("a picked folder is served, the tray's checkbox starts and stops HTTP, and quitting ends the children", async () => {
  const { box, dialog, request, trayItem, windows, quit } = await startApp();
  const root = box.repository({ '.handover.yml': 'serve: {http: {port: 0}}' });
  dialog.showOpenDialog.mockResolvedValue({ canceled: false, filePaths: [root] });
  await request('workspaces.add', { root: (await request('desktop.pickFolder')).value });
  const servers = async () => (await request('servers.list')).value.workspaces[0];

  trayItem('HTTP mode').click({ checked: true });
  await expect.poll(() => trayItem('2 servers running')).toBeDefined();
  const { stdio, http, url } = await servers();
  expect([trayItem('HTTP mode').checked, (await fetch(url)).status]).toEqual([true, 401]);
  expect(windows[0].webContents.send).toHaveBeenCalledWith('deckhand:changed', 'servers');

  trayItem('HTTP mode').click({ checked: false });
  await expect.poll(() => isRunning(http.pid)).toBe(false);
  await quit();
  expect(isRunning(stdio.pid)).toBe(false);
});

test('a second instance quits, and the first shows its window again', async () => {
  const { app, windows, trayItem } = await startApp();
  const second = electronStandIn({ firstInstance: false });
  second.load('main');
  expect([second.app.quit.mock.calls.length, second.windows]).toEqual([1, []]);

  app.emit('second-instance');
  expect(windows.map(({ show }) => show.mock.calls.length)).toEqual([2]);
  windows[0].destroyed = true;
  trayItem('Open Deckhand').click();
  expect(windows).toHaveLength(2);
});

test('a data folder that cannot be made is named in a dialog, and the app ends', async () => {
  const box = sandbox();
  writeFileSync(join(box.home, 'a-file'), '');
  Object.assign(process.env, box.env, { DECKHAND_HOME: join(box.home, 'a-file') });
  const { app, dialog, load } = electronStandIn();
  load('main');
  await expect.poll(() => app.exit.mock.calls).toEqual([[1]]);
  expect(dialog.showErrorBox.mock.calls[0][0]).toContain('a-file');
});

test('a page that ran out of memory is loaded again, and a closing one counts as closed', async () => {
  const { app, windows } = await startApp();
  const [{ webContents, reload }] = windows;
  webContents.emit('render-process-gone', {}, { reason: 'oom' });
  expect(reload).toHaveBeenCalled();
  webContents.isDestroyed = () => true;
  app.emit('second-instance');
  expect(windows).toHaveLength(2);
});

test('a right click offers Paste in a field, Copy on a selection, and nothing elsewhere', async () => {
  const { popups, windows } = await startApp();
  for (const click of [{ isEditable: true }, { selectionText: 'word' }, {}]) {
    windows[0].webContents.emit('context-menu', {}, { isEditable: false, selectionText: '', ...click });
  }
  expect(popups.map((menu) => menu.map(({ role }: any) => role))).toEqual([
    ['cut', 'copy', 'paste', 'selectAll'],
    ['copy'],
  ]);
});

test('a waiting approval badges the tray and notifies, also with the window closed', async () => {
  const { app, box, request, trays, trayItem, notifications, windows } = await startApp();
  const root = box.repository();
  await request('workspaces.add', { root });
  await request('approvals.waiting');
  windows[0].destroyed = true;
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  const call = agent.invoke('terminal_exec', { command: 'echo private-word' });

  await expect.poll(() => trayItem('1 waiting for approval')?.visible).toBe(true);
  expect([trays[0].icon.includes('trayWaiting'), existsSync(trays[0].icon)]).toEqual([true, true]);
  expect(app.setBadgeCount).toHaveBeenLastCalledWith(1);
  const [notification] = notifications;
  expect(notification.options.body).toBe('test-agent wants to use terminal_exec in café shop.');
  expect(notification.show).toHaveBeenCalled();
  notification.emit('click');
  expect(windows[1].loadURL.mock.calls).toEqual([['deckhand://app/#command=approvals']]);

  await request('approvals.answer', { id: (await request('approvals.waiting')).value[0].id, answer: 'deny' });
  expect((await call).error.code).toBe('approval_denied');
  await expect.poll(() => notification.close.mock.calls.length).toBe(1);
  expect(app.setBadgeCount).toHaveBeenLastCalledWith(0);
});

test('the menu reaches the page, and the theme and close to tray follow the settings', async () => {
  const { app, Menu, nativeTheme, request, windows } = await startApp();
  const items = Menu.setApplicationMenu.mock.calls[0][0].flatMap(({ submenu = [] }) => submenu);
  items.find((item: any) => item.accelerator === 'CmdOrCtrl+5').click();
  expect(windows[0].webContents.send).toHaveBeenCalledWith('deckhand:command', 'activity');
  expect(app.setAboutPanelOptions.mock.calls[0][0].applicationVersion).toMatch(/^\d/);
  expect(windows[0].options).toMatchObject({ name: 'panel', windowStatePersistence: true });

  app.emit('window-all-closed');
  expect(app.quit).not.toHaveBeenCalled();
  await request('preferences.set', { theme: 'dark', closeToTray: false });
  await expect.poll(() => nativeTheme.themeSource).toBe('dark');
  app.emit('window-all-closed');
  expect(app.quit).toHaveBeenCalled();
});

test.runIf(onLinux)('start at login is off until it is asked for', async () => {
  const { box, request } = await startApp();
  const entry = join(box.home, '.config/autostart/deckhand.desktop');
  expect((await request('desktop.startsAtLogin')).value).toBe(false);
  await request('desktop.setStartAtLogin', { enabled: true });
  expect((await request('desktop.startsAtLogin')).value).toBe(true);
  expect(readFileSync(entry, 'utf8')).toMatch(/^Exec=env "DECKHAND_HOME=.*" "--hidden"$/m);
  appendFileSync(entry, 'Hidden=true\n');
  expect((await request('desktop.startsAtLogin')).value).toBe(false);
  await request('desktop.setStartAtLogin', { enabled: false });
  expect(existsSync(entry)).toBe(false);
});

test.runIf(onLinux)('start at login names the AppImage only if it is our own', async () => {
  const { box, request } = await startApp();
  async function entryUnder(mount: string) {
    stubVariables({ APPIMAGE: '/apps/Some.AppImage', APPDIR: mount });
    await request('desktop.setStartAtLogin', { enabled: true });
    return readFileSync(join(box.home, '.config/autostart/deckhand.desktop'), 'utf8');
  }
  expect(await entryUnder(dirname(process.execPath))).toContain('Some.AppImage');
  expect(await entryUnder(box.folder)).not.toContain('Some.AppImage');
});

test.runIf(onLinux)("a command of the panel gets none of the AppImage's variables", async () => {
  const box = sandbox();
  const mount = join(box.folder, '.mount_Deck');
  box.env.PATH = `${mount}:${mount}/usr/sbin:${box.env.PATH}`;
  stubVariables({
    PATH: box.env.PATH,
    APPIMAGE: '/apps/Deckhand.AppImage',
    ARGV0: 'Deckhand.AppImage',
    APPDIR: mount,
    LD_LIBRARY_PATH: `${mount}/usr/lib:/opt/own`,
    XDG_DATA_DIRS: `${mount}/usr/share/:/usr/share/`,
    GSETTINGS_SCHEMA_DIR: `${mount}/usr/share/glib-2.0/schemas`,
  });
  const root = box.repository();
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'full']);
  const { request } = await startApp(box);
  const { value } = await request('tools.run', { root, name: 'terminal_exec', input: { command: 'env' } });
  expect(value.answer.stdout).toMatch(/^LD_LIBRARY_PATH=\/opt\/own$/m);
  expect(value.answer.stdout).not.toMatch(/\.mount_Deck|AppImage|GSETTINGS/);
});

test.each([
  ['win32', { openAtLogin: true, executableWillLaunchAtLogin: false }, { executableWillLaunchAtLogin: true }],
  ['darwin', { openAtLogin: false, status: 'requires-approval' }, { openAtLogin: true }],
] as const)('%s: start at login shows what the system will do, and says when it refuses', async (system, off, on) => {
  const { app, request } = await startApp();
  const switchOn = async () => (await request('desktop.setStartAtLogin', { enabled: true })).error?.message;
  pretendPlatform(system);
  expect(await switchOn()).toContain('A checkout cannot');
  expect(app.setLoginItemSettings).not.toHaveBeenCalled();
  app.isPackaged = true;
  app.getLoginItemSettings.mockReturnValue(off);
  expect(await switchOn()).toContain('did not let');
  app.getLoginItemSettings.mockReturnValue(on);
  expect([await switchOn(), (await request('desktop.startsAtLogin')).value]).toEqual([undefined, true]);
  expect(app.getLoginItemSettings).toHaveBeenLastCalledWith({ path: `"${process.execPath}"`, args: ['--hidden'] });
});

test.runIf(onPosix)("a client is found where the user's shell profile moves it", async () => {
  const box = sandbox();
  const shell = join(box.home, 'shell');
  writeFileSync(shell, '#!/bin/sh\necho Welcome\nCODEX_HOME="$HOME/moved" exec /bin/sh -c "$4"', { mode: 0o755 });
  stubVariables({ SHELL: shell });
  const { value: clients } = await (await startApp(box)).request('clients.list');
  expect(clients.find(({ id }: any) => id === 'codex').configPath).toBe(join(box.home, 'moved/config.toml'));
});

test.runIf(onLinux)("the proxy of the user's shell profile reaches every child, and nothing else of it", async () => {
  const box = sandbox();
  const shell = join(box.home, 'shell');
  // No request is made, so nothing listens there.
  const profile = 'export https_proxy=http://127.0.0.1:9 NO_PROXY=profile OTHER=1';
  writeFileSync(shell, `#!/bin/sh\n${profile}\nexec /bin/sh -c "$4"`, { mode: 0o755 });
  stubVariables({ SHELL: shell, https_proxy: '', NO_PROXY: 'launcher' });
  await box.run(['deckhand', 'workspace', 'add', box.repository()]);
  const { request } = await startApp(box);
  async function variablesOfChildren() {
    const { store, workspaces } = (await request('servers.list')).value;
    const read = ({ pid }: any) => readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0');
    return [store, workspaces[0].stdio].map((child) =>
      read(child)
        .filter((each) => /proxy=|^OTHER/i.test(each))
        .sort(),
    );
  }
  await expect
    .poll(variablesOfChildren)
    .toEqual(Array(2).fill(['NO_PROXY=launcher', 'https_proxy=http://127.0.0.1:9']));
  const [{ root }] = (await request('workspaces.list')).value;
  await expect.poll(async () => (await request('index.status', { root })).value?.job?.state).toBe('completed');
});

test('the preload needs only Electron and hands the page four functions, never an event', () => {
  const { load, contextBridge, ipcRenderer } = electronStandIn();
  expect(load('preload')).toEqual(['electron']);
  const [name, bridge] = contextBridge.exposeInMainWorld.mock.calls[0];
  expect([name, Object.keys(bridge)]).toEqual(['deckhand', ['request', 'subscribe', 'onCommand', 'pathOf']]);
  const listener = vi.fn();
  bridge.subscribe(listener);
  ipcRenderer.emit('deckhand:changed', { sender: ipcRenderer }, 'jobs');
  expect(listener.mock.calls).toEqual([['jobs']]);
});

test('no bundle of the Electron process loads SQLite or keytar', () => {
  const folder = join(projectRoot, 'dist', 'desktop');
  const bundles = readdirSync(folder).filter((name) => name.endsWith('.cjs'));
  expect(bundles).toContain('main.cjs');
  expect(bundles.filter((name) => /better-sqlite3|keytar/.test(readFileSync(join(folder, name), 'utf8')))).toEqual([]);
});
