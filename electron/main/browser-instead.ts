import { app, dialog, shell } from 'electron';
import { messageOf } from '@shared/errors';
import { type BrowserHost, serveBrowserPanel } from '@/panel/browser/browser-host';
import type { PanelCore } from '@/panel/panel-core';

/** An AppImage's launcher passes this switch where user namespaces are barred. */
export const lacksSandbox = (): boolean => app.commandLine.hasSwitch('no-sandbox');

async function explainAndServe(core: PanelCore): Promise<BrowserHost> {
  await dialog.showMessageBox({
    type: 'info',
    title: 'Deckhand',
    message: "Deckhand opens in your browser, because its window does not run without Chromium's sandbox.",
    detail:
      'It keeps running until you quit it from its tray icon.\n\n' +
      'The sandbox needs user namespaces, which Ubuntu 24.04 and later bar for an AppImage. ' +
      'To get the window, install the .deb package: its AppArmor profile allows them. ' +
      'If you started Deckhand with --no-sandbox or ELECTRON_DISABLE_SANDBOX, leave that out.',
  });
  return serveBrowserPanel(core, 0);
}

/** Returns what to do in place of showing the window. */
export function browserOpener(core: PanelCore): () => void {
  let host: Promise<BrowserHost> | undefined;
  return () =>
    void (host ??= explainAndServe(core))
      .then(({ oneTimeUrl }) => shell.openExternal(oneTimeUrl()))
      .catch((error: unknown) => dialog.showErrorBox('The panel could not be opened in a browser.', messageOf(error)));
}
