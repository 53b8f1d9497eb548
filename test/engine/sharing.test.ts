import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';
import { serveOverHttp } from '../faults/support';
import { connectEntry, connectHttp, newClient } from '../support/mcp';
import { git, SAMPLE_FILES, sandbox, writeFiles } from '../support/sandbox';
import { onLinux, onPosix } from '../support/systems';
import { checkout, engineControl, enginesOf, inEngine } from './support';

test('ten servers that search at once start one engine, and nothing else starts any', async () => {
  const { box, agent } = checkout();
  const starts = join(box.folder, 'starts');
  const env = inEngine(box, `require('fs').appendFileSync(${JSON.stringify(starts)}, 'x');`);
  const agents = await Promise.all(Array.from({ length: 10 }, (_, n) => agent(`agent-${n}`, env)));
  await agents[0].invoke('read_files', { paths: ['README.md'] });
  await agents[0].invoke('code_intel', { action: 'outline', file_path: 'src/cart.ts' });
  expect(enginesOf(box)).toEqual([]);

  const found = await Promise.all(agents.map(({ sources }) => sources('architecture')));
  expect(found).toEqual(agents.map(() => ['README.md']));
  expect(readFileSync(starts, 'utf8')).toBe('x');
  const [engine, ...others] = await (await engineControl(box)).listEngines();
  expect([engine.files, engine.answering, others]).toEqual([3, true, []]);
  expect(engine.clients.toSorted((a, b) => a.name.localeCompare(b.name))).toEqual(
    agents.map(({ pid }, n) => ({ name: `agent-${n}`, pid })),
  );
}, 120_000);

test('each edit is seen by the very next search of another client', async () => {
  const { box, root, agent } = checkout({ 'zoo.js': 'const animal0 = 1;\n' });
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'full']);
  const [one, other] = [await agent('one'), await agent('other')];
  const words = ['animal0', 'zebra', 'okapi', 'tapir', 'ibex', 'lemur', 'gnu', 'yak'];
  for (const [n, word] of words.slice(1).entries()) {
    const [writer, reader] = n % 2 ? [one, other] : [other, one];
    // The writer's own search is under way while the file changes.
    const overlapping = writer.search(words[n]);
    expect((await writer.edit('zoo.js', words[n], word)).ok).toBe(true);
    expect(await reader.sources(word)).toEqual(['zoo.js']);
    expect((await reader.invoke('code_intel', { action: 'get_symbol', symbol: word })).path).toBe('zoo.js');
    expect((await overlapping).ok).toBe(true);
  }
});

test('a worktree has an engine of its own', async () => {
  const { box, root, agent } = checkout();
  git(root, 'worktree', 'add', '../tree');
  const tree = writeFiles(join(box.folder, 'tree'), { 'zoo.py': 'zebra = 1' });
  const inTree = await connectEntry({
    command: process.execPath,
    args: box.commandLine(['deckhand', 'serve'])[1],
    env: box.env,
    cwd: tree,
  });
  expect((await inTree.call('semantic_search', { query: 'zebra' })).total).toBe(1);
  expect(await (await agent()).sources('zebra')).toEqual([]);
  expect(
    enginesOf(box)
      .map((engine) => engine.root)
      .toSorted(),
  ).toEqual([root, tree].toSorted());
});

test("each client's own variables count, whoever started the engine", async () => {
  const { box, agent } = checkout({ ...SAMPLE_FILES, 'notes/zoo.md': '# Zebra\n' });
  const [starter, other] = [
    await agent('starter', { HANDOVER_OUTPUT: 'notes' }),
    await agent('other', { DECKHAND_EMBEDDINGS: 'no model' }),
  ];
  for (let round = 0; round < 2; round += 1) {
    expect(await starter.search('zebra')).toMatchObject({ total: 0, note: 'Embeddings are turned off.' });
    expect(await other.sources('zebra')).toEqual(['notes/zoo.md']);
  }
  await expect.poll(async () => (await other.search('zebra')).note).toContain('no model could not be loaded');
  expect(enginesOf(box)).toHaveLength(1);
});

test.runIf(onLinux)("the engine has none of its starter's keys", async () => {
  const { agent, engine } = checkout();
  await (await agent('starter', { OPENAI_API_KEY: 'not-for-others' })).search('cart');
  const variables = readFileSync(`/proc/${engine().pid}/environ`, 'utf8');
  expect([variables.includes('HOME='), variables.includes('not-for-others')]).toEqual([true, false]);
});

test('each session of an HTTP server is a client until it ends', async () => {
  const { box, root } = checkout();
  const { url, token } = await serveOverHttp(box, root);
  const sessions = await Promise.all(['one', 'two'].map((name) => connectHttp(url, token, newClient(name))));
  for (const session of sessions) await session.call('semantic_search', { query: 'cart' });
  const { listEngines } = await engineControl(box);
  const names = async () => (await listEngines())[0].clients.map(({ name }) => name);
  expect(await names()).toEqual(['one', 'two']);
  await (sessions[0].client.transport as any).terminateSession();
  await expect.poll(names).toEqual(['two']);
});

test('the search command uses a running engine, and leaves none behind', async () => {
  const { box, root: cwd, agent, engine } = checkout();
  await box.run(['handover', 'reindex'], { cwd });
  const search = async () => (await box.run(['handover', 'search', 'architecture'], { cwd })).stdout;
  const alone = await search();
  expect([alone, enginesOf(box)]).toEqual([expect.stringContaining('README.md'), []]);

  await (await agent()).search('cart');
  const joinedAt = () => statSync(join(box.data, 'engines', `${engine().id}.json`)).mtimeMs;
  const before = joinedAt();
  expect(await search()).toBe(alone);
  expect(joinedAt()).toBeGreaterThan(before);
});

/** A copy of the built programs, and the way to make it another build. */
function secondInstall(folder: string) {
  for (const name of ['node', 'wasm'])
    cpSync(join(projectRoot, 'dist', name), join(folder, 'dist', name), { recursive: true });
  symlinkSync(join(projectRoot, 'node_modules'), join(folder, 'node_modules'), 'junction');
  const programs = join(folder, 'dist', 'node');
  async function rebuild() {
    const { BUILD_ID } = await import('../../build/build-id.js');
    for (const file of readdirSync(programs).map((name) => join(programs, name)))
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll(BUILD_ID, 'another build'));
  }
  return { script: join(programs, 'deckhand.cjs'), rebuild };
}

test('another build gets an engine of its own, and a server that an update overtook works without one', async () => {
  const { box, root: cwd, agent, engine } = checkout();
  const { script, rebuild } = secondInstall(join(box.folder, 'install'));
  const serve = (name: string) =>
    connectEntry({ command: process.execPath, args: [script, 'serve'], env: box.env, cwd }, newClient(name));
  const first = async ({ call }: any) => (await call('semantic_search', { query: 'architecture' })).results[0].source;
  const { listEngines, stopEngine } = await engineControl(box);
  const clients = async () => (await listEngines()).map((each) => each.clients.map(({ name }) => name));

  const overtaken = await serve('overtaken');
  await first(overtaken);
  await rebuild();
  await stopEngine(engine().id);
  expect([await first(overtaken), await clients()]).toEqual(['README.md', []]);

  expect([await first(await agent('ours')), await first(await serve('other'))]).toEqual(['README.md', 'README.md']);
  expect(await clients()).toEqual([['ours'], ['other']]);
});

test.runIf(onPosix).for(['data', 'long-'.repeat(25)])(
  'only the user can open the socket of the data folder %s',
  async (name) => {
    const box = sandbox();
    box.data = box.env.DECKHAND_HOME = join(box.home, name);
    const { agent, engine } = checkout(SAMPLE_FILES, box);
    expect(await (await agent()).sources('architecture')).toEqual(['README.md']);
    const { address, id } = engine();
    const modes = [dirname(address), address, join(box.data, 'engines', `${id}.json`)].map(
      (path) => statSync(path).mode & 0o777,
    );
    expect(modes).toEqual([0o700, 0o600, 0o600]);
    expect(Buffer.byteLength(address)).toBeLessThan(104);
    await (await engineControl(box)).stopEngine(id);
    expect(statSync(address, { throwIfNoEntry: false })).toBeUndefined();
  },
);

test('a connection without the key gets nothing, and garbage harms no one', async () => {
  const { agent, engine } = checkout();
  const user = await agent();
  await user.search('cart');
  const { address, pid } = engine();
  const socket = connect(address);
  const lines = createInterface({ input: socket });
  for (const a of [
    ['greet', ['a guess']],
    ['status', []],
    ['search', [{ query: 'cart', limit: 1 }]],
  ]) {
    socket.write(`${JSON.stringify({ t: 'q', i: '1', m: 'call', a })}\n`);
    expect(JSON.parse((await once(lines, 'line'))[0]).r.ok).toBe(false);
  }
  for (const garbage of ['GET / HTTP/1.1\n', 'null\n', '{"t":"q","i":"1","m":"call"}\n"'])
    await once(connect(address).end(garbage).resume(), 'close');
  socket.destroy();
  expect([await user.sources('architecture'), engine().pid]).toEqual([['README.md'], pid]);
});
