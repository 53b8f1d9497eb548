import { join } from 'node:path';
import { expect, test } from 'vitest';
import { memoryDatabase } from '@/history/handoffs/database';
import { privateDisk } from '../../faults/support';
import { sandbox, writeFiles } from '../../support/sandbox';
import { memoryUser, summaries } from './support';

test('a save waits for the disk itself, on macOS too', () => {
  const settings = ['synchronous', 'fullfsync'].map((name) => memoryDatabase().pragma(name, { simple: true }));
  expect(settings).toEqual([2, 1]);
});

test('an export does not replace the database, and an import does not open its log index', async () => {
  const { box, json, save, history } = await memoryUser();
  await save('kept');
  expect((await json('export', '-o', join(box.data, 'memory.db'))).error.code).toBe('invalid_path');
  expect((await json('import', join(box.data, 'memory.db-shm'))).error.message).toContain('own data');
  expect(summaries(await history())).toEqual(['kept']);
});

test('a purge with no room to rewrite the database says what stays', async (context) => {
  const box = sandbox();
  const disk = await privateDisk(context, box, box.data);
  const [small, large] = ['small', 'large'].map((name) => box.repository(undefined, name));
  const run = (cwd: string, ...words: string[]) => box.run(['handoff', ...words], { cwd });
  await run(small, 'save', '-s', 'quokka');
  const { stdout } = await run(small, 'export');
  const record = JSON.parse(stdout.split('\n')[1]);
  const records = Array.from({ length: 200 }, (_, n) =>
    JSON.stringify({ ...record, summary: `${n} ${'. '.repeat(2500)}` }),
  );
  writeFiles(box.folder, { many: [stdout.split('\n')[0], ...records].join('\n') });
  await run(large, 'import', join(box.folder, 'many'), '--path', large);
  disk.fill();
  disk.shell('truncate -s -400K filler');
  const purged = await run(small, 'purge', '-y', '--json');
  expect(JSON.parse(purged.stdout).warnings).toEqual([expect.stringContaining('could not be rewritten')]);
});

test('damaged settings stop memory tools, since they may hold a switch that is off', async () => {
  const { box, get, text, save } = await memoryUser();
  await save('kept');
  writeFiles(box.data, { 'settings.json': '{' });
  expect((await get()).error.code).toBe('SETTINGS_INVALID');
  expect(await text('show')).toContain('kept');
});
