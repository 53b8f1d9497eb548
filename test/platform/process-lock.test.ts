import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { build } from 'rolldown';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { readSettings, updateSettings } from '@/platform/config/settings';
import { isMarkerHeld, tryLock } from '@/platform/storage/process-lock';
import { alias, projectRoot } from '../../build/aliases.js';
import { preloading } from '../faults/support';
import { sandbox, writeFiles } from '../support/sandbox';

const scratch = process.env.DECKHAND_TEST_SCRATCH!;
const bundle = join(scratch, 'process-lock.cjs');
const LOAD = `const locks = require(${JSON.stringify(bundle)});`;

beforeAll(async () => {
  symlinkSync(join(projectRoot, 'node_modules'), join(scratch, 'node_modules'), 'junction');
  const input = join(projectRoot, 'electron/platform/storage/process-lock.ts');
  await build({ input, platform: 'node', resolve: { alias }, output: { file: bundle, format: 'cjs' } });
});

function inThread(script: string, workerData?: unknown) {
  const source = `${LOAD} const { parentPort, workerData } = require('worker_threads'); ${script}`;
  const worker = new Worker(source, { eval: true, workerData });
  onTestFinished(async () => void (await worker.terminate()));
  return worker;
}

function inProcess(script: string) {
  const child = spawn(process.execPath, ['--expose-gc', '-e', LOAD + script]);
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, said: once(child.stdout, 'data').then(String) };
}

test('a lock outlasts the garbage collector, and goes with its killed process', async () => {
  const { child, said } = inProcess(`locks.tryLock('kept');
    setTimeout(() => { gc(); setTimeout(() => process.stdout.write('held')); process.stdin.resume(); });`);
  await said;
  expect(tryLock('kept')).toBeUndefined();
  await once(child, child.kill('SIGKILL') ? 'exit' : 'error');
  expect(tryLock('kept')).toBeDefined();
});

test("a thread's lock and marker hold against other threads and processes, and go with the thread", async () => {
  const worker = inThread(
    `locks.tryLock('thread'); parentPort.on('message', () => {}).postMessage(locks.holdMarker().marker);`,
  );
  const [marker] = await once(worker, 'message');
  // Closing a file drops a whole process's POSIX locks on it, which these two looks must not do.
  expect([tryLock('thread'), isMarkerHeld(marker)]).toEqual([undefined, true]);
  const { said } = inProcess(
    `process.stdout.write([!locks.tryLock('thread'), locks.isMarkerHeld('${marker}')].join())`,
  );
  expect(await said).toBe('true,true');
  await worker.terminate();
  expect([Boolean(tryLock('thread')), isMarkerHeld(marker)]).toEqual([true, false]);
});

test('threads take turns', async () => {
  const count = new Int32Array(new SharedArrayBuffer(4));
  const script = `(async () => {
    for (let turn = 0; turn < 25; turn += 1) await locks.withLock('turns', async () => {
      const seen = workerData[0];
      await new Promise((resolve) => setTimeout(resolve));
      workerData[0] = seen + 1;
    });
  })();`;
  await Promise.all([1, 2, 3, 4].map(() => once(inThread(script, count), 'exit')));
  expect(count[0]).toBe(100);
});

test('changes of the settings wait for their lock, keep their order, and outlast one that fails', async () => {
  const release = tryLock('settings')!;
  const add = (origin: string) => updateSettings(({ web }) => web.allowedOrigins.push(origin));
  const failing = () => updateSettings(() => JSON.parse(''));
  const changes = Promise.allSettled([add('a'), failing(), add('b')]);
  await new Promise((resolve) => setTimeout(resolve, 500));
  expect(readSettings().web.allowedOrigins).toEqual([]);
  release();
  expect((await changes).map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(readSettings().web.allowedOrigins).toEqual(['a', 'b']);
});

test('commands that change the settings together lose nothing, even after one was killed holding the lock', async () => {
  const box = sandbox();
  const folders = [...'abcdef'].map((name) => writeFiles(join(box.folder, name), {}));
  const env = preloading(box, "require('fs').renameSync = () => process.kill(process.pid, 'SIGKILL');");
  await box.run(['deckhand', 'workspace', 'add', folders[0]], { env });
  expect([existsSync(join(box.data, 'locks/settings')), existsSync(join(box.data, 'settings.json'))]).toEqual([
    true,
    false,
  ]);
  await Promise.all(folders.map((folder) => box.run(['deckhand', 'workspace', 'add', folder])));
  const { workspaces } = JSON.parse(readFileSync(join(box.data, 'settings.json'), 'utf8'));
  expect(workspaces.map(({ root }: any) => root).sort()).toEqual(folders);
});
