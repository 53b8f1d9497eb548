import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, enginesOf, forEachRepository, median, note, ours, report, stopEngines, timed } from './harness.js';
import { scratchWorkspace, sourceOf } from './repositories.js';
import { MODEL, QUERIES } from './search-cases.js';

const SERVERS = 10;
const SETTLE_MS = 1000;

/** Pages that processes share, such as Node's own code, are divided among them, so the figures can be added. */
const proportionalMebibytes = (pids) =>
  pids.reduce(
    (sum, pid) => sum + /^Pss:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))[1] / 1024,
    0,
  );

const search = async (server, query) => JSON.parse(await server.call('semantic_search', { query }));

async function startAgent(options) {
  const server = await connect(ours('deckhand', 'serve'), options);
  await server.request('tools/list');
  return server;
}

/** The engine makes the index and its vectors itself, as it does for an agent in a project that nobody has indexed. */
async function measureFirstIndex(options) {
  const server = await startAgent(options);
  const waits = [];
  const ms = await timed(async () => {
    for (let answer; !answer || answer.partial || /so far|loading/.test(answer.note); await sleep(200))
      waits.push(await timed(async () => (answer = await search(server, QUERIES[0]))));
  });
  report('no index yet: the longest wait of a search', {
    ours: Math.max(...waits) / 1000,
    peer: 15,
    peerName: 'limit',
    unit: 's',
    atMost: 1,
  });
  report('no index yet: until index and vectors are whole', { ours: ms / 1000, unit: 's' });
  await sleep(SETTLE_MS);
  report("no index yet: the engine's memory then", {
    ours: proportionalMebibytes(enginesOf(options.env)),
    unit: 'MiB',
  });
  await server.close();
  await stopEngines(options.env);
}

async function measureSharing(options) {
  const servers = [];
  for (let n = 0; n < SERVERS; n += 1) servers.push(await startAgent(options));
  const memory = () =>
    sleep(SETTLE_MS).then(() => proportionalMebibytes([...servers.map(({ pid }) => pid), ...enginesOf(options.env)]));
  const idle = await memory();
  const firsts = [];
  for (const [n, server] of servers.entries())
    firsts.push(await timed(() => search(server, QUERIES[n % QUERIES.length])));
  report('ten idle servers', { ours: idle, unit: 'MiB' });
  const used = await memory();
  report('ten that have each searched, with the engine', {
    ours: used,
    peer: idle,
    peerName: 'ten idle',
    unit: 'MiB',
    atMost: 1.5,
  });
  report('the same', { ours: used, peer: 1e9 / 2 ** 20, peerName: 'limit', unit: 'MiB', atMost: 1 });
  report("the first agent's first search", { ours: firsts[0], unit: 'ms' });
  report("a later agent's first search", {
    ours: median(firsts.slice(1)),
    peer: firsts[0],
    peerName: "the first agent's",
    unit: 'ms',
    atMost: 0.2,
  });
  return servers;
}

async function measureNeighbours([one, other], cwd) {
  const path = join(cwd, sourceOf(cwd, 1000));
  const text = readFileSync(path, 'utf8');
  async function afterEach(change) {
    const times = [];
    for (let round = 0; round < 7; round += 1) {
      change(round);
      times.push(await timed(() => search(one, QUERIES[0])));
    }
    return median(times);
  }
  report('a search after an edit', {
    ours: await afterEach((round) => writeFileSync(path, text + '\n'.repeat(round + 1))),
    unit: 'ms',
  });
  report('a search after a new file', {
    ours: await afterEach((round) => writeFileSync(join(cwd, `new${round}.py`), 'x = 1')),
    unit: 'ms',
  });

  let isMapped = false;
  const mapping = timed(() => other.invoke('code_intel', { action: 'repo_map', query: 'test get set' })).finally(
    () => (isMapped = true),
  );
  const waits = [];
  while (!isMapped) waits.push(await timed(() => search(one, QUERIES[0])));
  report('the first repo_map, with searches beside it', { ours: await mapping, unit: 'ms' });
  report('the slowest of those searches', { ours: Math.max(...waits), unit: 'ms' });
}

async function measure(repository) {
  const options = await scratchWorkspace(repository, 'ask');
  if (existsSync(MODEL)) options.env.DECKHAND_EMBEDDINGS = MODEL;
  await measureFirstIndex(options);
  const servers = await measureSharing(options);
  await measureNeighbours(servers, options.cwd);
  await Promise.all(servers.map((server) => server.close()));
  await stopEngines(options.env);
  rmSync(options.env.DECKHAND_HOME, { recursive: true });
}

export async function run({ repositories }) {
  if (process.platform !== 'linux') return note('Shared memory is measured on Linux only.');
  return forEachRepository(repositories, measure);
}
