import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { finishedJob } from '../support/mcp';
import { sandbox, writeFiles } from '../support/sandbox';
import { privateDisk, usedWorkspace } from './support';

const CASES = [
  ['full', 'before the server starts'],
  ['full', 'while it runs'],
  ['read-only', 'before the server starts'],
];

test.for(CASES)('a data folder that is %s %s stops writes, and no read', async ([fault, when], context) => {
  const box = sandbox();
  const disk = await privateDisk(context, box, box.data);
  const { root, connect } = await usedWorkspace(box);
  const running = when === 'while it runs' ? await connect() : undefined;
  await Promise.all([running?.recall(), running?.search('cart')]);
  if (fault === 'full') disk.fill();
  else disk.remount('ro');
  const agent = running ?? (await connect());

  writeFiles(root, { 'src/refund.ts': 'export function refundOrder() {}\n' });
  expect((await agent.recall()).handoff.summary).toBe('first');
  expect((await agent.call('memory_history', { project_path: root })).handoffs).toHaveLength(1);
  expect((await agent.search('refundOrder')).results[0].source).toBe('src/refund.ts');
  expect((await agent.invoke('code_intel', { action: 'get_symbol', symbol: 'refundOrder' })).path).toBe(
    'src/refund.ts',
  );
  expect((await agent.invoke('read_files', { paths: ['README.md'] })).files[0].content).toContain('Shop');
  expect((await agent.call('get_capabilities')).access).toBe('full');
  expect((await box.run(['handoff', 'show'], { cwd: root })).stdout).toContain('first');

  const refused = { error: { code: 'io_error', action: expect.stringMatching(/space|write/) } };
  expect(await agent.invoke('terminal_exec', { command: 'echo unrecorded' })).toMatchObject(refused);
  expect(await agent.save('refused')).toMatchObject(refused);
  expect(await agent.edit('README.md', 'small', 'large')).toMatchObject(refused);
  expect(await agent.call('regenerate_docs', { target: 'search-index' })).toMatchObject(refused);
  expect((await box.run(['handover', 'reindex'], { cwd: root })).code).not.toBe(0);

  if (fault === 'full') disk.free();
  else disk.remount('rw');
  expect((await agent.invoke('terminal_exec', { command: 'echo fine' })).stdout).toBe('fine\n');
  expect((await agent.save('second')).ok).toBe(true);
  expect((await agent.edit('README.md', 'small', 'large')).ok).toBe(true);
  expect((await (await connect()).recall()).handoff.summary).toBe('second');
});

test('a save after the data folder was deleted goes to the new one', async () => {
  const { box, root, connect } = await usedWorkspace();
  const agent = await connect();
  await Promise.all([agent.recall(), agent.search('cart'), agent.edit('README.md', 'small', 'large')]);
  // The record of those calls may still be on its way into the folder.
  await vi.waitFor(() => rmSync(box.data, { recursive: true }));

  expect((await agent.save('afterwards')).ok).toBe(true);
  expect((await (await connect()).recall()).handoff.summary).toBe('afterwards');
  await box.run(['deckhand', 'workspace', 'add', root]);
  const { change_id } = await agent.edit('README.md', 'large', 'huge');
  expect((await (await connect()).invoke('undo_edit', { change_id })).ok).toBe(true);
});

test('a database that is moved away while in use does not share its log with the next one', async () => {
  const { box, connect } = await usedWorkspace();
  const [one, other] = [await connect(), await connect()];
  await Promise.all([one.save('old'), other.save('old too')]);
  renameSync(join(box.data, 'memory.db'), join(box.data, 'away.db'));
  expect([(await one.save('new')).id, (await other.save('newer')).id]).toEqual([1, 2]);
});

test('a deleted index is rebuilt before it is trusted, whoever started the new one', async () => {
  const { box, connect } = await usedWorkspace();
  const [one, other] = [await connect(), await connect()];
  await one.search('cart');
  const [name] = readdirSync(join(box.data, 'indexes')).toSorted();
  rmSync(join(box.data, 'indexes'), { recursive: true });
  writeFiles(join(box.data, 'indexes'), { [name]: '' });
  expect((await one.invoke('code_intel', { action: 'get_symbol', symbol: 'checkout' })).path).toBe('src/cart.ts');
  expect((await other.search('chargeInvoice')).results[0].source).toBe('src/billing.ts');
});

function overwrite(file: string, offset: number) {
  writeFileSync(file, readFileSync(file).fill('damage', offset));
  for (const suffix of ['-wal', '-shm']) rmSync(file + suffix, { force: true });
}

// Damage to the header shows on opening, and damage further in only at the query that meets it.
test.for([0, 4096])('databases overwritten from byte %i on are replaced, but never memory', async (offset) => {
  const { box, root, connect } = await usedWorkspace();
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'ask']);
  let round = 0;
  async function useEach(agent: Awaited<ReturnType<typeof connect>>) {
    const job = await agent.call('regenerate_docs', { target: 'search-index' });
    const answers = [
      job.ok ? await finishedJob(agent, job.jobId) : job,
      await agent.invoke('create_file', { path: `new-${(round += 1)}.txt` }),
      await agent.invoke('terminal_exec', { command: 'true' }),
    ];
    return answers.map(({ error }) => error?.code ?? 'ok');
  }
  const working = ['ok', 'ok', 'approval_required'];
  const first = await connect();
  expect(await useEach(first)).toEqual(working);
  await first.client.close();
  for (const name of ['jobs', 'changes', 'approvals', 'activity', 'memory'])
    overwrite(join(box.data, `${name}.db`), offset);
  const damaged = readFileSync(join(box.data, 'memory.db'));

  const agent = await connect();
  for (const [index, code] of (await useEach(agent)).entries())
    expect([working[index], 'DATABASE_DAMAGED']).toContain(code);
  expect(await useEach(agent)).toEqual(working);
  const named = {
    code: 'DATABASE_DAMAGED',
    message: expect.stringContaining('memory.db'),
    action: expect.stringContaining('backup'),
  };
  for (const answer of [await agent.recall(), await agent.save('more'), await agent.recall()]) {
    expect(answer.error).toMatchObject(named);
  }
  await agent.client.close();
  expect(readFileSync(join(box.data, 'memory.db')).equals(damaged)).toBe(true);
  expect(readFileSync(join(box.data, 'activity.db')).includes('damagedamage')).toBe(false);
});

test.for(['{"version": 1, "workspaces": [', '\0\0\0\0', '[]'])(
  'settings of %j are named and left as they are',
  async (text) => {
    const { box, root, connect } = await usedWorkspace();
    writeFiles(box.data, { 'settings.json': text });
    const agent = await connect();
    expect((await agent.edit('README.md', 'small', 'large')).error.code).toBe('SETTINGS_INVALID');
    expect((await box.run(['deckhand', 'workspace', 'add', root])).stderr).toContain('settings.json');
    expect(readFileSync(join(box.data, 'settings.json'), 'utf8')).toBe(text);
  },
);
