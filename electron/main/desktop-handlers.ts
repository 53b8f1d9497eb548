import { app, clipboard, dialog, type OpenDialogOptions, shell } from 'electron';
import type { DesktopHandlers } from '@/panel/desktop/handlers';
import { dataFolder } from '@/platform/files/paths';
import { setStartAtLogin, startsAtLogin } from './login-item';
import { currentWindow } from './window';

export const desktopHandlers: DesktopHandlers = {
  async 'desktop.pickFolder'() {
    const options: OpenDialogOptions = {
      title: 'Choose a repository',
      defaultPath: app.getPath('home'),
      properties: ['openDirectory'],
    };
    const window = currentWindow();
    const { canceled, filePaths } = await (window
      ? dialog.showOpenDialog(window, options)
      : dialog.showOpenDialog(options));
    return canceled ? null : (filePaths[0] ?? null);
  },
  'desktop.copyText': ({ text }) => clipboard.writeText(text),
  // Not awaited: on Linux it can last as long as the file manager does.
  'desktop.openDataFolder': () => void shell.openPath(dataFolder()),
  'desktop.startsAtLogin': startsAtLogin,
  'desktop.setStartAtLogin': ({ enabled }) => setStartAtLogin(enabled),
};
