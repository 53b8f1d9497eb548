import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { git, program, writeFiles } from '../../support/sandbox';
import { needProgram } from '../../support/system-parts';
import { memoryUser, summaries } from './support';

const filesHolding = (folder: string, word: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && readFileSync(join(entry.parentPath, entry.name)).includes(word))
    .map(({ name }) => name);

test('a person saves, reads, compares and restores', async () => {
  const { root, run, json, text, save } = await memoryUser();
  expect(await text('show')).toContain('No handoff yet');
  expect((await json('diff')).error.code).toBe('nothing_to_compare');
  await run(['save', '-s', '-', '-n', 'Add refresh', '--stack', 'Go'], { input: '\uFEFFLogin is broken\r\n' });
  await save('Login is fixed', { agent: 'codex' });

  expect(await text('show')).toMatch(/#2 · .* · codex · main.*Go.*Login is fixed/s);
  expect(await text('log')).toMatch(/^● · +#2 .*codex +Login is fixed\n· ● +#1 .*cli +Login is broken\n$/);
  expect(await text('diff')).toContain('Login is [-broken-]{+fixed+}');
  expect(summaries(await json('history', '--agent', 'CLI', '--branch', 'main', '-q', 'login'))).toEqual([
    'Login is broken',
  ]);
  expect(await text('where')).toContain(`path:${root}`);
  expect(await text('list')).toMatch(/café shop +2/);
  expect(await text('stats')).toMatch(/2 handoffs.*█/s);
  const { days, agents } = await json('stats');
  expect([
    new Date(days[0].date).getUTCDay(),
    days.slice(-2).reduce((sum, day) => sum + day.count, 0),
    agents.length,
  ]).toEqual([1, 2, 2]);

  await text('restore', '#1');
  expect((await json('show')).handoff).toMatchObject({ id: 3, agent: 'restore:1', summary: 'Login is broken' });
  expect((await json('restore', '9')).error.code).toBe('unknown_handoff');
  expect((await run(['log', '-l', 'many'])).code).toBe(1);
});

test('a paused project takes no saves and shows agents nothing', async () => {
  const { root, run, text, save, get, history } = await memoryUser();
  await save('kept');
  await text('pause');
  expect((await save('refused')).error.code).toBe('project_paused');
  expect([await get(), await history()]).toMatchObject([{ ok: true, handoff: null }, { handoffs: [] }]);
  const input = JSON.stringify({ cwd: root });
  expect(await run(['hook', 'codex', 'session-start'], { input })).toEqual({ code: 0, stdout: '', stderr: '' });
  await text('resume');
  expect(summaries(await history())).toEqual(['kept']);
});

test('the context file is written only on request, then kept fresh, and never through a link', async () => {
  const { box, root, json, text, save } = await memoryUser();
  const file = join(root, '.handoff', 'context.md');
  await save('first');
  expect(existsSync(file)).toBe(false);
  await text('render');
  await save('second');
  expect([readFileSync(file, 'utf8'), git(root, 'status', '--porcelain')]).toEqual([
    expect.stringContaining('> second'),
    '',
  ]);
  writeFiles(root, { '.handoff/context.md': 'mine' });
  expect((await save('third')).warnings.at(-1)).toContain('could not be updated');
  expect(readFileSync(file, 'utf8')).toBe('mine');
  rmSync(join(root, '.handoff'), { recursive: true });
  symlinkSync(writeFiles(join(box.folder, 'outside'), {}), join(root, '.handoff'), 'junction');
  expect((await json('render')).error.code).toBe('context_file_taken');
});

test('no secret reaches the data folder', async () => {
  const { box, save } = await memoryUser();
  await save('visible {"password": "zebra1234"}', {
    next_actions: 'NPM_TOKEN=zebra1234',
    stack: 'redis://:zebra1234@db',
  });
  await expect.poll(() => filesHolding(box.data, 'memory_save').join()).toContain('activity.db');
  expect(filesHolding(box.data, 'visible').join()).toMatch(/^[^,]*memory\.db[^,]*$/);
  expect(filesHolding(box.data, 'zebra1234')).toEqual([]);
});

test('only a person erases an entry, and no byte of it stays, even with a server running', async (context) => {
  const script = needProgram(context, 'script');
  if (process.platform !== 'linux') context.skip("needs util-linux's script");
  const { box, root, json, text, save, history } = await memoryUser();
  for (let count = 0; count < 20; count += 1) await save(`before ${count}`);
  const { id } = await save('quokka '.repeat(1000));
  await text('render');
  await text('export', '-o', join(box.folder, 'backup.jsonl'));
  await expect.poll(() => filesHolding(box.data, 'quokka').join()).toContain('memory.db');

  expect((await json('erase', `${id}`)).error.code).toBe('CONFIRMATION_REQUIRED');
  const env = { ...box.env, NODE: process.execPath, PROGRAM: program('handoff') };
  const eraseAtTerminal = (input: string) =>
    spawnSync(script, ['-qec', `"$NODE" "$PROGRAM" erase ${id}`, '/dev/null'], { env, input }).status;
  expect([eraseAtTerminal('n\n'), eraseAtTerminal('y\n')]).toEqual([1, 0]);
  expect([box.data, join(root, '.handoff')].flatMap((folder) => filesHolding(folder, 'uokka'))).toEqual([]);
  expect(await json('import', join(box.folder, 'backup.jsonl'))).toMatchObject({
    imported: 0,
    duplicates: 20,
    erased: 1,
  });
  expect((await history({ query: 'before', limit: 100 })).handoffs).toHaveLength(20);
  expect((await save('after')).id).toBe(id + 1);
});

test('purge erases one project and spares the others', async () => {
  const { box, root, json, text, save } = await memoryUser();
  await save('quokka');
  await save('kept', { project_path: box.repository(undefined, 'other') });
  await text('render');
  await expect.poll(() => filesHolding(box.data, 'memory_save').join()).toContain('activity.db');
  expect((await json('purge')).error.code).toBe('CONFIRMATION_REQUIRED');
  await text('purge', '--key', `path:${root}`, '-y');
  expect([box.data, join(root, '.handoff')].flatMap((folder) => filesHolding(folder, 'uokka'))).toEqual([]);
  expect((await json('list')).projects).toMatchObject([{ name: 'other', handoffs: 1 }]);
});
