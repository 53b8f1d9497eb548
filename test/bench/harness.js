import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { installedPackage } from './installed.js';

export { connect, connectOverHttp } from './mcp-clients.js';
export { forEachRepository, heading, note, report, table } from './output.js';

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'deckhand-bench-')));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 10 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

export const scratchFolder = () => mkdtempSync(join(scratch, 'run-'));

/** An environment with an empty home and data folder of its own, in which no model is downloaded. */
export function cleanEnvironment() {
  const home = join(scratchFolder(), 'home');
  mkdirSync(home);
  const { PATH, SystemRoot } = process.env;
  return {
    PATH,
    SystemRoot,
    HOME: home,
    USERPROFILE: home,
    DECKHAND_HOME: join(home, 'data'),
    DECKHAND_EMBEDDINGS: 'off',
  };
}

export const ours = (bin, ...args) => [process.execPath, join(installedPackage, 'dist', 'node', `${bin}.cjs`), ...args];

/** Runs a command to its end and gives its output. */
export const execute = ([command, ...args], options) =>
  execFileSync(command, args, { stdio: 'pipe', encoding: 'utf8', maxBuffer: Infinity, ...options });

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

export async function timed(work) {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

/** The median of each contender's figure. They take turns, so that a busy moment hits all alike. */
export async function sideBySide(rounds, ...contenders) {
  const samples = contenders.map(() => []);
  for (let round = -1; round < rounds; round += 1) {
    for (const [index, contender] of contenders.entries()) {
      const figure = await contender();
      if (round >= 0) samples[index].push(figure);
    }
  }
  return samples.map(median);
}

/** The median time of `work`, which gets the result of an untimed `prepare`. Slow work gets fewer rounds. */
export async function typicalTime(work, prepare, { budgetMs = 400, maxRounds = 51 } = {}) {
  const times = [];
  const deadline = performance.now() + budgetMs;
  while (
    times.length < (times[0] > 5 * budgetMs ? 1 : 3) ||
    (times.length < maxRounds && performance.now() < deadline)
  ) {
    const prepared = await prepare();
    times.push(await timed(() => work(prepared)));
  }
  return median(times);
}

export const residentMebibytes = (pid) => Number(execute(['ps', '-o', 'rss=', '-p', String(pid)])) / 1024;

/** The process ids of the engines that run for an environment. */
export function enginesOf({ DECKHAND_HOME }) {
  const folder = join(DECKHAND_HOME, 'engines');
  const records = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith('.json')) : [];
  return records.map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')).pid);
}

/** So that the next search starts cold. */
export async function stopEngines(env) {
  for (const pid of enginesOf(env)) process.kill(pid);
  while (enginesOf(env).length > 0) await sleep(10);
}

/** Stops a benchmark that would leave out a tool or a command without saying so. */
export function requireCases(names, cases) {
  const missing = names.filter((name) => !cases.some((label) => `${label} `.startsWith(`${name} `)));
  if (missing.length > 0) throw new Error(`Add a case, or the reason for having none, for: ${missing.join(', ')}.`);
}
