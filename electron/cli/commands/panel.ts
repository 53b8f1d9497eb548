import open from 'open';
import { serveBrowserPanel } from '@/panel/browser/browser-host';
import { PanelCore } from '@/panel/panel-core';
import { onStopSignal } from '@/platform/processes/children';
import { print } from '../terminal/output';
import { parseHttpFlags } from './serve-http';

export async function panel(options: { port?: number; open: boolean }): Promise<void> {
  const { port = 0 } = parseHttpFlags({ port: options.port });
  const core = new PanelCore();
  const host = await serveBrowserPanel(core, port);
  onStopSignal(() => {
    host.close();
    void core.close().finally(() => process.exit(0));
  });
  print(host.url);
  if (options.open) await open(host.oneTimeUrl()).catch(() => console.error('Open that address in a browser.'));
}
