import { existsSync } from 'node:fs';
import { rgPath } from '@vscode/ripgrep';
import {
  cleanEnvironment,
  residentMebibytes,
  connect,
  execute,
  forEachRepository,
  median,
  note,
  ours,
  report,
  sideBySide,
  stopEngines,
  enginesOf,
  timed,
} from './harness.js';
import { sembleStarter } from './peers.js';
import { scratchRepository, scratchWorkspace } from './repositories.js';
import { MODEL, QUERIES } from './search-cases.js';

async function medianOverQueries(ask) {
  const times = [];
  for (const query of QUERIES) times.push(await ask(query));
  return median(times);
}

async function compareSearch(name, cwd, env) {
  const server = await connect(ours('handover', 'serve'), { cwd, env });
  const ask = (query) => timed(() => server.call('semantic_search', { query }));
  report(`${name}, the first, which starts the engine`, { ours: await ask(QUERIES[0]), unit: 'ms' });
  const [figure, peer] = await sideBySide(
    15,
    () => medianOverQueries(ask),
    () => timed(() => execute([rgPath, '-n', 'error|deprecat', '-c', '.'], { cwd })),
  );
  report(name, { ours: figure, peer, peerName: 'ripgrep', unit: 'ms', atMost: 0.3 });
  await server.close();
  await stopEngines(env);
}

async function measureEmbedding(cwd, lexicalEnv) {
  if (!existsSync(MODEL)) return note('The embedding model is absent: .ci/parts/embedding-model.sh downloads it.');
  const env = { ...lexicalEnv, DECKHAND_EMBEDDINGS: MODEL };
  let embedded;
  const ms = await timed(
    () => ({ embedded } = JSON.parse(execute(ours('handover', 'reindex', '--json'), { cwd, env }))),
  );
  report('passages embedded, preparing the model included', { ours: (1000 * embedded) / ms, unit: 'a second' });
  await compareSearch('search by words and meaning', cwd, env);
}

/** From a new process to a search by words and meaning: with no index, with a stored one, and then in the same server. */
async function compareWithSemble(cwd) {
  const startSemble = existsSync(MODEL) && sembleStarter(cwd);
  if (!startSemble) return;
  const env = { ...cleanEnvironment(), DECKHAND_EMBEDDINGS: MODEL };
  // Preparing the model happens once for a machine, as downloading theirs does.
  execute(ours('handover', 'reindex'), { cwd: await scratchRepository(), env });
  const contenders = [
    { start: () => connect(ours('handover', 'serve'), { cwd, env }), tool: 'semantic_search', input: {} },
    // By default it would index only code, and give five results.
    { start: startSemble, tool: 'search', input: { repo: cwd, content: 'all', top_k: 10 } },
  ];
  const [deckhand] = contenders;
  const ask = (contender, query) =>
    timed(async () => {
      const answer = await contender.server.call(contender.tool, { query, ...contender.input });
      const proof = contender === deckhand && query === QUERIES[0] ? '"mode":"hybrid"' : '"results"';
      if (!answer.includes(proof)) throw new Error(answer.slice(0, 500));
    });
  async function restart(contender) {
    await contender.server?.close();
    await stopEngines(env);
    return timed(async () => {
      contender.server = await contender.start();
      await ask(contender, QUERIES[0]);
    });
  }
  const show = (name, [figure, peer]) =>
    report(name, { ours: figure, peer, peerName: 'semble', unit: 'ms', atMost: 0.5 });
  const compare = async (name, rounds, measure) =>
    show(name, await sideBySide(rounds, ...contenders.map((contender) => () => measure(contender))));

  const indexingMs = await timed(() => execute(ours('handover', 'reindex'), { cwd, env }));
  show('index, embed and search', [indexingMs + (await restart(deckhand)), await restart(contenders[1])]);
  await compare('start and search a stored index', 3, restart);
  await restart(deckhand);
  await compare('search', 5, (contender) => medianOverQueries((query) => ask(contender, query)));
  const [server, peer] = contenders.map((contender) => residentMebibytes(contender.server.pid));
  const figure = server + residentMebibytes(enginesOf(env)[0]);
  report("one server's memory with its engine's", { ours: figure, peer, peerName: 'semble', unit: 'MiB' });
  await Promise.all(contenders.map((contender) => contender.server.close()));
  await stopEngines(env);
}

async function measure(repository) {
  const { cwd, env } = await scratchWorkspace(repository, 'ask');
  execute(ours('handover', 'reindex'), { cwd, env });
  await compareSearch('search by words', cwd, env);
  await measureEmbedding(cwd, env);
  await compareWithSemble(cwd);
}

export const run = ({ repositories }) => forEachRepository(repositories, measure);
