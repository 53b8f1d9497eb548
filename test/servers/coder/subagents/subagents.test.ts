import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { CreateMessageRequestSchema, ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { connectStdio, newClient } from '../../../support/mcp';
import { modelServer, never, type Turn } from '../../../support/model-server';
import { SAMPLE_FILES, sandbox, writeFiles } from '../../../support/sandbox';

const TOKEN = `ghp_${'a1'.repeat(15)}`;
const FILES = { ...SAMPLE_FILES, '.env': 'HOST=private-host\n', 'src/keys.ts': `export const token = '${TOKEN}';\n` };
const read = (...paths: string[]): Turn => ({ calls: [['read_files', { paths }]] });

async function setUp(
  script?: Parameters<typeof modelServer>[0],
  { access = 'full', client = newClient(), files = {} } = {},
) {
  const box = sandbox();
  const root = box.repository({ ...FILES, ...files });
  await box.run(['deckhand', 'workspace', 'add', root, '--access', access]);
  const server = await modelServer(script ?? []);
  if (script)
    await box.run([
      'deckhand',
      'model',
      'use',
      'custom',
      '--model',
      'small',
      '--base-url',
      server.url,
      '--context-tokens',
      '16000',
    ]);
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root, client });
  const manage = (action: string, input = {}) => agent.invoke('subagent_manage', { action, ...input });
  const run = (role: string, input = {}) => manage('run', { role, task: 'Look at billing.', ...input });
  const toolResults = () =>
    server.requests
      .at(-1)!
      .body.messages.filter(({ role }: any) => role === 'tool')
      .map(({ content }: any) => content);
  return { box, root, agent, manage, run, toolResults, requests: server.requests };
}

test('a coder edits through dispatch, and shows in Jobs and the activity record', async () => {
  const edit = { edits: [{ path: 'src/billing.ts', pattern: 'total \\* 1\\.2', replacement: 'total' }] };
  const { box, root, agent, run, toolResults } = await setUp([
    read('src/billing.ts'),
    { calls: [['apply_edits', edit]] },
    { text: 'Tax removed.' },
  ]);
  const answer = await run('coder');
  expect(answer).toMatchObject({
    status: 'completed',
    result: 'Tax removed.',
    backend: 'custom/small',
    turns: 3,
    tool_calls: 2,
    usage: { inputTokens: 33, outputTokens: 21 },
  });
  expect(toolResults()[0]).toContain('chargeInvoice');
  expect(readFileSync(join(root, 'src/billing.ts'), 'utf8')).toContain('return total;');
  expect((await box.run(['handover', 'jobs'], { cwd: root })).stdout).toContain('subagent:coder');
  const activity = () => new Sqlite(join(box.data, 'activity.db')).prepare('SELECT client, tool FROM calls').all();
  await expect.poll(activity).toContainEqual({ client: 'test-agent (coder subagent)', tool: 'apply_edits' });
  await agent.invoke('undo_edit', { change_id: answer.change_ids[0] });
  expect(readFileSync(join(root, 'src/billing.ts'), 'utf8')).toBe(SAMPLE_FILES['src/billing.ts']);
});

test('a role has only its own tools, inside the workspace, and bad calls come back as errors', async () => {
  const calls: Turn['calls'] = [
    ['create_file', { path: 'new.txt' }],
    ['invoke_tool', { tool_name: 'create_file' }],
    ['read_files', { paths: ['../outside.txt'] }],
    ['read_files', '{"pa'],
  ];
  const { root, run, toolResults, requests } = await setUp([{ calls }, { text: 'Nothing.' }]);
  expect((await run('explorer')).status).toBe('completed');
  expect(toolResults()).toEqual(
    ['tool_not_allowed', 'tool_not_allowed', 'path_escape', 'invalid_arguments'].map((code) =>
      expect.stringContaining(code),
    ),
  );
  expect(requests[0].body.tools.map((tool: any) => tool.function.name)).not.toContain('create_file');
  expect(existsSync(join(root, 'new.txt'))).toBe(false);
});

test('secrets neither reach the provider nor get overwritten with their mask', async () => {
  const overwrite = { path: 'src/keys.ts', content: "export const key = '[REDACTED]';\n", overwrite: true };
  const search: Turn = { calls: [['search_text', { query: 'HOST', include_dot_dirs: true, context_lines: 2 }]] };
  const { root, run, toolResults, requests } = await setUp([
    read('.env', 'src/keys.ts'),
    search,
    { calls: [['create_file', overwrite]] },
    { text: 'Stopped.' },
  ]);
  await run('coder');
  expect(JSON.stringify(requests)).not.toMatch(/private-host|ghp_/);
  expect(toolResults()[2]).toContain('masked_text');
  expect(readFileSync(join(root, 'src/keys.ts'), 'utf8')).toContain(TOKEN);
});

test('a secret file does not reach the provider through a failed edit or a new name', async () => {
  const edits = [{ path: '.env', old_text: 'HOST=localhost', new_text: '' }];
  const { run, requests, toolResults } = await setUp([
    {
      calls: [
        ['apply_edits', { edits }],
        ['apply_edits', { edits: JSON.stringify(edits) }],
        ['move_file', { source: '.env', destination: 'a.txt' }],
        ['read_files', { paths: ['.env'], reveal_secrets: true }],
      ],
    },
    read('a.txt'),
    { text: 'Stopped.' },
  ]);
  await run('coder');
  expect(JSON.stringify(requests)).not.toContain('private-host');
  const codes = toolResults().map((text: string) => JSON.parse(text).error?.code);
  expect(codes).toEqual(['no_match', 'no_match', 'masked_text', 'tool_not_allowed', undefined]);
});

test('a secret file does not reach the provider through git', async () => {
  const { root, run, requests } = await setUp([
    {
      calls: [
        ['git_manage', { action: 'diff' }],
        ['git_manage', { action: 'blame', blame_path: '.env' }],
      ],
    },
    { text: 'Stopped.' },
  ]);
  writeFiles(root, { '.env': 'HOST=private-host\r\nPORT=1\r\n', 'src/keys.ts': 'plain change\n' });
  await run('committer');
  expect(JSON.stringify(requests)).not.toContain('private-host');
  expect(JSON.stringify(requests)).toContain('+plain change');
});

test('nor through a patch that is cut inside it, or that renames it', async () => {
  const diff = (input: object): Turn => ({ calls: [['git_manage', { action: 'diff', ...input }]] });
  const { root, run, requests } = await setUp([diff({}), diff({ mode: 'staged' }), { text: 'Stopped.' }]);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@b', ...args], { cwd: root });
  const lines = (text: string, count: number) => Array.from({ length: count }, (_, n) => `${text}${n}\n`).join('');
  writeFiles(root, { '.a.txt': '', '.env.old': lines('HOST=private-host', 20) });
  git('add', '-f', '.a.txt', '.env.old');
  git('commit', '-m', 'Add files');
  git('mv', '.env.old', 'old.txt');
  writeFiles(root, { 'old.txt': lines('HOST=private-host', 21) });
  git('add', 'old.txt');
  writeFiles(root, {
    '.a.txt': lines('plain', 2000),
    '.env': lines('HOST=private-host', 2000),
    'src/keys.ts': 'last\n',
  });
  await run('committer');
  expect(JSON.stringify(requests)).not.toContain('private-host');
  expect(JSON.stringify(requests)).toMatch(/\+plain0.*rename to old\.txt.*\+HOST=\[REDACTED\]/);
});

test('access levels and approvals hold', async () => {
  const readOnly = await setUp([], { access: 'read' });
  expect((await readOnly.run('coder')).error.code).toBe('access_denied');

  const client = newClient('test-agent', { elicitation: { form: {} } });
  const questions: string[] = [];
  client.setRequestHandler(
    ElicitRequestSchema,
    ({ params }) => (questions.push(params.message), { action: 'decline' }),
  );
  const { root, run } = await setUp(
    [{ calls: [['create_file', { path: '.mcp.json', content: '{}' }]] }, { text: 'Refused.' }],
    { access: 'ask', client },
  );
  await run('coder');
  expect(questions).toEqual([expect.stringContaining('.mcp.json')]);
  expect(existsSync(join(root, '.mcp.json'))).toBe(false);
});

test('the budget ends a run, and old results make room for new ones', async () => {
  const files = { 'long.txt': 'many words here\n'.repeat(900) };
  const stubborn = await setUp([read('long.txt')], { files });
  expect((await stubborn.run('explorer')).error).toMatchObject({
    code: 'budget_exhausted',
    status: 'failed',
    turns: 20,
    tool_calls: 19,
  });
  expect(JSON.stringify(stubborn.requests.at(-1)!.body).length).toBeLessThan(3 * 16_000);

  const obliging = await setUp([
    { calls: Array.from({ length: 25 }, () => read('README.md').calls![0]) },
    { text: 'So far.' },
  ]);
  expect(await obliging.run('explorer')).toMatchObject({ status: 'completed', incomplete: true, tool_calls: 20 });
});

test('a provider that fails still leaves an account of the changes', async () => {
  const { run } = await setUp([{ calls: [['create_file', { path: 'plan.md', content: 'Plan' }]] }, { status: 401 }]);
  expect((await run('planner')).error).toMatchObject({
    code: 'PROVIDER_AUTH_FAILED',
    change_ids: [expect.any(Number)],
  });
});

test('another process can cancel, and a killed server leaves no task running', async () => {
  const { box, root, agent, run, requests } = await setUp([{ stop: never }]);
  const other = await connectStdio(box, ['handy-coder-mcp'], { cwd: root });
  const { task_id, status } = await run('explorer', { wait: false });
  expect(status).toBe('running');
  await expect.poll(() => requests.length).toBe(1);
  expect((await other.invoke('subagent_manage', { action: 'cancel', task_id })).error.code).toBe('missing_argument');
  expect((await other.invoke('subagent_manage', { action: 'cancel', task_id, confirm: true })).status).toBe(
    'cancelled',
  );
  await expect.poll(() => requests[0].closed).toBe(true);

  const orphan = await run('explorer', { wait: false });
  process.kill(agent.pid, 'SIGKILL');
  expect((await other.invoke('subagent_manage', { action: 'result', task_id: orphan.task_id })).error.code).toBe(
    'JOB_INTERRUPTED',
  );
  expect((await other.invoke('subagent_manage', { action: 'status' })).tasks).toMatchObject([
    { status: 'failed' },
    { status: 'cancelled' },
  ]);
});

test('a report that was written without a look at the project says so', async () => {
  const { run } = await setUp([{ text: 'It reads a database.' }]);
  expect((await run('explorer')).warning).toContain('called no tool');
});

test('citations are checked on request', async () => {
  const { run } = await setUp([
    { text: 'See `src/billing.ts:2`, src/billing.ts:1-90 and (src/tax.ts). It calls Math.round.' },
  ]);
  expect((await run('reviewer', { verify_workspace_claims: true })).verification).toEqual({
    checked: 3,
    unsupported: ['src/billing.ts:1-90', 'src/tax.ts'],
  });
  expect((await run('reviewer', { verification_policy: 'strict' })).error).toMatchObject({
    code: 'verification_failed',
    result: expect.stringContaining('See'),
  });
});

test('with no model the caller does the work, and a long report comes in pages', async () => {
  const { agent, run, manage } = await setUp();
  expect((await agent.call('get_capabilities')).tools.subagent_manage.note).toContain('deckhand model use');
  const { task_id, ...delegated } = await run('explorer');
  expect(delegated).toMatchObject({
    status: 'delegated_to_host',
    allowed_tools: expect.arrayContaining(['read_files']),
  });
  const result = 'word '.repeat(3000).trim();
  expect((await manage('complete', { task_id, result })).status).toBe('completed');
  expect((await manage('complete', { task_id, result: 'Again' })).error.code).toBe('task_not_delegated');
  const first = await manage('result', { task_id });
  const second = await manage('result', { task_id, offset: first.final_next_offset });
  expect([first.result + second.result, second.final_next_offset]).toEqual([result, null]);
});

test("the client's model runs it through sampling", async () => {
  const client = newClient('test-agent', { sampling: {} });
  client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => {
    const hasRead = JSON.stringify(params.messages).includes('A small shop');
    const text = hasRead
      ? 'It is a shop.'
      : '```json\n{"tool": "read_files", "arguments": {"paths": ["README.md"]}}\n```';
    return { model: 'theirs', role: 'assistant', content: { type: 'text', text } };
  });
  const { run } = await setUp(undefined, { client });
  expect(await run('explorer')).toMatchObject({
    backend: 'sampling/client',
    result: 'It is a shop.',
    tool_calls: 1,
    usage: { estimated: true },
  });
});

test('eight tasks can be open, and a completed one frees its place at once', async () => {
  const { run, manage } = await setUp(undefined);
  const tasks = await Promise.all(Array.from({ length: 8 }, () => run('explorer')));
  expect((await run('explorer')).error.code).toBe('too_many_subagents');
  await manage('complete', { task_id: tasks[0].task_id, result: 'Nothing found.' });
  expect((await run('explorer')).status).toBe('delegated_to_host');
});
