import { execute, forEachRepository, ours, report, timed } from './harness.js';
import { connectedWorkspace, diskMebibytes, keeperDone } from './sessions.bench.js';

const TURNS = 1000;

async function measure(repository) {
  const { options, newSession } = await connectedWorkspace(repository);
  const session = newSession();
  const sources = execute(['git', 'ls-files', '*.py', '*.js', '*.ts', '*.go', '*.php'], options).trim().split('\n');
  session.start();
  await keeperDone(options);
  const before = diskMebibytes(options.env.DECKHAND_HOME);
  // Every edit is to another file where there are enough, which leaves packing least to save.
  const times = Array.from({ length: TURNS }, (_, turn) => session.turn(sources[(turn * 7) % sources.length]));
  await keeperDone(options);
  const added = diskMebibytes(options.env.DECKHAND_HOME) - before;
  report('Disk added by 1,000 turns', { ours: added, peer: 50, peerName: 'limit', unit: 'MiB', atMost: 1 });
  const mean = (some) => some.reduce((sum, ms) => sum + ms) / some.length;
  report('Hooks of one of the last 100 turns', {
    ours: mean(times.slice(-100)),
    peer: mean(times.slice(0, 100)),
    peerName: 'the first 100',
    unit: 'ms',
  });
  for (const words of [
    ['sessions', 'show'],
    ['sessions', 'diff'],
    ['rewind', '--yes'],
  ]) {
    const ms = await timed(() => execute(ours('deckhand', ...words, session.id), options));
    report(`\`${words.join(' ')}\` of them all`, { ours: ms, unit: 'ms' });
  }
  if (execute(['git', 'status', '--porcelain'], options)) throw new Error('The rewind left changes.');
}

export const run = ({ repositories }) => forEachRepository(repositories, measure);
