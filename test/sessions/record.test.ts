import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { connect } from '@/platform/storage/sqlite-file';
import { connectStdio, newClient } from '../support/mcp';
import { git, program, type Sandbox, sandbox, writeFiles } from '../support/sandbox';
import { actionsOf, commandsOf, read, scriptedAgent, workspace } from './support';

const TOKEN = `ghp_${'a1B2c3D4e5'.repeat(3)}f6G7h8`;

function inActivity(box: Sandbox, statement: string) {
  const database = connect(join(box.data, 'activity.db'), {});
  database.exec(statement).close();
}

const ago = (minutes: number) => new Date(Date.now() - minutes * 60_000).toISOString();

/** All that the data folder holds, the checkpoints' blobs included. */
function storedText(box: Sandbox) {
  const names = readdirSync(box.data, { recursive: true, encoding: 'utf8' }).map((name) => join(box.data, name));
  const stores = names.filter((name) => name.endsWith('HEAD')).map((head) => join(head, '..'));
  return [
    ...names.filter((name) => statSync(name).isFile()).map((name) => readFileSync(name, 'latin1')),
    ...stores.map((store) => git(store, 'cat-file', '--batch-all-objects', '--batch')),
  ].join('\n');
}

test('a session has its requests, commands, files, plan and last words, all masked', async () => {
  const { box, root, agent, id, list, show, json } = await workspace({ 'a.txt': 'old\n' });
  await agent.start();
  expect(await list()).toEqual([]);
  await agent.ask(`Deploy with ${TOKEN} to Zürich`);
  await agent.hook('after-tool', {
    tool_name: 'TodoWrite',
    tool_input: { todos: [{ content: 'Ship', status: 'pending' }] },
  });
  await agent.write('.env', `PASSWORD=correct-horse-9\n`);
  await agent.shell(`echo ${TOKEN} >&2; rm a.txt; exit 3`);
  expect(await list()).toMatchObject([
    { client: 'claude-code', state: 'working', root, branch: 'main', file_count: 2 },
  ]);
  await agent.hook('question', { tool_name: 'Bash', tool_input: { command: 'make' } });
  expect(await list()).toMatchObject([{ state: 'waiting', reason: expect.stringContaining('make') }]);
  await agent.stop(`It failed with ${TOKEN}`);
  await agent.end();

  const session = await show(id);
  expect(session).toMatchObject({ title: 'Deploy with [REDACTED] to Zürich', state: 'ended', reason: null });
  expect(session.turns).toMatchObject([
    {
      last_words: 'It failed with [REDACTED]',
      plan: [{ text: 'Ship', status: 'pending' }],
      calls: [
        { tool: 'Write', gist: '.env', outcome: 'succeeded', source: 'client' },
        { tool: 'Bash', outcome: 'failed', exit_code: 3, output: '[REDACTED]' },
      ],
      files: [
        { path: '.env', change: 'created', doubt: null },
        { path: 'a.txt', change: 'deleted', doubt: null },
      ],
      gap: null,
    },
  ]);
  expect(storedText(box)).not.toContain(TOKEN);
  const { stdout } = await box.run(['deckhand', 'sessions', 'diff', session.id.slice(0, 5)]);
  expect(stdout).toContain('+PASSWORD=[REDACTED]');
  expect((await box.run(['deckhand', 'sessions', 'show', id])).stdout).toContain('(exit code 3)');
  const found = async (words: string) => (await json('sessions', 'list', '--search', words)).total;
  expect(await Promise.all(['ZÜRICH ship', 'A.TXT exit', 'command', 'zürich absent', '%'].map(found))).toEqual([
    1, 1, 0, 0, 0,
  ]);
});

/** A client as a process of its own, which runs the hooks of a turn and is killed while its last command runs. */
async function killedClient(box: Sandbox, root: string, { withServer = false } = {}) {
  const script = `
    const { execFileSync, execSync, spawn } = require('node:child_process');
    const hook = (event, fields) => execFileSync(process.execPath, [process.argv[1], 'hook', 'claude-code', event], {
      input: JSON.stringify({ session_id: 'killed', cwd: process.cwd(), ...fields }),
    });
    const bash = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: command });
    hook('prompt', { prompt: 'Fix the parser. Do not touch the lexer.' });
    hook('before-tool', bash('pytest'));
    hook('tool-failed', { ...bash('pytest'), error: 'Exit code 1\\nFAILED test_parse' });
    hook('before-tool', bash('rm draft.txt; make'));
    execSync('rm draft.txt; echo built > made.txt');
    const die = () => process.kill(process.pid, 'SIGKILL');
    if (!${withServer}) die();
    spawn(process.execPath, [process.argv[1], 'serve'], { stdio: ['pipe', 'inherit', 'pipe'] }).stderr.once('data', die);`;
  const client = spawn(process.execPath, ['-e', script, program('deckhand')], { cwd: root, env: box.env });
  // Its server has the same output, and ends last.
  await once(client.stdout.resume(), 'close');
}

test('the next agent is told of a killed one, by its start hook and by memory_get, until a handoff covers it', async () => {
  const { box, root, agent, rewind, list } = await workspace({ 'a.txt': 'a' });
  writeFiles(root, { 'draft.txt': 'uncommitted' });
  await killedClient(box, root);

  const briefing = await agent.start();
  expect(briefing).toMatch(/recorded by Deckhand from what happened, not written by an agent/);
  for (const part of [
    'was interrupted',
    '> Fix the parser. Do not touch the lexer.',
    '> deleted: draft.txt',
    '> FAILED test_parse',
  ])
    expect(briefing).toContain(part);
  const { call } = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, client: newClient('gemini-cli') });
  const get = () => call('memory_get', { project_path: root });
  const [account] = (await get()).recorded_sessions;
  expect(account).toMatchObject({
    state: 'interrupted',
    last_failing_command: { command: 'pytest', exit_code: 1 },
    unfinished_command: 'rm draft.txt; make',
  });
  expect(await list()).toMatchObject([{ id: account.session_id, state: 'interrupted' }]);

  const history = (input: object) => call('memory_history', { project_path: root, ...input });
  expect((await history({ query: 'lexer' })).sessions).toMatchObject([{ session_id: account.session_id }]);
  expect((await history({ query: 'absent' })).sessions).toBeUndefined();
  expect((await history({ session_id: account.session_id })).session.turns[0].calls).toHaveLength(2);
  const elsewhere = { project_path: box.repository({}, 'other'), session_id: account.session_id };
  expect((await history(elsewhere)).error.code).toBe('unknown_session');

  // Nobody saw it die, so only what its command names is surely its work.
  expect(actionsOf(await rewind('killed'))).toEqual({ 'draft.txt': 'restore', 'made.txt': 'doubtful' });
  expect(read(root, 'draft.txt')).toBe('uncommitted');
  await call('memory_save', {
    project_path: root,
    summary: 'The parser is fixed and tested.',
    next_actions: 'Release',
  });
  expect((await get()).recorded_sessions).toBeUndefined();
});

test("a killed client's server takes the last checkpoint, so that what a person does next is not the session's", async () => {
  const { box, root, rewind } = await workspace({ 'draft.txt': 'x' });
  await killedClient(box, root, { withServer: true });
  writeFiles(root, { 'mine.txt': 'by hand' });
  expect(actionsOf(await rewind('killed'))).toEqual({ 'draft.txt': 'restore', 'made.txt': 'delete' });
});

test('a working session is announced with its files, one that went quiet is interrupted, and a chat is no work', async () => {
  const { box, root, agent, list } = await workspace({ 'a.txt': 'a' });
  await agent.ask('What does this do?');
  await agent.stop();
  const start = () => scriptedAgent(box, root).start();
  expect(await start()).not.toContain('Recorded session');

  await agent.ask(
    `Rename it. ${'It is a long story. '.repeat(60)}Never change the public API. ${'And so on. '.repeat(60)}`,
  );
  await agent.write('a.txt', 'b');
  expect(await start()).toMatch(
    /is still working in this checkout[^]*- Never change the public API\.[^]*> modified: a\.txt/,
  );
  expect(await agent.start()).not.toContain('Recorded session');
  inActivity(box, `UPDATE sessions SET active_at = '${ago(11)}'`);
  expect(await list()).toMatchObject([{ state: 'interrupted', reason: expect.stringContaining('went quiet') }]);
  await agent.write('a.txt', 'c');
  expect(await list()).toMatchObject([{ state: 'working', turn_count: 2 }]);
});

test("the reminder comes on a session's first editing turn, then at most every 30 minutes", async () => {
  const { box, root, agent } = await workspace({ 'a.txt': 'a' });
  await agent.start();
  await agent.ask('Save as you go');
  await agent.write('a.txt', 'saved');
  await box.run(['handoff', 'save', '-a', 'claude', '-s', 'The file is changed and saved'], { cwd: root });
  async function editingTurn() {
    await agent.ask('Go on');
    await agent.write('a.txt', String(Math.random()));
    return (await agent.stop())?.decision;
  }
  expect([await agent.stop(), await editingTurn(), await editingTurn()]).toEqual([undefined, 'block', undefined]);
  const mark = readdirSync(join(box.data, 'hooks')).find((name) => name.startsWith('reminded'))!;
  utimesSync(join(box.data, 'hooks', mark), new Date(ago(31)), new Date(ago(31)));
  expect([await editingTurn(), await editingTurn()]).toEqual(['block', undefined]);
});

test("Deckhand's own tools appear once in the same session, and a client without hooks gets a session of its own", async () => {
  const { box, root, agent, id, list, show, rewind } = await workspace(
    { 'a.txt': 'a', 'b.txt': 'b' },
    { access: 'full' },
  );
  const { invoke } = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, client: newClient('claude-code') });
  await agent.ask('Go');
  await invoke('read_files', { paths: ['a.txt'] });
  await invoke('terminal_exec', { command: 'rm a.txt' });
  await invoke('apply_edits', { edits: [{ path: 'b.txt', old_text: 'b', new_text: 'c' }] });
  await agent.end();
  const [turn] = (await show(id)).turns;
  expect(turn.calls.map(({ tool, source }: any) => `${source} ${tool}`)).toEqual(
    ['read_files', 'terminal_exec', 'apply_edits'].map((tool) => `deckhand ${tool}`),
  );
  expect(actionsOf(await rewind(id))).toEqual({ 'a.txt': 'restore', 'b.txt': 'restore' });

  const zed = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, client: newClient('Zed') });
  await zed.invoke('terminal_exec', { command: 'rm b.txt' });
  await zed.client.close();
  const [own] = await list();
  expect(own).toMatchObject({ client: 'zed', state: 'ended', file_count: 1 });
  await rewind(own.id);
  expect(read(root, 'b.txt')).toBe('b');
});

test("an agent's request to rewind needs approval at every level, and its shell is no way round", async () => {
  const { box, root, agent, id, rewind } = await workspace({ 'a.txt': 'old\n' }, { access: 'full' });
  await agent.ask('Go');
  await agent.write('a.txt', 'new\n');
  const end = await agent.begin('Bash', { command: `deckhand rewind ${id} --yes` });
  expect((await rewind(id)).error.code).toBe('USER_ONLY');
  await end();
  const mute = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  expect((await mute.invoke('rewind_session', { session_id: id })).error.code).toBe('approval_required');
  expect(actionsOf(await mute.invoke('rewind_session', { session_id: id, dry_run: true }))).toEqual({
    'a.txt': 'restore',
  });
  expect(read(root, 'a.txt')).toBe('new\n');

  const client = newClient('claude-code', { elicitation: {} });
  let question = '';
  client.setRequestHandler(ElicitRequestSchema, async ({ params }: any) => {
    question = params.message;
    return { action: 'accept', content: { [Object.keys(params.requestedSchema.properties)[0]]: 'once' } };
  });
  const { invoke } = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, client });
  const { change_id } = await invoke('rewind_session', { session_id: id });
  expect([question, read(root, 'a.txt')]).toEqual([expect.stringContaining('-new\n+old'), 'old\n']);
  expect((await rewind(id)).files).toEqual([]);
  await invoke('undo_edit', { change_id });
  await agent.stop();
  expect(actionsOf(await rewind(id))).toEqual({ 'a.txt': 'restore' });
});

test('a folder that was not added is recorded, but nothing of its files is copied', async () => {
  const box = sandbox();
  const [root, { show, rewind }] = [box.repository(), commandsOf(box)];
  const agent = scriptedAgent(box, root);
  await agent.ask('Go');
  await agent.write('README.md', 'new');
  expect((await show(agent.conversation)).turns).toMatchObject([
    { files: [{ path: 'README.md' }], gap: expect.stringContaining('not an added workspace') },
  ]);
  expect((await rewind(agent.conversation)).error.code).toBe('no_checkpoints');
  expect(existsSync(join(box.data, 'checkpoints'))).toBe(false);
});

test.for([
  ['pause', ['handoff', 'pause'], ['handoff', 'resume']],
  ['the switch', ['deckhand', 'sessions', 'off'], ['deckhand', 'sessions', 'on']],
] as const)('%s stops the record at once, and what happens meanwhile is nobody’s', async ([, off, on]) => {
  const { box, root, agent, id, list, rewind } = await workspace({ 'a.txt': 'a' });
  await agent.ask('Before');
  expect((await box.run([...off], { cwd: root })).code).toBe(0);
  await agent.write('a.txt', 'unwatched words');
  await agent.ask('unwatched words');
  await scriptedAgent(box, root).ask('unwatched words');
  expect(storedText(box)).not.toContain('unwatched words');
  await box.run([...on], { cwd: root });
  await agent.ask('After');
  expect(await list()).toMatchObject([{ turn_count: 2, file_count: 0 }]);
  expect(await rewind(id)).toMatchObject({
    files: [],
    warnings: expect.arrayContaining([expect.stringContaining('paused')]),
  });
});

test("erasing a session leaves no trace of it, a purge takes all of the project's, and old ones expire", async () => {
  const { box, root, agent, id, list, rewind } = await workspace({ 'a.txt': 'a' });
  const [kept, old] = [scriptedAgent(box, root), scriptedAgent(box, root)];
  for (const [each, word] of [
    [old, 'ancient'],
    [kept, 'lasting'],
    [agent, 'regretted'],
  ] as const) {
    await each.ask(`A ${word} request`);
    await each.shell(`echo ${word} > file-${word.length}${word[0]}`);
    await each.end();
  }
  await rewind(id);
  expect((await box.run(['deckhand', 'sessions', 'erase', id])).stderr).toContain('CONFIRMATION_REQUIRED');
  expect(storedText(box)).toContain('regretted');
  await box.run(['deckhand', 'sessions', 'erase', id, '--yes']);
  expect(storedText(box)).not.toContain('regretted');

  inActivity(box, `UPDATE sessions SET active_at = '${ago(31 * 24 * 60)}' WHERE conversation = '${old.conversation}'`);
  await box.run(['keeper']);
  expect(await list()).toMatchObject([{ title: 'A lasting request' }]);
  expect(actionsOf(await rewind(kept.conversation))).toEqual({ 'file-7l': 'delete' });

  expect((await box.run(['handoff', 'purge', '--yes'], { cwd: root })).code).toBe(0);
  expect([await list(), readdirSync(join(box.data, 'checkpoints'))]).toEqual([[], []]);
});

test('a hook says nothing and exits with 0 when the checkpoints are lost or git is missing, and the turn says so', async () => {
  const { box, root, agent, id, show, rewind } = await workspace({ 'a.txt': 'a' });
  await agent.ask('One');
  await agent.write('a.txt', 'b');
  rmSync(join(box.data, 'checkpoints'), { recursive: true });
  expect((await rewind(id)).error).toMatchObject({
    code: 'no_checkpoints',
    message: expect.stringContaining('deleted'),
  });
  await agent.ask('Two');
  await agent.write('a.txt', 'c');
  const path = box.env.PATH;
  box.env.PATH = box.folder;
  await agent.ask('Three');
  await agent.begin('Bash', { command: 'true' });
  box.env.PATH = path;
  expect((await show(id)).turns.map(({ gap }: any) => gap)).toEqual([
    expect.stringContaining('deleted'),
    null,
    expect.stringContaining('git'),
  ]);
  await rewind(id);
  expect(read(root, 'a.txt')).toBe('b');
});
