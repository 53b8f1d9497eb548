import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { answerApproval, listPendingApprovals, openInbox } from '@/servers/host/approvals/inbox';
import { listRules } from '@/servers/host/approvals/rules';
import { connectStdio } from '../../support/mcp';
import { sandbox, writeFiles } from '../../support/sandbox';
import { onPosix } from '../../support/systems';
import { nextRequest, storedBytes, watched } from './support';

test.runIf(onPosix)(
  'a command, test run, build or check that fails is recorded as failed, with the end of its output',
  async () => {
    const Makefile = ['build', 'test', 'lint'].map((name) => `${name}:\n\t@echo ${name} broke; exit 1\n`).join('');
    const { invoke, calls } = await watched('full', { Makefile, 'bad.json': '{' });
    await invoke('terminal_exec', { command: 'true' });
    await invoke('terminal_exec', { command: `seq 9000; echo ghp_${'a1B2'.repeat(9)} >&2; exit 1` });
    await invoke('terminal_exec', { command: 'no-such-program' });
    await invoke('terminal_exec', { command: 'sleep 60', timeout_ms: 100 });
    await invoke('run_tests');
    await invoke('build_project');
    await invoke('code_get_diagnostics');
    await invoke('git_manage', { action: 'commit', message: 'Nothing' });
    await invoke('code_get_diagnostics', { check: 'syntax' });
    await expect.poll(() => calls({ outcome: 'failed' })).toHaveLength(8);
    expect(calls({ outcome: 'failed' })).toMatchObject([
      { outcome: 'failed', exitCode: 1, output: expect.stringMatching(/^…[\d\n]{1900,2000}9000\n\[REDACTED\]$/) },
      { errorCode: 'command_failed', exitCode: 127, output: expect.stringContaining('not found') },
      { errorCode: 'timeout', exitCode: 124 },
      { errorCode: 'tests_failed', exitCode: 2, output: expect.stringContaining('test broke') },
      { errorCode: 'build_failed', exitCode: 2, output: expect.stringContaining('build broke') },
      { errorCode: 'check_failed', exitCode: 2, output: expect.stringContaining('lint broke') },
      { tool: 'git_manage', outcome: 'failed' },
      { errorCode: 'check_failed', errorMessage: 'The check syntax found 1 error.' },
    ]);
    expect(calls({ outcome: 'succeeded' })).toMatchObject([{ gist: 'true', outcome: 'succeeded' }]);
  },
);

test.runIf(onPosix)('a background command runs in the record until it ends', async () => {
  const { invoke, calls, client } = await watched('full');
  const start = async (command: string) => (await invoke('terminal_exec', { command, background: true })).process_id;
  const [failing, stopped] = [await start('read line; echo $line; exit 3'), await start('sleep 60')];
  await start('sleep 60');
  const commands = () => calls({ tool: 'terminal_exec' });
  expect(commands().map(({ outcome }) => outcome)).toEqual(['running', 'running', 'running']);
  await invoke('process_manage', { action: 'write', process_id: failing, input: 'bye\n' });
  await invoke('process_manage', { action: 'stop', process_id: stopped });
  await expect.poll(() => commands()[0].outcome).toBe('failed');
  await client.close();
  expect(commands()).toMatchObject([
    { exitCode: 3, output: 'bye' },
    { outcome: 'succeeded' },
    { outcome: 'interrupted' },
  ]);
});

test.runIf(onPosix).for(['quits', 'is killed', 'cancels'])(
  'a call has a row from its start, also if its client %s',
  async (ending) => {
    const { client, calls, root, pid } = await watched('full');
    const cancel = new AbortController();
    const input = { tool_name: 'terminal_exec', arguments: { command: 'echo so far; rm a.txt; sleep 60' } };
    client.callTool({ name: 'invoke_tool', arguments: input }, undefined, { signal: cancel.signal }).catch(() => {});
    await expect.poll(() => existsSync(join(root, 'a.txt'))).toBe(false);
    expect(calls({ outcome: 'running' })).toMatchObject([
      { tool: 'terminal_exec', outcome: 'running', durationMs: null },
    ]);

    if (ending === 'quits') await client.close();
    else if (ending === 'cancels') cancel.abort();
    else process.kill(pid, 'SIGKILL');
    const expected = {
      quits: { outcome: 'interrupted', output: 'so far', durationMs: expect.any(Number) },
      cancels: { outcome: 'failed', errorCode: 'cancelled' },
      'is killed': { outcome: 'interrupted', durationMs: null },
    }[ending];
    await expect.poll(() => calls({ outcome: 'failed' })).toMatchObject([expected]);
  },
);

test.runIf(onPosix)('a command that kills its server at once has been recorded', async () => {
  const { invoke, calls, pid } = await watched('full');
  await invoke('terminal_exec', { command: 'true' });
  await invoke('terminal_exec', { command: `kill -9 ${pid}` }).catch(() => {});
  await expect.poll(calls).toMatchObject([{ outcome: 'succeeded' }, { outcome: 'interrupted' }]);
});

test.runIf(onPosix)('the wait for approval shows, and is not part of the time taken', async () => {
  const { invoke, calls } = await watched('ask');
  onTestFinished(openInbox());
  const startedAt = performance.now();
  const answer = invoke('terminal_exec', { command: 'true' });
  const { id, caller } = await nextRequest();
  await expect.poll(calls).toMatchObject([{ outcome: 'waiting', caller }]);
  await sleep(500);
  answerApproval(id, 'once');
  await answer;
  const [{ durationMs, waitedMs, approval }] = calls();
  expect([approval, waitedMs >= 500, durationMs + waitedMs <= performance.now() - startedAt]).toEqual([
    'panel',
    true,
    true,
  ]);
});

test('two windows of one client are two callers', async () => {
  const { invoke, connect, calls } = await watched('full');
  await invoke('create_file', { path: 'one' });
  await (await connect()).invoke('create_file', { path: 'two' });
  await invoke('create_file', { path: 'three' });
  expect(calls({ caller: calls()[0].caller }).map(({ gist }) => gist)).toEqual(['one', 'three']);
});

test.runIf(onPosix)('no value of a file of secrets is stored, with or without its name', async () => {
  const files = {
    '.env': 'DB_PASS=plum-one\n',
    '.envrc': 'export PIN=plum-two\nplum-three\n',
    'db.py': 'PASSWORD = "plum-four"\n',
  };
  const { invoke, call, calls, root, client } = await watched('ask', files);
  symlinkSync('.env', join(root, 'settings'));
  onTestFinished(openInbox());
  const allowing = setInterval(() => listPendingApprovals().forEach(({ id }) => answerApproval(id, 'always')), 50);
  onTestFinished(() => clearInterval(allowing));
  const edit = (path: string, old_text: string, new_text: string) => [{ path, old_text, new_text }];
  await invoke('apply_edits', { edits: edit('.env', 'plum-one', 'a plum five'), summary: 'Set it to a plum five' });
  await invoke('apply_edits', { edits: JSON.stringify(edit('settings', 'a plum five', 'a plum six')) });
  await invoke('apply_edits', { edits: edit('db.py', 'plum-four', 'plum-seven') });
  await invoke('apply_edits', { edits: [{ file_path: '.env', old_string: 'a plum six', new_string: 'a plum' }] });
  await call('invoke_tool', { tool_name: 'write', arguments: JSON.stringify({ path: '.env', content: 'X=plum' }) });
  await invoke('create_file', { path: '.env.local', content: '# was plum\nPIN=plum-eight\n' });
  await invoke('create_file', { path: '.envrc', content: 'export PIN=plum-nine\n', overwrite: true });
  await invoke('apply_edits', { edits: edit('a.txt', 'old\n', 'two words\n') });
  await client.close();

  expect([calls().length, calls()[0].gist]).toEqual([8, expect.stringContaining('.env')]);
  expect(calls().at(-1).arguments).toContain('two words');
  expect(listRules(root)[0].detail).toContain('+export PIN=[REDACTED]');
  for (const name of ['activity.db', 'approvals.db']) expect(storedBytes(name).match(/.{0,40}plum.{0,20}/g)).toBeNull();
});

test('the record of the first format keeps every call', async () => {
  const box = sandbox();
  writeFiles(box.data, {});
  const old = new Sqlite(join(box.data, 'activity.db'));
  onTestFinished(() => void old.close());
  old.exec(`CREATE TABLE calls (
       id INTEGER PRIMARY KEY, at TEXT NOT NULL, client TEXT NOT NULL, root TEXT, tool TEXT NOT NULL,
       arguments TEXT NOT NULL, duration_ms REAL NOT NULL, error_code TEXT, error_message TEXT,
       change_id INTEGER, approval TEXT);
     INSERT INTO calls VALUES (7, '2026-01-01T00:00:00.000Z', 'codex', '/shop', 'apply_edits', '{}', 1.5, 'a', 'b', 3, 'rule');
     PRAGMA user_version = 1`);
  const before = old.prepare('SELECT * FROM calls').get() as object;
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: box.repository() });
  await agent.invoke('list_dir');
  await agent.client.close();
  expect(old.prepare('SELECT * FROM calls').all()).toMatchObject([
    { ...before, state: 'ended' },
    { id: 8, tool: 'list_dir', state: 'ended' },
  ]);
});

test('a read that misses is recorded as failed, and one that shows secrets is asked for as such', async () => {
  const { call, calls } = await watched('read', { '.env': 'DB_PASS=plum-one\n' });
  onTestFinished(openInbox());
  const read = (input: object) => call('invoke_read_tool', { tool_name: 'read_files', arguments: input });
  await read({ paths: ['a.txt', 'gone.txt'] });
  const revealed = read({ paths: ['.env'], reveal_secrets: true });
  const { id, reveals } = await nextRequest();
  answerApproval(id, 'once');
  expect([reveals, (await revealed).files[0].content]).toEqual([true, 'DB_PASS=plum-one\n']);
  await expect.poll(calls).toMatchObject([
    { outcome: 'failed', errorCode: 'not_found' },
    { outcome: 'succeeded', approval: 'panel' },
  ]);
});
