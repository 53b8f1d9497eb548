import { expect, onTestFinished } from 'vitest';
import { sandbox } from '../support/sandbox';
import { electronStandIn } from './electron-stand-in';

export const OUR_PAGE = { senderFrame: { parent: null, url: 'deckhand://app/' } };

export async function startApp(box = sandbox(), electron = electronStandIn()) {
  Object.assign(process.env, box.env, { DECKHAND_NODE: process.execPath });
  electron.load('main');
  await expect.poll(() => electron.trays[0]?.menu.length).toBeGreaterThan(0);

  async function quit() {
    electron.app.emit('will-quit', { preventDefault() {} });
    await expect.poll(() => electron.app.exit.mock.calls).toEqual([[0]]);
  }
  onTestFinished(quit);
  const [, handler] = electron.ipcMain.handle.mock.calls[0];
  const request = (channel: string, input = {}, event: object = OUR_PAGE) => handler(event, channel, input);
  const trayItem = (label: string) => electron.trays[0].menu.find((item: any) => item.label === label);
  return { ...electron, box, request, trayItem, quit };
}
