import { join } from 'node:path';
import { app, dialog, Menu, Tray } from 'electron';
import type { Glance } from '@/panel/glance';
import type { PanelCore } from '@/panel/panel-core';
import { sessionsInTray } from '@/panel/sessions/tray-lines';
import { showPage, showWindow } from './window';

function iconPath(badged: boolean): string {
  // macOS tints an image whose name ends in Template to suit the menu bar.
  const name = `tray${badged ? 'Waiting' : ''}${process.platform === 'darwin' ? 'Template' : ''}.png`;
  return join(import.meta.dirname, 'icons', name);
}

/** Returns the way to update it, which also keeps the tray from being garbage-collected. */
export function createTray(core: PanelCore): (glance: Glance) => void {
  const tray = new Tray(iconPath(false));
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', showWindow);

  return function show(glance) {
    const { status, httpMode, waiting } = glance;
    const approvals = `${waiting.length} waiting for approval`;
    const { summary, lines } = sessionsInTray(glance.sessions);

    async function setHttpMode(enabled: boolean): Promise<void> {
      const reply = await core.request('http.setMode', { enabled });
      if (reply.ok) return;
      dialog.showErrorBox(reply.error.message, reply.error.action);
      show(glance);
    }

    tray.setImage(iconPath(waiting.length > 0));
    tray.setToolTip(`Deckhand: ${waiting.length > 0 ? approvals : summary || status}`);
    app.setBadgeCount(waiting.length);
    // Linux shows a change only when the whole menu is set again.
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: status, enabled: false },
        { label: approvals, visible: waiting.length > 0, click: () => showPage('approvals') },
        ...lines.map(({ label, opens }) => ({ label, click: () => showPage(opens) })),
        { label: 'HTTP mode', type: 'checkbox', checked: httpMode, click: ({ checked }) => void setHttpMode(checked) },
        { type: 'separator' },
        { label: 'Open Deckhand', click: showWindow },
        { label: 'Quit', click: () => app.quit() },
      ]),
    );
  };
}
