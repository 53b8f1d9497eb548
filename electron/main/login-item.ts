import { existsSync, realpathSync } from 'node:fs';
import { app } from 'electron';
import { DeckhandError } from '@shared/errors';
import { hasAutostartEntry, setAutostartEntry } from '@/panel/desktop/autostart';
import { isInside } from '@/platform/files/paths';

const HIDDEN = '--hidden';

/** Electron looks the program up by the first word of `path`, so a path with a space needs its quotes. */
const windowsItem = () => ({ path: `"${process.execPath}"`, args: [HIDDEN] });

function linuxCommand(): string[] {
  const { APPIMAGE, APPDIR = '' } = process.env;
  // An AppImage is mounted at a new path on each launch. Its terminal hands these variables to other apps too.
  const isOwnImage = APPIMAGE && existsSync(APPDIR) && isInside(realpathSync(APPDIR), process.execPath);
  return [isOwnImage ? APPIMAGE : process.execPath, ...(app.isPackaged ? [] : [app.getAppPath()]), HIDDEN];
}

export function startsAtLogin(): boolean {
  if (process.platform === 'linux') return hasAutostartEntry();
  const settings = app.getLoginItemSettings(windowsItem());
  // On Windows `openAtLogin` stays true when the user switches the entry off in Task Manager.
  return process.platform === 'win32' ? settings.executableWillLaunchAtLogin : settings.openAtLogin;
}

function notRegistered(message: string, action: string): DeckhandError {
  return new DeckhandError('LOGIN_ITEM_FAILED', message, action);
}

export function setStartAtLogin(enabled: boolean): void {
  if (process.platform === 'linux') return setAutostartEntry(enabled ? linuxCommand() : undefined);
  // A login item carries no variables, and on macOS no arguments: it would open an empty Electron.
  if (enabled && !app.isPackaged) {
    throw notRegistered('A checkout cannot start at login on this system.', 'Install the desktop app.');
  }
  app.setLoginItemSettings({ openAtLogin: enabled, ...windowsItem() });
  // Electron does not report a refusal.
  if (enabled && !startsAtLogin()) {
    throw notRegistered(
      'The system did not let Deckhand start at login.',
      'Allow it in the system settings, under Login Items or Startup apps.',
    );
  }
}

export function wasStartedAtLogin(): boolean {
  return (
    process.argv.includes(HIDDEN) || (process.platform === 'darwin' && app.getLoginItemSettings().wasOpenedAtLogin)
  );
}
