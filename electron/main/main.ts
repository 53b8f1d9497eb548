import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { app, dialog, nativeTheme } from 'electron';
import { describeError } from '@shared/errors';
import { followGlance } from '@/panel/glance';
import { PanelCore } from '@/panel/panel-core';
import { dataPath } from '@/platform/files/paths';
import { installRuntime } from '@/platform/processes/packaged-runtime';
import { configureRuntime } from '@/platform/processes/runtime';
import { declareAppScheme, serveRenderer } from './app-protocol';
import { browserOpener, lacksSandbox } from './browser-instead';
import { desktopHandlers } from './desktop-handlers';
import { denyByDefault } from './hardening';
import { connectIpc } from './ipc';
import { wasStartedAtLogin } from './login-item';
import { createMenu } from './menu';
import { notifyOf } from './notifications';
import { notifyOfStops } from './session-notifications';
import { adoptTerminalVariables } from './terminal-variables';
import { createTray } from './tray';
import { replaceWindow, showWindow } from './window';

function start(): void {
  configureRuntime(
    app.isPackaged
      ? installRuntime(join(process.resourcesPath, 'runtime'))
      : { node: process.env.DECKHAND_NODE ?? 'node' },
  );
  denyByDefault();
  serveRenderer();
  const gainedVariables = adoptTerminalVariables();
  const core = new PanelCore(desktopHandlers, gainedVariables);
  connectIpc(core, gainedVariables);
  createMenu();
  const inBrowser = lacksSandbox();
  // The app reaches the user even while its window is closed. A browser's page attends and notifies by itself.
  if (inBrowser) replaceWindow(browserOpener(core));
  else core.attendApprovals();
  const showInTray = createTray(core);
  let closeToTray = true;
  followGlance(core, (glance) => {
    showInTray(glance);
    if (!inBrowser) notifyOf(glance.waiting);
    notifyOfStops(glance);
    nativeTheme.themeSource = glance.theme;
    closeToTray = glance.closeToTray;
  });
  if (!wasStartedAtLogin()) showWindow();

  app.on('second-instance', showWindow).on('activate', showWindow);
  app.on('window-all-closed', () => closeToTray || app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    void core.close().finally(() => app.exit(0));
  });
}

function giveUp(error: unknown): void {
  const { message, action } = describeError(error);
  dialog.showErrorBox(message, action);
  app.exit(1);
}

function beforeReady(): void {
  // The instance lock lives in this folder, so there is one app per data folder.
  mkdirSync(dataPath('desktop'), { recursive: true, mode: 0o700 });
  app.setPath('userData', dataPath('desktop'));
  if (!app.requestSingleInstanceLock()) return app.quit();
  // Windows shows notifications only for an app whose id is its installer's. A checkout must not pass for that app.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.deckhand.desktop');
  declareAppScheme();
  void app.whenReady().then(start).catch(giveUp);
}

try {
  beforeReady();
} catch (error) {
  // Left uncaught it would keep a process with no window alive. Linux shows no dialog before the app is ready.
  void app.whenReady().then(() => giveUp(error));
}
