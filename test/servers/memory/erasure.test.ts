import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { MEMORY_FORMAT } from '@/history/handoffs/database';
import { POSITIONS_PER_MS } from '@/servers/memory/store';
import { startPanel } from '../../support/panel';
import { git, type Sandbox } from '../../support/sandbox';
import { memoryUser, summaries } from './support';

const KEY = 'git:example.com/shop';
const TIME = '2024-05-01T08:00:00.000Z';

const record = (summary: string, more = {}) => ({
  project: { key: KEY },
  agent: 'codex',
  created_at: TIME,
  summary,
  ...more,
});

function exportOf(box: Sandbox, ...records: object[]) {
  const file = join(box.folder, `${crypto.randomUUID()}.jsonl`);
  const lines = [{ format: 'handoff-export', version: 1 }, ...records].map((line) => JSON.stringify(line));
  writeFileSync(file, lines.join('\n'));
  return file;
}

async function setUp() {
  const user = await memoryUser();
  git(user.root, 'remote', 'add', 'origin', 'git@example.com:shop');
  return user;
}

/** A memory.db of format 1, whose handoffs passed no masking. */
function writeFormat1(box: Sandbox, texts: string[], erasedAt: string[] = []) {
  mkdirSync(box.data, { recursive: true });
  const database = new Sqlite(join(box.data, 'memory.db')).exec(MEMORY_FORMAT.migrations[0]);
  database.prepare("INSERT INTO projects VALUES (1, ?, 'shop', '', 0)").run(KEY);
  const insert = database.prepare(
    "INSERT INTO handoffs VALUES (NULL, 1, ?, ?, 'codex', NULL, 0, NULL, NULL, NULL, 0, '', '', ?, '', '')",
  );
  texts.forEach((text, index) => insert.run(Date.parse(TIME) * POSITIONS_PER_MS + index, TIME, text));
  for (const time of erasedAt) database.prepare("INSERT INTO erased VALUES (1, unixepoch(?), 'codex')").run(time);
  database.pragma('user_version = 1');
  database.close();
}

test('what was erased, alone or with its project, comes back only when asked for', async () => {
  const { box, root, json, text, save, history } = await setUp();
  await save('quokka one');
  await save('quokka two');
  const backup = join(box.folder, 'backup.jsonl');
  await text('export', '-o', backup);
  await (await startPanel(box)).ask('memory.erase', { id: 1 });
  await text('purge', '-y');

  for (const flags of [['--dry-run'], [], ['--path', root], ['--path', box.repository(undefined, 'other')]]) {
    expect(await json('import', backup, ...flags)).toMatchObject({ imported: 0, duplicates: 0, erased: 2 });
  }
  expect((await json('list')).projects).toEqual([]);
  expect(readFileSync(join(box.data, 'memory.db'), 'latin1')).not.toMatch(/uokka|example\.com/);
  await save('a new start');
  expect(await text('import', backup)).toContain('Left out 2 erased here; --restore-erased');

  expect(await json('import', backup, '--restore-erased')).toMatchObject({ imported: 2, erased: 0 });
  expect(await json('import', backup)).toMatchObject({ imported: 0, duplicates: 2, erased: 0 });
  expect(summaries(await history())).toEqual(['a new start', 'quokka two', 'quokka one']);
});

test('an erasure spares other handoffs of its agent and second, and keeps too little to confirm a guess', async () => {
  const { box, json, history } = await setUp();
  await json('import', exportOf(box, record('erased')));
  await (await startPanel(box)).ask('memory.erase', { id: 1 });
  const others = [record('other'), record('other', { stack: 'Go' }), record('other', { git_branch: 'topic' })];
  const file = exportOf(box, record('erased'), ...others);
  for (const flags of [['--dry-run'], []]) {
    expect(await json('import', file, ...flags)).toMatchObject({ imported: 3, duplicates: 0, erased: 1 });
  }
  expect(summaries(await history())).toEqual(['other', 'other', 'other']);

  const database = new Sqlite(join(box.data, 'memory.db'), { readonly: true });
  const kept = database.prepare('SELECT * FROM erasures').all();
  database.close();
  const checksum = expect.toSatisfy((value: number) => value < 2 ** 16);
  expect(kept).toEqual([{ second: Date.parse(TIME) / 1000, checksum, agent: null, project_id: null }]);
});

test('format 1 opens whole, and its erasures hold, in their own project and after it has gone', async () => {
  const { box, json, text, history } = await setUp();
  const created_at = '2024-04-01T08:00:00.000Z';
  writeFormat1(box, ['first', 'second'], [created_at]);
  expect(summaries(await history())).toEqual(['second', 'first']);
  expect(summaries(await history({ query: 'first' }))).toEqual(['first']);

  const backup = exportOf(box, record('erased', { created_at }), record('first'));
  expect(await json('import', backup)).toMatchObject({ imported: 0, duplicates: 1, erased: 1 });
  const another = record('of another project', { created_at, project: { key: 'git:example.com/blog' } });
  expect(await json('import', exportOf(box, another))).toMatchObject({ imported: 1 });
  await text('purge', '-y');
  expect(await json('import', backup)).toMatchObject({ imported: 0, erased: 2 });
});

test('a secret that earlier rules let through is masked wherever it is shown, and the handoff is still known', async () => {
  const { box, root, json, text, get, history } = await setUp();
  // The list's excerpt ends inside the token.
  const stored = `${'Deployed. '.repeat(22)}ghp_zebra${'0123456789'.repeat(3)}`;
  writeFormat1(box, [stored]);
  const { ask } = await startPanel(box);
  await text('render');
  const exported = await text('export');
  const shown = [
    await get(),
    await history(),
    await text('show'),
    await text('history'),
    exported,
    readFileSync(join(root, '.handoff', 'context.md'), 'utf8'),
    await box.run(['handoff', 'hook', 'claude-code', 'session-start'], {
      cwd: root,
      input: JSON.stringify({ cwd: root }),
    }),
    await ask('memory.timeline', { offset: 0, limit: 5 }),
    await ask('memory.entry', { id: 1 }),
  ].map((answer) => JSON.stringify(answer));
  expect(shown.filter((answer) => answer.includes('zebra') || !answer.includes('[REDACTED]'))).toEqual([]);

  const backups = [exportOf(box, record(stored)), exportOf(box, JSON.parse(exported.split('\n')[1]))];
  for (const backup of backups) expect(await json('import', backup)).toMatchObject({ imported: 0, duplicates: 1 });
  await ask('memory.erase', { id: 1 });
  for (const backup of backups) expect(await json('import', backup)).toMatchObject({ imported: 0, erased: 1 });
});
