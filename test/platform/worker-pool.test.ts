import { join } from 'node:path';
import { build } from 'rolldown';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { configureRuntime } from '@/platform/processes/runtime';
import { WorkerPool } from '@/platform/processes/worker-pool';
import { alias } from '../../build/aliases.js';
import { scratchFolder, writeFiles } from '../support/sandbox';

const PROGRAM = `
import { threadId } from 'node:worker_threads';
import { DeckhandError } from '@shared/errors';
import { serveCalls } from '@/platform/processes/worker-pool';

const seen = [];
let release;
serveCalls({
  id: () => threadId,
  async note(value, ms) {
    await new Promise((resolve) => setTimeout(resolve, ms));
    seen.push(value);
    return seen;
  },
  hold: () => new Promise((resolve) => (release = resolve)),
  release: (value) => release(value),
  refuse() { throw new DeckhandError('invalid_range', 'No.', 'Ask again.', { line: 3 }); },
  spin() { for (;;); },
  exit: () => process.exit(1),
  hoard() { for (const kept = []; ; ) kept.push(new Array(10_000).fill(kept.length)); },
});`;

beforeEach(async () => {
  const programs = writeFiles(scratchFolder(), { 'sample.js': PROGRAM });
  await build({
    input: join(programs, 'sample.js'),
    platform: 'node',
    resolve: { alias },
    output: { file: join(programs, 'sample.cjs'), format: 'cjs' },
  });
  configureRuntime({ programs });
});

function poolWith(options = {}, program = 'sample') {
  const pool = new WorkerPool<any>(program, options);
  onTestFinished(() => pool.close());
  return pool;
}

test('one thread takes calls in order, and outlasts an error, which arrives whole', async () => {
  const pool = poolWith();
  const id = await pool.call('id');
  expect(await Promise.all([pool.call('note', 'slow', 50), pool.call('note', 'quick', 0)])).toEqual([
    ['slow'],
    ['slow', 'quick'],
  ]);
  await expect(pool.call('refuse')).rejects.toMatchObject({
    code: 'invalid_range',
    action: 'Ask again.',
    details: { line: 3 },
  });
  expect(await pool.call('id')).toBe(id);
});

test('a thread can be given several calls at a time', async () => {
  const pool = poolWith({ callsPerThread: Infinity });
  const [held] = await Promise.all([pool.call('hold'), pool.call('release', 'free')]);
  expect(held).toBe('free');
});

test('threads start only as they are needed, up to the limit', async () => {
  const pool = poolWith({ threads: 2 });
  expect(await pool.call('id')).toBe(await pool.call('id'));
  expect(new Set(await Promise.all(Array.from({ length: 6 }, () => pool.call('id')))).size).toBe(2);
});

test.each([
  ['exits', 'exit', {}, 'sample stopped.'],
  ['runs out of heap', 'hoard', { heapMb: 32 }, 'memory limit'],
  ['runs out of time', 'spin', { timeLimit: { seconds: 3, late: () => new Error('Too late.') } }, 'Too late.'],
  ['may be damaged by its error', 'refuse', { endsOnError: true }, 'No.'],
])('a thread that %s fails its own call, and a new one takes the next', async (_, name, options, message) => {
  const pool = poolWith(options);
  const id = await pool.call('id');
  const [failing, next] = [pool.call(name), pool.call('id')];
  await expect(failing).rejects.toThrow(message);
  expect(await next).toBeGreaterThan(id);
});

test('cancelling ends a running call, and a waiting one never runs', async () => {
  const pool = poolWith();
  const cancellation = new AbortController();
  const calls = [pool.callUntil(cancellation.signal, 'spin'), pool.callUntil(cancellation.signal, 'note', 'never', 0)];
  cancellation.abort(new Error('Cancelled.'));
  await Promise.all(calls.map((call) => expect(call).rejects.toThrow('Cancelled.')));
  expect(await pool.call('note', 'later', 0)).toEqual(['later']);
});

test('an idle thread ends, and a busy one does not', async () => {
  const pool = poolWith({ idleMs: 20 });
  const id = await pool.call('id');
  await pool.call('note', 'long', 100);
  expect(await pool.call('id')).toBe(id);
  await expect.poll(() => pool.call('id'), { interval: 100 }).toBeGreaterThan(id);
});

test('closing fails running, waiting and later calls', async () => {
  const pool = poolWith();
  const calls = [pool.call('spin'), pool.call('id')];
  pool.close();
  await Promise.all([...calls, pool.call('id')].map((call) => expect(call).rejects.toThrow('sample stopped.')));
});

test('a program that cannot be loaded says why', async () => {
  await expect(poolWith({}, 'missing').call('id')).rejects.toThrow('missing.cjs');
});
