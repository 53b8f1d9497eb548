import { closeSync, existsSync, ftruncateSync, openSync, readdirSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onPosix } from '../../support/systems';
import { ALL_CALLS, interference } from './interference';
import { workspace } from './workspace';

const SAVES = {
  'appends to it': "fs.appendFileSync('b', 'saved\\n')",
  'rewrites it': "fs.writeFileSync('b', 'saved\\n' + (fs.existsSync('b') ? fs.readFileSync('b') : ''))",
  'renames a new file over it':
    "fs.writeFileSync('b~', 'saved\\n' + (fs.existsSync('b') ? fs.readFileSync('b') : '')); fs.renameSync('b~', 'b')",
};

async function crossed() {
  const space = await workspace();
  const { env, during } = interference(space.box);
  const agent = await space.connect({ env });
  function reset(files: Record<string, string>) {
    for (const name of readdirSync(space.root)) rmSync(join(space.root, name));
    space.write(files);
  }
  return { ...space, invoke: agent.invoke, during, reset };
}

test.runIf(onPosix).for(Object.entries(SAVES))(
  'at whatever moment of an edit someone %s, the save and the edit are both kept',
  async ([, save]) => {
    const { invoke, during, reset, read, root } = await crossed();
    const edits = ['a', 'b', 'c'].map((path) => ({ path, old_text: 'old', new_text: 'newer' }));
    for (let nth = 1; ; nth += 1) {
      reset({ a: 'old\n', b: 'old\n', c: 'old\n' });
      const { answer, happened } = await during(ALL_CALLS, nth, save, () => invoke('apply_edits', { edits }));
      if (!happened) return expect(nth).toBeGreaterThan(30);
      const lines = read('b').split('\n').toSorted();
      expect([nth, answer.error, read('a'), read('c'), lines]).toEqual([
        nth,
        undefined,
        'newer\n',
        'newer\n',
        ['', 'newer', 'saved'],
      ]);
      expect(readdirSync(root)).toEqual(['a', 'b', 'c']);
    }
  },
);

const OTHER_CHANGES: [tool: string, input: object, files: Record<string, string>][] = [
  ['create_file', { path: 'b', content: 'new\n' }, {}],
  ['delete_file', { path: 'b' }, { b: 'old\n' }],
  ['move_file', { source: 'b', destination: 'c' }, { b: 'old\n' }],
  ['move_file', { source: 'a', destination: 'b' }, { a: 'old\n' }],
];

test.runIf(onPosix).for(OTHER_CHANGES)('%s %j loses no save that crosses it', async ([tool, input, files]) => {
  const { invoke, during, reset, root } = await crossed();
  const isSaved = () => readdirSync(root).some((name) => readFileSync(join(root, name), 'utf8').includes('saved'));
  for (const save of Object.values(SAVES)) {
    for (let nth = 1; ; nth += 1) {
      reset(files);
      const { answer, happened } = await during(ALL_CALLS, nth, save, () => invoke(tool, input));
      if (!happened) break;
      // A save from before a deletion goes with the file, and comes back with it.
      if (tool === 'delete_file' && !existsSync(join(root, 'b')))
        await invoke('undo_edit', { change_id: answer.change_id });
      expect([save, nth, isSaved()]).toEqual([save, nth, true]);
    }
  }
});

test.runIf(onPosix)('a program that opened the file before the edit can still save after it', async () => {
  const { box, root, edit, invoke, read, write } = await workspace({
    log: 'old\n',
    code: 'old',
    gone: 'old\n',
    both: 'old',
  });
  const [log, code, gone, both] = Object.entries({ log: 'a', code: 'r+', gone: 'a', both: 'r+' }).map(([name, flags]) =>
    openSync(join(root, name), flags),
  );
  for (const name of ['log', 'code', 'both']) await edit(name, 'old', 'new');
  await invoke('delete_file', { path: 'gone' });
  write({ both: 'a newer save' });
  for (const file of [code, both]) ftruncateSync(file, 0);
  for (const file of [log, code, gone, both]) writeSync(file, 'saved\n');
  await expect
    .poll(() => ['log', 'code', 'gone'].map((name) => read(name)))
    .toEqual(['new\nsaved\n', 'saved\n', 'old\nsaved\n']);
  writeSync(log, 'again\n');
  await expect.poll(() => read('log')).toBe('new\nsaved\nagain\n');
  [log, code, gone, both].forEach(closeSync);

  const [{ summary }] = (await invoke('list_dir')).recovery;
  expect([read('both'), readFileSync(/kept in (.*)\.$/.exec(summary)![1], 'utf8')]).toEqual([
    'a newer save',
    'saved\n',
  ]);
  await expect.poll(() => readdirSync(join(box.data, 'holding'))).toEqual([]);
});
