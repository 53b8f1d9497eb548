import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { chromium } from 'playwright-core';
import { connect, execute, forEachRepository, median, note, ours, report, timed } from './harness.js';
import { installedPackage } from './installed.js';
import { scratchWorkspace } from './repositories.js';

const ROWS = 100_000;
const ROUNDS = 5;
const SETTLE_MS = 15_000;
const IDLE_MS = 20_000;
const FRAMES = 240;

const against = (name, figure, limit, unit) =>
  report(name, { ours: figure, peer: limit, peerName: 'limit', unit, atMost: 1 });

const findChromium = () =>
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);

/** Checks on every frame, since a locator's wait backs off to half a second. */
const shows = (page, text) => page.waitForFunction((wanted) => document.body?.innerText.includes(wanted), text);

/** From the command to an Overview that shows the stored handoff, in a browser that is already running. */
async function openPanel(browser, env) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 860 } });
  const startedAt = performance.now();
  const [command, ...args] = ours('deckhand', 'panel', '--no-open');
  const child = spawn(command, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const stop = () => child.kill();
  process.on('exit', stop);
  child.on('exit', () => process.off('exit', stop));
  await page.goto(String(await once(child.stdout, 'data')).trim(), { waitUntil: 'commit' });
  await shows(page, 'Next actions');
  const usableMs = performance.now() - startedAt;
  return { page, pid: child.pid, usableMs, close: () => page.close().then(() => child.kill() && once(child, 'exit')) };
}

async function gzippedScriptKilobytes(page) {
  const urls = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const files = urls
    .filter((url) => url.endsWith('.js'))
    .map((url) => join(installedPackage, 'dist/renderer', new URL(url).pathname));
  return files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0) / 1000;
}

/** Of a process and all below it. */
function cpuMilliseconds(pid) {
  const threads = readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}`);
  const own = threads.map((thread) => Number.parseInt(readFileSync(`${thread}/schedstat`, 'utf8')) / 1e6);
  const children = threads.flatMap((thread) => readFileSync(`${thread}/children`, 'utf8').match(/\d+/g) ?? []);
  return [...own, ...children.map(cpuMilliseconds)].reduce((sum, time) => sum + time, 0);
}

/** Returns a reader of one of the page's CPU clocks, in milliseconds. */
async function pageClock(page, clock) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  return async () =>
    1000 * (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === clock).value;
}

async function idlePercent({ page, pid }) {
  const pageTime = await pageClock(page, 'ProcessTime');
  const used = async () => cpuMilliseconds(pid) + (await pageTime());
  // Each process collects its start-up garbage once in its first seconds, which is not idling.
  await sleep(SETTLE_MS);
  const before = await used();
  await sleep(IDLE_MS);
  return (100 * ((await used()) - before)) / IDLE_MS;
}

/** Copies a table's newest row, with `changes`, until there are `ROWS`. */
function multiply(file, table, changes) {
  const database = new Database(file);
  const columns = database.pragma(`table_info(${table})`).map(({ name }) => changes[name] ?? name);
  database.exec(
    `WITH RECURSIVE numbers (n) AS (SELECT count(*) FROM ${table} UNION ALL SELECT n + 1 FROM numbers WHERE n < ${ROWS - 1})
     INSERT INTO ${table} SELECT ${columns} FROM (SELECT * FROM ${table} ORDER BY id DESC LIMIT 1), numbers`,
  );
  database.close();
}

/** Runs in the page: scrolls three rows a frame from the middle, then jumps about as a dragged scroll bar does. */
async function scroll(list, frames) {
  const nextFrame = () => new Promise(requestAnimationFrame);
  function isDrawn() {
    const { left, top, bottom } = list.getBoundingClientRect();
    const rows = [top + 5, bottom - 5].map((y) => document.elementFromPoint(left + 5, y)?.closest('[role=option]'));
    return rows.every((row) => row && !row.querySelector('.skeleton'));
  }
  async function jump(share) {
    const startedAt = performance.now();
    list.scrollTop = share * list.scrollHeight;
    do await nextFrame();
    while (!isDrawn());
    return performance.now() - startedAt;
  }
  const jumps = [];
  for (const share of [0.9, 0.1, 1, 0.3, 0.5]) jumps.push(await jump(share));
  const intervals = [];
  let blank = 0;
  for (let last = await nextFrame(); intervals.length < frames; last += intervals.at(-1)) {
    blank += isDrawn() ? 0 : 1;
    list.scrollTop += 150;
    intervals.push((await nextFrame()) - last);
  }
  return { jumps, intervals, blank };
}

async function measureScrolling(page, screen) {
  await page.getByRole('navigation', { name: 'Screens' }).getByRole('button', { name: screen }).click();
  await page.locator(`[aria-setsize="${ROWS}"]`).first().waitFor();
  const mainThreadTime = await pageClock(page, 'ThreadTime');
  const before = await mainThreadTime();
  const { jumps, intervals, blank } = await page.getByRole('listbox').evaluate(scroll, FRAMES);
  against(`${screen}: main-thread CPU per frame`, ((await mainThreadTime()) - before) / FRAMES, 8, 'ms');
  against(
    `${screen}: frame, 95th percentile`,
    intervals.toSorted((a, b) => a - b)[Math.floor(0.95 * FRAMES)],
    20,
    'ms',
  );
  report(`${screen}: frames with a row still loading`, { ours: (100 * blank) / FRAMES, unit: '%' });
  report(`${screen}: jump to any row`, { ours: median(jumps), unit: 'ms' });
}

/** Runs in the page: from the click to a screen with nothing left loading. */
async function open(link, screen) {
  const startedAt = performance.now();
  link.click();
  do await new Promise(requestAnimationFrame);
  while (document.querySelector('h1')?.textContent !== screen || document.querySelector('main .skeleton'));
  return performance.now() - startedAt;
}

async function measureScreens(page) {
  const links = await page.getByRole('navigation', { name: 'Screens' }).getByRole('button').all();
  for (const link of links.toReversed()) {
    const screen = (await link.innerText()).replace(/\s*\d+$/, '');
    report(`${screen}: first opening`, { ours: await link.evaluate(open, screen), unit: 'ms' });
  }
}

async function measure(browser, repository) {
  const { cwd, env } = await scratchWorkspace(repository, 'ask');
  const agent = await connect(ours('deckhand', 'serve'), { cwd, env });
  const save = (summary) => agent.call('memory_save', { project_path: cwd, summary, next_actions: 'Add refunds' });
  await save('Tax is done.');

  const starts = [];
  let panel;
  for (let round = 0; round < ROUNDS; round += 1) {
    await panel?.close();
    panel = await openPanel(browser, env);
    starts.push(panel.usableMs);
  }
  const { page } = panel;
  against('command to a usable Overview', median(starts), 1000, 'ms');
  // Waits its turn behind the panel's own indexing, which then has a moment to end.
  execute(ours('handover', 'reindex'), { cwd, env });
  await sleep(6000);
  against('first-load script, gzipped', await gzippedScriptKilobytes(page), 200, 'kB');
  if (process.platform === 'linux') against('idle CPU: core, children and page', await idlePercent(panel), 1, '%');

  await measureScreens(page);

  const changes = {
    handoff: (mark) => save(mark),
    'tool call': (mark) => agent.call('search_text', { query: mark }),
  };
  for (const [name, change] of Object.entries(changes)) {
    const delays = [];
    for (let round = 0; round < 3 * ROUNDS; round += 1) {
      const mark = `${name} number ${round}.`;
      // Spreads the changes over the store's polling interval.
      await sleep(100 + 7 * round);
      await change(mark);
      delays.push(await timed(() => shows(page, mark)));
    }
    against(`another process's ${name} on screen`, median(delays), 300, 'ms');
  }
  await agent.close();

  multiply(join(env.DECKHAND_HOME, 'activity.db'), 'calls', { id: 'NULL' });
  const older = { id: 'NULL', position: 'n', based_on: 'NULL', summary: "'Finished step ' || n" };
  multiply(join(env.DECKHAND_HOME, 'memory.db'), 'handoffs', older);
  for (const screen of ['Activity', 'Memory']) await measureScrolling(page, screen);
  await panel.close();
}

export async function run({ repositories }) {
  const executablePath = findChromium();
  if (!executablePath) return note('Chromium is absent: `apt-get install chromium`.');
  const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
  await forEachRepository(repositories, (repository) => measure(browser, repository)).finally(() => browser.close());
}
