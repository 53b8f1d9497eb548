import { join } from 'node:path';
import { connect, forEachRepository, note, ours, report, sideBySide, timed } from './harness.js';
import { connectSerena } from './peers.js';
import { scratchWorkspace, sourceOf, symbolIn } from './repositories.js';

/** For a name that is defined several times, the answer is an error that lists them. */
const listOfNamesakes = (error) =>
  error.message.includes('"ambiguous_symbol"') ? error.message : Promise.reject(error);

/** Asks again for as long as the answer comes from a part of the index. */
async function whenWhole(ask) {
  const answer = await ask().catch((error) =>
    error.message.includes('Indexing is under way') ? error.message : Promise.reject(error),
  );
  return answer.includes('Indexing is under way') ? whenWhole(ask) : answer;
}

async function measure(repository) {
  const options = await scratchWorkspace(repository, 'ask');
  const path = sourceOf(options.cwd, 1000);
  if (!path.endsWith('.py')) return note('Serena is set up for Python only.');
  const symbol = symbolIn(join(options.cwd, path));
  const beside = { peerName: 'Serena', unit: 'ms', atMost: 0.5 };

  const [deckhand, serena] = [await connect(ours('deckhand', 'serve'), options), await connectSerena(options.cwd)];
  const intel = (input) => () => deckhand.invoke('code_intel', input);
  const theirs = (tool, input) => serena && (() => serena.call(tool, input));
  const naming = (work) => () =>
    timed(async () => {
      const answer = await work();
      if (!answer.includes(symbol)) throw new Error(`${symbol} is not in the answer: ${answer.slice(0, 500)}`);
    });
  report('spawn to initialize', { ours: deckhand.initializeMs, peer: serena?.initializeMs, ...beside });

  const finders = [
    () => whenWhole(intel({ action: 'get_symbol', symbol })).catch(listOfNamesakes),
    theirs('find_symbol', { name_path_pattern: symbol, include_body: true }),
  ];
  // Serena goes first, since it has started to index already.
  const peer = serena && (await naming(finders[1])());
  report('find a symbol, with no index yet', { ours: await naming(finders[0])(), peer, ...beside });

  for (const [name, contenders] of Object.entries({
    'find a symbol': finders,
    'outline of 1,000 lines': [
      intel({ action: 'outline', file_path: path }),
      theirs('get_symbols_overview', { relative_path: path }),
    ],
  })) {
    const [figure, typical] = await sideBySide(3, ...contenders.filter(Boolean).map((work) => () => timed(work)));
    report(name, { ours: figure, peer: typical, ...beside });
  }
  await Promise.all([deckhand.close(), serena?.close()]);
}

export const run = ({ repositories }) => forEachRepository(repositories, measure);
