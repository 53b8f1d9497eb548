import { EventEmitter } from 'node:events';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { compileFunction } from 'node:vm';
import type * as Electron from 'electron';
import { vi } from 'vitest';
import { projectRoot } from '../../build/aliases.js';

// Electron's binary cannot run on every build machine. This fake records what the built bundles ask of it;
// it shows that they make the right calls, not that Electron reacts as documented.

type Recorded<Api> = { [Name in keyof Api]?: unknown };

export function electronStandIn({ firstInstance = true, switches = [] as string[] } = {}) {
  const windows: any[] = [];
  const trays: any[] = [];
  const notifications: any[] = [];
  const popups: any[] = [];
  const app = Object.assign(new EventEmitter(), {
    setPath: vi.fn(),
    getPath: () => process.env.HOME,
    requestSingleInstanceLock: () => firstInstance,
    whenReady: () => Promise.resolve(),
    isPackaged: false,
    commandLine: { hasSwitch: (name: string) => switches.includes(name) },
    getAppPath: () => projectRoot,
    setBadgeCount: vi.fn(),
    setAboutPanelOptions: vi.fn(),
    setAppUserModelId: vi.fn(),
    getLoginItemSettings: vi.fn((_item?: object): object => ({})),
    setLoginItemSettings: vi.fn(),
    quit: vi.fn(),
    exit: vi.fn(),
  } satisfies Recorded<Electron.App>);

  class BrowserWindow extends EventEmitter {
    destroyed = false;
    webContents = Object.assign(new EventEmitter(), {
      send: vi.fn(),
      setWindowOpenHandler: vi.fn(),
      isDestroyed: () => false,
    });
    reload = vi.fn();
    loadURL = vi.fn();
    show = vi.fn();
    showInactive = vi.fn();
    flashFrame = vi.fn();
    isVisible = () => true;
    isFocused = () => false;
    isMinimized = () => false;
    isDestroyed = () => this.destroyed;
    destroy = () => (this.destroyed = true);
    constructor(public options: Electron.BrowserWindowConstructorOptions) {
      super();
      if (windows.some((other) => !other.destroyed && other.options.name === options.name))
        throw new TypeError('Window names must be unique.');
      windows.push(this);
      app.emit('web-contents-created', {}, this.webContents);
    }
  }

  class Tray extends EventEmitter {
    menu: any[] = [];
    setImage = (icon: string) => (this.icon = icon);
    setToolTip = vi.fn();
    setContextMenu = (menu: any[]) => (this.menu = menu);
    constructor(public icon: string) {
      super();
      trays.push(this);
    }
  }

  class Notification extends EventEmitter {
    static isSupported = vi.fn(() => true);
    show = vi.fn();
    close = vi.fn();
    constructor(public options: Electron.NotificationConstructorOptions) {
      super();
      notifications.push(this);
    }
  }

  const electron = {
    Notification,
    webUtils: { getPathForFile: vi.fn() } satisfies Recorded<Electron.WebUtils>,
    app,
    BrowserWindow,
    Tray,
    Menu: {
      buildFromTemplate: (template: object[]) => Object.assign(template, { popup: () => popups.push(template) }),
      setApplicationMenu: vi.fn(),
    },
    nativeTheme: { shouldUseDarkColors: false, themeSource: 'system' } satisfies Recorded<Electron.NativeTheme>,
    protocol: { registerSchemesAsPrivileged: vi.fn(), handle: vi.fn() } satisfies Recorded<Electron.Protocol>,
    session: {
      defaultSession: {
        setPermissionRequestHandler: vi.fn(),
        setPermissionCheckHandler: vi.fn(),
        setSpellCheckerLanguages: vi.fn(),
      } satisfies Recorded<Electron.Session>,
    },
    ipcMain: { handle: vi.fn() } satisfies Recorded<Electron.IpcMain>,
    dialog: {
      showOpenDialog: vi.fn(),
      showErrorBox: vi.fn(),
      showMessageBox: vi.fn(),
    } satisfies Recorded<Electron.Dialog>,
    clipboard: { writeText: vi.fn() } satisfies Recorded<Electron.Clipboard>,
    shell: { openExternal: vi.fn() } satisfies Recorded<Electron.Shell>,
    contextBridge: { exposeInMainWorld: vi.fn() } satisfies Recorded<Electron.ContextBridge>,
    ipcRenderer: Object.assign(new EventEmitter(), { invoke: vi.fn() }),
  };

  /** Runs a built bundle and returns every module it required. */
  function load(bundle: 'main' | 'preload', root = projectRoot) {
    const file = join(root, 'dist', 'desktop', `${bundle}.cjs`);
    const required: string[] = [];
    const standInRequire = (name: string) => {
      required.push(name);
      return name === 'electron' ? electron : createRequire(file)(name);
    };
    const run = compileFunction(readFileSync(file, 'utf8'), ['require', 'exports', '__filename', '__dirname']);
    run(standInRequire, {}, file, dirname(file));
    return required;
  }

  return { ...electron, windows, trays, notifications, popups, load };
}
