import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { projectRoot } from '../aliases.js';
import { sandboxObstacle } from '../chromium-sandbox.js';
import { electronBinary, systemObstacle } from '../electron-binary.js';

/** An app that fails sooner than this never opened. */
const START_UP_MS = 10_000;
/** Why it did not open stands within this much of its output. */
const START_UP_CHARACTERS = 16_384;
const LAST_OUTPUT_MS = 500;

/** @param {string} binary */
async function run(binary) {
  const dropped = { ELECTRON_RUN_AS_NODE: undefined, ELECTRON_DISABLE_SANDBOX: undefined };
  const app = spawn(binary, [join(projectRoot, 'dist', 'desktop')], {
    env: { ...process.env, ...dropped, DECKHAND_NODE: process.execPath },
    stdio: ['inherit', 'inherit', 'pipe'],
  });
  let output = '';
  app.stderr.on('data', (chunk) => {
    process.stderr.write(chunk);
    if (output.length < START_UP_CHARACTERS) output += chunk;
  });
  const closed = new Promise((resolve) => app.once('close', resolve));
  const [code, signal] = await once(app, 'exit');
  // A browser that the app opened holds the pipe for as long as it runs.
  await Promise.race([closed, sleep(LAST_OUTPUT_MS, undefined, { ref: false })]);
  app.stderr.destroy();
  return { code, signal, output };
}

/** @returns {Promise<string | undefined>} Why the app could not start, or nothing once it has run. */
async function runDesktopApp() {
  try {
    const binary = electronBinary();
    const startedAt = Date.now();
    const { code, signal, output } = await run(binary);
    if (code === 0) return undefined;
    // Asked however long it took: Ubuntu's crash reporter keeps an aborted program alive while it reads its memory.
    const obstacle = sandboxObstacle(output);
    if (obstacle) return obstacle;
    if (Date.now() - startedAt < START_UP_MS) return `Electron ended at once (${signal ?? code})`;
    process.exitCode = code ?? 1;
    return undefined;
  } catch {
    return 'the Electron binary is missing and could not be downloaded. Behind a proxy, set HTTPS_PROXY';
  }
}

execFileSync(process.execPath, [join(import.meta.dirname, 'build.js'), '--if-stale'], { stdio: 'inherit' });

// npm puts this checkout's own tools first on PATH, where the commands of agents would find them.
process.env.PATH = (process.env.PATH ?? '')
  .split(delimiter)
  .filter((folder) => !/node_modules[/\\]\.bin$|node-gyp-bin$/.test(folder))
  .join(delimiter);

const obstacle = systemObstacle() ?? (await runDesktopApp());
if (obstacle) {
  console.error(`The desktop app cannot start: ${obstacle}.\nServing the same panel to a browser instead.`);
  process.argv.splice(2, 0, 'panel');
  createRequire(import.meta.url)(join(projectRoot, 'dist', 'node', 'deckhand.cjs'));
}
