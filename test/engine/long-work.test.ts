import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sourceFiles } from '../faults/support';
import { writeFiles } from '../support/sandbox';
import { checkout, engineControl, inEngine, stalledParsing } from './support';

test('a first index that takes long is searched as far as it has come, and each answer says so', async () => {
  const { box, root, agent } = checkout({ ...sourceFiles(250), 'zoo.js': 'function feedZebra() {}\n' });
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'full']);
  const { gate, env } = stalledParsing(box);
  const user = await agent('one', env);
  const indexing = { done: 200, total: 251 };
  const partial = { ok: true, partial: true, indexing, note: expect.stringContaining('200 of 251 files') };
  const intel = (action: string, input = {}) => user.invoke('code_intel', { action, ...input });
  await expect
    .poll(() => user.search('task100'), { timeout: 50_000 })
    .toMatchObject({
      ...partial,
      results: expect.arrayContaining([expect.objectContaining({ source: 'lib/f100.js' })]),
    });

  const replace = { symbol: 'task100', line: 1, body: 'function task100() {}' };
  const [absent, unsure, ...answers] = await Promise.all([
    intel('get_symbol', { symbol: 'feedZebra' }),
    intel('replace_symbol', replace),
    intel('get_symbol', { symbol: 'task100', line: 1 }),
    intel('search_code', { query: 'task100' }),
    intel('repo_map'),
    intel('index'),
  ]);
  for (const answer of answers) expect(answer).toMatchObject(partial);
  for (const { error } of [absent, unsure]) expect(error).toMatchObject({ code: 'index_unavailable', indexing });
  expect((await intel('replace_symbol', { ...replace, file_path: 'lib/f100.js' })).ok).toBe(true);
  expect(await (await engineControl(box)).listEngines()).toMatchObject([{ indexing }]);

  // The indexing is the engine's, so it goes on without the client that asked for it.
  await user.client.close();
  rmSync(gate);
  await expect.poll(async () => (await (await engineControl(box)).listEngines())[0].files).toBe(251);
  const whole = await (await agent()).search('feedZebra');
  expect([whole.results[0].source, whole.partial, whole.indexing]).toEqual(['zoo.js', undefined, undefined]);
  expect(readdirSync(join(box.data, 'indexes')).filter((name) => name.endsWith('.db'))).toHaveLength(1);
}, 120_000);

test.for([
  ['search_code', 'task'],
  ['repo_map', 'task'],
])("one client's slow %s does not hold up another's search", async ([action, query]) => {
  const { box, agent } = checkout(sourceFiles(60));
  const [begun, gate] = [join(box.folder, 'begun'), join(writeFiles(box.folder, { gate: '' }), 'gate')];
  // While the gate is there, each file's symbols take the engine half a second to read.
  const env = inEngine(
    box,
    `const fs = require('fs'), parse = JSON.parse;
     JSON.parse = (text, ...rest) => {
       if (String(text).startsWith('[{') && fs.existsSync(${JSON.stringify(gate)})) {
         fs.writeFileSync(${JSON.stringify(begun)}, '');
         Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 500);
       }
       return parse(text, ...rest);
     };`,
  );
  const [slow, quick] = [await agent('slow', env), await agent('quick', env)];
  await Promise.all([slow.search('task7'), quick.search('task7')]);
  let isDone = false;
  const answer = slow.invoke('code_intel', { action, query }).finally(() => (isDone = true));
  await expect.poll(() => readdirSync(box.folder)).toContain('begun');
  expect([(await quick.sources('task7'))[0], isDone]).toEqual(['lib/f7.js', false]);
  rmSync(gate);
  expect((await answer).ok).toBe(true);
});
