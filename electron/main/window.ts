import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { IPC_COMMAND } from '@shared/contract/ipc';
import type { PageCommand } from '@shared/screens';
import { APP_URL } from './app-protocol';
import { showContextMenu } from './context-menu';

let window: BrowserWindow | undefined;
let substitute: (() => void) | undefined;

/** From here on no window is made, and `open` runs wherever one would be shown. */
export function replaceWindow(open: () => void): void {
  substitute = open;
}

const urlOf = (command: PageCommand): string => `${APP_URL}#command=${command}`;

export function currentWindow(): BrowserWindow | undefined {
  // While a window closes, its page goes first.
  return window?.isDestroyed() || window?.webContents.isDestroyed() ? undefined : window;
}

function createWindow(url: string): BrowserWindow {
  // One that is still closing holds the name, and Electron refuses a name that is in use.
  if (window?.isDestroyed() === false) window.destroy();
  const created = new BrowserWindow({
    title: 'Deckhand',
    show: false,
    // Electron remembers the bounds under this name, and fits them to the displays of the day.
    name: 'panel',
    windowStatePersistence: true,
    width: 1200,
    height: 800,
    minWidth: 760,
    minHeight: 520,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#15181d' : '#f6f7f9',
    icon: join(import.meta.dirname, 'icons', 'app.png'),
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      contextIsolation: true,
      sandbox: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  created.webContents.once('render-process-gone', (_event, { reason }) => reason !== 'clean-exit' && created.reload());
  created.webContents.on('context-menu', (_event, click) => showContextMenu(click));
  created.on('focus', () => created.flashFrame(false));
  void created.loadURL(url);
  return created;
}

export function showWindow(): void {
  if (substitute) return substitute();
  window = currentWindow() ?? createWindow(APP_URL);
  if (window.isMinimized()) window.restore();
  window.show();
}

export function showPage(command: PageCommand): void {
  if (substitute) return substitute();
  const open = currentWindow();
  // A page that is still to load would miss the message.
  if (open) open.webContents.send(IPC_COMMAND, command);
  else window = createWindow(urlOf(command));
  showWindow();
}

/** Shows the window, where every screen shows a waiting approval. It takes no focus: a key meant elsewhere could answer. */
export function drawAttention(): void {
  window = currentWindow() ?? createWindow(urlOf('approvals'));
  if (window.isFocused()) return;
  window.showInactive();
  // Wayland does not support `showInactive`.
  if (process.platform === 'linux' && !window.isVisible() && !window.isMinimized()) window.show();
  // macOS counts each request, and bounces the icon until all are cancelled.
  window.flashFrame(false);
  window.flashFrame(true);
}
