import { expect, test } from 'vitest';
import { connectStdio } from '../support/mcp';
import { expectAccessible, goTo } from '../support/panel';
import { sandbox } from '../support/sandbox';
import { onPosix } from '../support/systems';
import { openScreen } from './open-screen';

test.runIf(onPosix)('Activity, Overview and the console show how each call stands', async (context) => {
  const box = sandbox();
  const root = box.repository();
  const { page, button, sees } = await openScreen(context, box, root, 'Activity');
  const connect = () => connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  const [one, other] = [await connect(), await connect()];
  const rows = page.getByRole('listbox', { name: 'Tool calls' }).getByRole('option');
  const detail = page.getByRole('region', { name: 'Call' });

  one.invoke('terminal_exec', { command: 'sleep 60' }).catch(() => {});
  await rows.getByText('Waiting for approval').waitFor();
  await goTo(page, 'Overview');
  await button('Allow once').click();
  await page.getByRole('region', { name: 'Recent activity' }).getByText('Running').waitFor();
  await goTo(page, 'Activity');
  await rows.first().click();
  await detail.getByText('Running').waitFor();
  process.kill(one.pid, 'SIGKILL');
  await detail.getByText('Interrupted', { exact: true }).waitFor();

  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'full']);
  await other.invoke('list_dir');
  await other.invoke('terminal_exec', { command: 'echo card $((6 * 7)) declined; exit 3' });
  await rows.getByText('exit 3', { exact: true }).click();
  await detail.getByText('card 42 declined').waitFor();
  await expectAccessible(page);
  await page.getByLabel('Filter by outcome').selectOption('Failed');
  await expect.poll(() => rows.count()).toBe(2);
  await button('Show only this connection').click();
  await expect.poll(() => rows.count()).toBe(1);

  await goTo(page, 'Tools');
  await button(/^terminal_exec/).click();
  await page
    .getByRole('region', { name: 'Console' })
    .getByLabel(/^command/)
    .fill('exit 4');
  await button('Run').click();
  await sees(/^Failed in/);
  await sees('The command exited with code 4.');
});
