import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { numbered, read, workspace } from '../sessions/support';
import { writeFiles } from '../support/sandbox';
import { openScreen } from './open-screen';

const upTo = (count: number) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;

/** Written straight into the record, since hooks would take an hour. The first session has 1,000 turns. */
function addHistory(data: string, root: string) {
  const database = new Database(join(data, 'activity.db'));
  const at = "strftime('%Y-%m-%dT%H:%M:%fZ', 'now', -i || ' minutes')";
  database
    .prepare(
      `${upTo(10_000)} INSERT INTO sessions (id, client, conversation, root, has_hooks, title, state, started_at, active_at, settings_stamp)
       SELECT printf('s%07d', i), 'codex', i, ?, 1, 'Task ' || i || '.', 'ended', ${at}, ${at}, '' FROM n`,
    )
    .run(root);
  database.exec(`
    ${upTo(1000)} INSERT INTO turns (session_id, number, request, started_at, ended_at, last_words, transcript_offset)
    SELECT id, i, title || ' Step ' || i || '.', started_at, started_at, 'That is done now.', 0
    FROM sessions, n WHERE client = 'codex' AND (i <= 3 OR id = 's0000001');
    ${upTo(2)} INSERT INTO calls (at, client, caller, tool, arguments, duration_ms, source, turn_id)
    SELECT started_at, 'codex', session_id, 'Bash', '{"command":"npm test"}', 5, 'client', id FROM turns, n WHERE last_words NOT NULL`);
  database.close();
}

test('10,000 sessions, 1,000 turns and 5,000 files can all be reached, and few are drawn', async (context) => {
  const { box, root, agent } = await workspace({ 'README.md': 'Shop\n' });
  await agent.ask('Generate the client');
  const end = await agent.begin('Bash', { command: 'generate' });
  writeFiles(
    root,
    Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`made/${n}.txt`, `${n}\n${numbered(40)}`])),
  );
  await end();
  await agent.stop();
  addHistory(box.data, root);
  const { page, button, confirm, sees } = await openScreen(context, box, root, 'Sessions');
  page.setDefaultTimeout(60_000);
  const isOpen = (request: string) => page.getByRole('paragraph').getByText(request).waitFor();
  const expectFewDrawn = async () => expect(await page.locator('main *').count()).toBeLessThan(3000);

  await page.getByRole('listbox').press('End');
  await isOpen('Task 10000. Step 3.');
  await page.getByLabel('Search sessions').fill('777. task');
  await page.getByRole('option').getByText('Task 1.').click();
  await isOpen('Task 1. Step 777.');
  await button('Show all turns').click();
  await button('Older').click();
  await sees('Turns 950 to 901');
  await page.getByLabel('Go to turn').fill('7');
  await page.keyboard.press('Enter');
  await sees('Turns 7 to 1');
  await button('Newer').click();
  await sees('Turns 57 to 8');
  await expectFewDrawn();

  await page.getByLabel('Search sessions').fill('made/4999');
  await page.getByRole('option').getByText('Generate the client').click();
  await page.getByRole('radio', { name: '5,000 files changed' }).check();
  await sees('4,950 files not shown');
  await expectFewDrawn();
  await page.getByLabel('Filter files').fill('4999');
  await button(/^made\/4999/).click();
  await page.getByRole('group', { name: 'Diff of made/4999.txt' }).waitFor();

  await button('Rewind…').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Filter files').fill('4998');
  await dialog.getByRole('button', { name: /^made\/4998/ }).click();
  await dialog.getByRole('group', { name: 'Diff of made/4998.txt' }).waitFor();
  await dialog.getByLabel('Take back 1 matching file').uncheck();
  await confirm('Rewind 4,999 files');
  await sees('Rewound 4,999 files.');
  expect(readdirSync(join(root, 'made'))).toEqual(['4998.txt']);
  expect(read(root, 'made/4998.txt')).toBe(`4998\n${numbered(40)}`);
});
