import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { claudeStandIn } from './claude-stand-in.js';
import { cleanEnvironment, execute, forEachRepository, median, ours, report, sideBySide, timed } from './harness.js';
import { peerCommand } from './peers.js';
import { scratchRepository, scratchWorkspace, sourceOf } from './repositories.js';

const ROUNDS = 9;
const limit = (name, figure, peer, unit = 'ms') =>
  report(name, { ours: figure, peer, peerName: 'limit', unit, atMost: 1 });

export async function connectedWorkspace(repository) {
  const options = await scratchWorkspace(repository, 'full');
  execute(ours('deckhand', 'setup', '--client', 'claude-code', '--yes'), options);
  return {
    options,
    newSession: (wrapper) => claudeStandIn(join(options.env.HOME, '.claude/settings.json'), options, wrapper),
  };
}

/** Waits for the background work on the checkpoints. */
export async function keeperDone({ cwd }) {
  while (execute(['ps', '-eww', '-o', 'args=']).includes(`keeper.cjs ${cwd}`)) await sleep(100);
}

export function diskMebibytes(folder) {
  const names = readdirSync(folder, { recursive: true });
  return names.reduce((sum, name) => sum + statSync(join(folder, name)).blocks / 2048, 0);
}

async function entireSession(repository) {
  const command = peerCommand('Entire');
  if (!command) return undefined;
  const options = { cwd: await scratchRepository(repository), env: cleanEnvironment() };
  options.env.PATH = `${dirname(command.at(-1))}:${options.env.PATH}`;
  for (const [key, value] of Object.entries({ name: 'Bench', email: 'bench@example.com' }))
    execute(['git', 'config', `user.${key}`, value], options);
  execute([...command, 'enable', '--agent', 'claude-code', '--telemetry=false'], options);
  const session = claudeStandIn(join(options.cwd, '.claude/settings.json'), options, command.slice(0, -1));
  session.start();
  return {
    session,
    wrapper: command.slice(0, -1),
    points: () => JSON.parse(execute([...command, 'rewind', '--list'], options)),
  };
}

async function measure(repository) {
  const { options, newSession } = await connectedWorkspace(repository);
  const deckhand = (...args) => execute(ours('deckhand', ...args), options);
  const path = sourceOf(options.cwd, 1000);
  const first = newSession();
  const startedAt = performance.now();
  limit('First start and first prompt together', first.start() + first.prompt(), 2000);
  await keeperDone(options);
  report('Until the first checkpoint is packed', { ours: (performance.now() - startedAt) / 1000, unit: 's' });
  report('Data folder then', { ours: diskMebibytes(options.env.DECKHAND_HOME), unit: 'MiB' });
  first.stop();

  const times = new Map();
  const add = (name, ms) => times.set(name, [...(times.get(name) ?? []), ms]);
  let session;
  for (let round = 0; round < ROUNDS; round += 1) {
    session = newSession();
    add('Start, with accounts to give', session.start());
    for (const stop of ['Stop that reminds', 'Stop']) {
      add('Prompt', session.prompt());
      for (const [when, ms] of Object.entries(session.edit(path))) add(`${when} an edit`, ms);
      for (const [when, ms] of Object.entries(session.shell(path))) add(`${when} a command`, ms);
      add(stop, session.stop());
    }
  }
  for (const [name, samples] of times) limit(`Hook: ${name.toLowerCase()}`, median(samples), 300);

  const entire = await entireSession(repository);
  // Both enter a namespace with no network, so that both pay for it.
  const own = newSession(entire?.wrapper);
  own.start();
  const turns = [own, ...(entire ? [entire.session] : [])].map((each) => () => each.turn(path));
  const [figure, peer] = await sideBySide(ROUNDS, ...turns);
  if (entire && entire.points().length < ROUNDS) throw new Error('Entire took no checkpoints.');
  report('All hooks of a turn with one edit', { ours: figure, peer, peerName: 'Entire', unit: 'ms', atMost: 0.15 });

  report('`rewind --yes` of ten turns', { ours: await timed(() => deckhand('rewind', own.id, '--yes')), unit: 'ms' });
  const { turns: shown } = JSON.parse(deckhand('sessions', 'show', own.id, '--json')).session;
  if (!shown.every(({ files }) => files[0]?.rewound)) throw new Error('A turn was not rewound.');
}

export const run = ({ repositories }) => forEachRepository(repositories, measure);
