import { existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { preloading } from '../faults/support';
import { isRunning } from '../support/processes';
import { type Sandbox, writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';
import { checkout, engineControl, enginesOf, inEngine } from './support';

/** Makes the engine run `fault` when a query with the word `poison` reaches it. */
const onPoison = (box: Sandbox, fault: string) =>
  inEngine(
    box,
    `const fs = require('fs'), parse = JSON.parse;
     JSON.parse = (text, ...rest) => { if (String(text).includes('"query":"poison')) { ${fault} } return parse(text, ...rest); };`,
  );

test('a killed engine is replaced, and what changed meanwhile is found', async () => {
  const { box, root, agent, engine } = checkout();
  const [one, other] = [await agent(), await agent()];
  await Promise.all([one.search('cart'), other.search('cart')]);
  const { pid } = engine();
  process.kill(pid, 'SIGKILL');
  writeFiles(root, { 'zoo.py': 'zebra = 1' });
  expect(await Promise.all([one.sources('zebra'), other.sources('zebra')])).toEqual([['zoo.py'], ['zoo.py']]);
  expect(enginesOf(box)).toMatchObject([{ pid: expect.not.toBeOneOf([pid]) }]);
  expect(readdirSync(join(box.data, 'engines')).filter((name) => name.endsWith('.sock')).length).toBeLessThan(2);
});

test.for([
  ['dies', `process.kill(process.pid, 'SIGKILL')`],
  ['spins', 'for (;;);'],
])('a call during which the engine %s is answered by the next one', async ([, fault]) => {
  const { box, agent, engine } = checkout({ 'a.py': 'poison = 1', 'b.py': 'zebra = 1' });
  const mark = JSON.stringify(join(box.folder, 'struck'));
  const env = onPoison(box, `if (!fs.existsSync(${mark})) { fs.writeFileSync(${mark}, ''); ${fault} }`);
  const [one, other] = [await agent('one', env), await agent('other', env)];
  await Promise.all([one.search('zebra'), other.search('zebra')]);
  const { pid } = engine();
  const struck = one.sources('poison');
  await expect.poll(() => existsSync(JSON.parse(mark))).toBe(true);
  expect(await Promise.all([struck, other.sources('zebra')])).toEqual([['a.py'], ['b.py']]);
  expect([isRunning(pid), enginesOf(box).length]).toEqual([false, 1]);
});

test.runIf(onPosix)('a frozen engine is shown as such, and a new client replaces it', async () => {
  const { box, agent, engine } = checkout();
  await (await agent()).search('cart');
  const { pid } = engine();
  process.kill(pid, 'SIGSTOP');
  expect(await (await engineControl(box)).listEngines()).toMatchObject([{ pid, answering: false }]);
  expect(await (await agent()).sources('architecture')).toEqual(['README.md']);
  expect(isRunning(pid)).toBe(false);
});

test.runIf(onPosix)('a frozen engine can be stopped', async () => {
  const { box, agent, engine } = checkout();
  await (await agent()).search('cart');
  const { id, pid } = engine();
  process.kill(pid, 'SIGSTOP');
  await (await engineControl(box)).stopEngine(id);
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(readdirSync(join(box.data, 'engines'))).toEqual([]);
});

test('a query that ends every engine is an error, and the next query works', async () => {
  const { box, agent } = checkout();
  const user = await agent('one', onPoison(box, `process.kill(process.pid, 'SIGKILL')`));
  expect((await user.search('poison')).error).toMatchObject({
    code: 'ENGINE_STOPPED',
    action: expect.stringContaining('.log'),
  });
  expect(await user.sources('architecture')).toEqual(['README.md']);
});

test('where no engine can start, the server answers by itself', async () => {
  const { box, root, agent } = checkout();
  const user = await agent('one', inEngine(box, 'process.exit(1)'));
  expect(await user.sources('architecture')).toEqual(['README.md']);
  writeFiles(root, { 'zoo.py': 'zebra = 1' });
  expect([await user.sources('zebra'), enginesOf(box)]).toEqual([['zoo.py'], []]);
});

test("a server that may not open sockets answers by itself, and leaves the others' engine alone", async () => {
  const { box, agent, engine } = checkout();
  await (await agent()).search('cart');
  const { key } = engine();
  const refusing = `const net = require('net');
    net.connect = () => new net.Socket().destroy(Object.assign(new Error('connect EPERM'), { code: 'EPERM' }));`;
  const confined = await agent('confined', preloading(box, refusing));
  expect([await confined.sources('architecture'), engine().key]).toEqual([['README.md'], key]);
});

test('a record that is damaged, or names a process that is no engine, harms nothing', async () => {
  const { box, agent, engine } = checkout();
  const [user, bystander] = [await agent(), await agent()];
  await user.search('cart');
  for (const forge of [
    () => '{"id": ',
    (record: any) => JSON.stringify({ ...record, key: 'old', pid: bystander.pid }),
  ]) {
    const record = engine();
    process.kill(record.pid, 'SIGKILL');
    await expect.poll(() => isRunning(record.pid)).toBe(false);
    writeFileSync(join(box.data, 'engines', `${record.id}.json`), forge(record));
    expect(await user.sources('architecture')).toEqual(['README.md']);
  }
  expect(isRunning(bystander.pid)).toBe(true);
});

test('the engine outlives the server that started it, and ends within two minutes of its last client', async () => {
  const { box, agent, engine } = checkout();
  const ahead = join(box.folder, 'minutes-ahead');
  writeFileSync(ahead, '0');
  const env = inEngine(
    box,
    `const now = Date.now; Date.now = () => now() + 60_000 * require('fs').readFileSync(${JSON.stringify(ahead)}, 'utf8');`,
  );
  const [starter, other] = [await agent('starter', env), await agent('other')];
  await starter.search('cart');
  await other.search('cart');
  const { pid } = engine();
  const { listEngines } = await engineControl(box);
  const clients = async () => (await listEngines())[0]?.clients.map(({ name }) => name);
  process.kill(starter.pid, 'SIGKILL');
  await expect.poll(clients).toEqual(['other']);
  writeFileSync(ahead, '60');
  // Longer than the engine takes to look at the clock.
  await new Promise((resolve) => setTimeout(resolve, 4000));
  expect([await other.sources('architecture'), engine().pid]).toEqual([['README.md'], pid]);

  await other.client.close();
  await expect.poll(clients).toEqual([]);
  writeFileSync(ahead, '61.9');
  await expect.poll(() => isRunning(pid)).toBe(false);
  expect(readdirSync(join(box.data, 'engines'))).toEqual([]);
});

test.for(['its checkout is deleted', 'its record is deleted', 'its workspace is removed'])(
  'the engine ends when %s',
  async (event) => {
    const { box, root, agent, engine } = checkout();
    await box.run(['deckhand', 'workspace', 'add', root]);
    const user = await agent();
    await user.search('cart');
    await user.client.close();
    const { id, pid } = engine();
    if (event.includes('workspace')) await box.run(['deckhand', 'workspace', 'remove', root]);
    else rmSync(event.includes('checkout') ? root : join(box.data, 'engines', `${id}.json`), { recursive: true });
    await expect.poll(() => isRunning(pid)).toBe(false);
  },
);
