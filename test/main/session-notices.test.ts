import { expect, test } from 'vitest';
import { scriptedAgent } from '../sessions/support';
import { sandbox } from '../support/sandbox';
import { startApp } from './start-app';

test('the tray says who works or waits, and an agent that stops is announced once, without its words', async () => {
  const box = sandbox();
  const root = box.repository({}, 'R&D');
  const [agent, earlier] = [scriptedAgent(box, root), scriptedAgent(box, root)];
  await earlier.ask('Tidy up');
  await earlier.stop();
  // Its client is a process that has ended, and nobody has looked since.
  const payload = JSON.stringify({ session_id: 'killed', cwd: root, prompt: 'Begin' });
  const client = `require('child_process').spawnSync(process.argv[1], process.argv.slice(2), { stdio: 'inherit' })`;
  box.wrapper.push(process.execPath, '-e', client);
  await box.run(['deckhand', 'hook', 'codex', 'prompt'], { cwd: root, input: payload });
  box.wrapper.length = 0;

  const { request, trays, trayItem, notifications, windows } = await startApp(box);
  const seen = (doing: string) => expect.poll(() => trayItem(`Claude Code ${doing} in R&&D`)).toBeDefined();
  const count = (text: string) => expect.poll(() => trays[0].setToolTip.mock.lastCall).toEqual([`Deckhand: ${text}`]);
  expect((await request('preferences.get')).value.notifyOfSessions).toBe(false);
  await agent.ask('Rotate the payroll key');
  await count('1 working, 1 waiting for you');
  await agent.stop();
  await count('2 waiting for you');
  expect((await request('sessions.live')).value).toContainEqual(
    expect.objectContaining({ clientName: 'Codex', state: 'interrupted' }),
  );

  await request('preferences.set', { notifyOfSessions: true });
  await agent.ask('Go on');
  await seen('is working');
  expect(notifications).toEqual([]);
  await agent.hook('question', { tool_name: 'Bash', tool_input: { command: 'cat payroll' } });
  await seen('needs your answer');
  expect(notifications.map(({ options }) => options)).toEqual([
    { title: 'Claude Code needs your answer', body: 'In R D.' },
  ]);
  const { id } = (await request('sessions.live')).value.find(({ isAsking }: any) => isAsking);
  trayItem('Claude Code needs your answer in R&&D').click();
  expect(windows[0].webContents.send).toHaveBeenCalledWith('deckhand:command', `session:${id}`);

  await agent.shell('echo allowed');
  await seen('is working');
  expect(notifications[0].close).toHaveBeenCalledOnce();
  windows[0].isFocused = () => true;
  await agent.stop();
  await count('2 waiting for you');

  windows[0].destroy();
  await agent.ask('Once more');
  await seen('is working');
  await agent.hook('stop-failed', { error: 'rate_limit' });
  await count('1 waiting for you');
  expect(notifications.slice(1).map(({ options }) => options.title)).toEqual(['Claude Code was interrupted']);
  notifications[1].emit('click');
  expect(windows[1].loadURL.mock.calls).toEqual([[`deckhand://app/#command=session:${id}`]]);
});
