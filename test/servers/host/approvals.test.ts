import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { activityDatabase } from '@/history/calls/database';
import { addWorkspace } from '@/platform/config/workspaces';
import { dataFolder } from '@/platform/files/paths';
import { describeChange, undoChange } from '@/servers/coder/changes/undo';
import { answerApproval, isInboxOpen, listPendingApprovals, openInbox } from '@/servers/host/approvals/inbox';
import { listRules, revokeRule } from '@/servers/host/approvals/rules';
import { requestApproval } from '@/servers/host/request-approval';
import { connectHttp, connectStdio, newClient } from '../../support/mcp';
import { git, sandbox, writeFiles } from '../../support/sandbox';

/** A real server in a workspace at level `ask`. This process plays the panel, on the same data folder. */
async function asking(elicit?: (params: any) => any) {
  const box = sandbox();
  const root = box.repository({ 'a.txt': 'old\n' });
  await addWorkspace(root, 'ask');
  const client = newClient('test-agent', elicit && { elicitation: {} });
  if (elicit) client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
  const agent = await connectStdio(box, ['deckhand', 'serve'], {
    cwd: root,
    client,
    env: { DECKHAND_HOME: dataFolder() },
  });
  return {
    ...agent,
    root,
    configure: (content = '{}') => agent.invoke('create_file', { path: '.mcp.json', content, overwrite: true }),
    configured: () => existsSync(join(root, '.mcp.json')),
  };
}

function openPanel() {
  const close = openInbox();
  onTestFinished(close);
  return close;
}

async function nextRequest() {
  await expect.poll(listPendingApprovals).toHaveLength(1);
  return listPendingApprovals()[0];
}

test('with nobody to ask, edits are free but a file that makes something run is refused', async () => {
  const { root, invoke, configure } = await asking();
  writeFiles(root, { 'tools/settings.json': '', 'scripts/hook': '', 'x/hooks/a.json': '' });
  symlinkSync('tools', join(root, '.claude'));
  symlinkSync('.zed', join(root, '.zed'));
  mkdirSync(join(root, '.git/hooks'), { recursive: true });
  symlinkSync('../../scripts/hook', join(root, '.git/hooks/pre-push'));
  git(root, 'config', 'core.hooksPath', 'my-hooks');
  expect((await configure()).error).toMatchObject({
    code: 'approval_required',
    action: expect.stringContaining('panel'),
  });

  const paths = ['.git/config', 'sub/.GIT/hooks/x', '.handover.yml', '.vscode/tasks.json', '.github/workflows/a.yml'];
  const calls: [string, object][] = [
    ...[...paths, 'tools/settings.json', 'scripts/hook', 'my-hooks/pre-commit'].map((path): any => [
      'create_file',
      { path, content: 'x', overwrite: true },
    ]),
    ['apply_edits', { edits: [{ path: '.git/config', old_text: 'my-hooks', new_text: 'x' }] }],
    ['move_file', { source: 'x', destination: '.github' }],
    ['move_file', { source: 'scripts', destination: 'y' }],
    ['delete_file', { path: '.git', recursive: true }],
  ];
  for (const [tool, input] of calls)
    expect([input, (await invoke(tool, input)).error?.code]).toEqual([input, 'approval_required']);
  for (const path of ['src/git.ts', '.gitignore', '.github/CODEOWNERS'])
    expect((await invoke('create_file', { path })).ok).toBe(true);
});

test('an open panel is asked before the client, and sees the exact change', async () => {
  const elicit = vi.fn();
  const { root, configure, configured } = await asking(elicit);
  openPanel();
  const denied = configure('run\u202Ethis\n');
  const request = await nextRequest();
  expect(request).toMatchObject({ client: 'test-agent', root, tool: 'create_file' });
  expect(request.detail).toBe('--- /dev/null\n+++ b/.mcp.json\n@@ -0,0 +1,1 @@\n+run\\u{202e}this\n');
  answerApproval(request.id, 'deny');
  expect([(await denied).error.code, configured()]).toEqual(['approval_denied', false]);
  expect(() => answerApproval(request.id, 'once')).toThrow('no longer waiting');

  const allowed = configure();
  answerApproval((await nextRequest()).id, 'once');
  expect([(await allowed).ok, configured(), listRules(root), elicit.mock.calls]).toEqual([true, true, [], []]);
});

test('an approval covers only the change that was shown, at the level that still holds', async () => {
  const { root, configure } = await asking();
  openPanel();
  const overtaken = configure();
  const { id } = await nextRequest();
  writeFiles(root, { '.mcp.json': 'mine' });
  answerApproval(id, 'once');
  expect((await overtaken).error.code).toBe('file_changed');

  const lowered = configure();
  const second = await nextRequest();
  await addWorkspace(root, 'read');
  answerApproval(second.id, 'once');
  expect([(await lowered).error.code, readFileSync(join(root, '.mcp.json'), 'utf8')]).toEqual([
    'access_denied',
    'mine',
  ]);
});

test('"always" covers exactly this command in this workspace, until it is revoked', async () => {
  const [here, there] = [await asking(), await asking()];
  const close = openPanel();
  const command = `echo ghp_${'a'.repeat(36)}`;
  const first = here.invoke('terminal_exec', { command });
  const request = await nextRequest();
  expect(request.detail).toContain(command);
  answerApproval(request.id, 'always');
  expect((await first).exit_code).toBe(0);
  close();

  expect((await here.invoke('terminal_exec', { command })).exit_code).toBe(0);
  for (const [agent, input] of [
    [there, { command }],
    [here, { command: `${command}b` }],
    [here, { command, env: { A: '1' } }],
  ] as const) {
    expect((await agent.invoke('terminal_exec', input)).error.code).toBe('approval_required');
  }
  const [rule] = listRules(here.root);
  expect(rule.detail).toContain('echo [REDACTED]');
  revokeRule(rule.id);
  expect((await here.invoke('terminal_exec', { command })).error.code).toBe('approval_required');
});

test('without a panel the client asks its user, and only a choice of yes counts', async () => {
  const answers = [
    { action: 'decline' },
    { action: 'cancel' },
    { action: 'accept' },
    { action: 'accept', content: {} },
    ...['deny', 'yes'].map((decision) => ({ action: 'accept', content: { decision } })),
  ];
  const elicit = vi.fn((_params: any) => answers.shift() ?? { action: 'accept', content: { decision: 'once' } });
  const { configure, configured } = await asking(elicit);
  while (answers.length > 0) expect([(await configure()).ok, configured()]).toEqual([false, false]);
  const close = openPanel();
  const handedOver = configure('{"a":1}');
  await nextRequest();
  close();
  expect([(await handedOver).ok, listPendingApprovals()]).toEqual([true, []]);
  expect(elicit.mock.lastCall![0].message).toContain('+{"a":1}');
});

test('a request leaves the queue when its call is cancelled or its server is killed', async () => {
  const { client, pid, configure, configured } = await asking();
  openPanel();
  const cancel = new AbortController();
  const call = { name: 'invoke_tool', arguments: { tool_name: 'create_file', arguments: { path: '.mcp.json' } } };
  const cancelled = client.callTool(call, undefined, { signal: cancel.signal }).catch(() => {});
  await nextRequest();
  cancel.abort();
  await cancelled;
  await expect.poll(listPendingApprovals).toEqual([]);

  const killed = configure().catch(() => {});
  await nextRequest();
  process.kill(pid, 'SIGKILL');
  await killed;
  expect([listPendingApprovals(), configured()]).toEqual([[], false]);
});

test('no answer means no', async () => {
  expect(isInboxOpen()).toBe(false);
  openPanel();
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  const action = { root: '/project', tool: 'terminal_exec', detail: 'make' };
  const { signal } = new AbortController();
  const session: any = { client: { name: () => 'agent' }, closed: signal };
  const waiting = requestApproval(action, { session, signal, onWait() {} });
  vi.advanceTimersByTime(599_000);
  expect(listPendingApprovals()).toHaveLength(1);
  vi.advanceTimersByTime(1000);
  vi.useRealTimers();
  await expect(waiting).rejects.toMatchObject({ code: 'approval_timeout' });
  expect(listPendingApprovals()).toEqual([]);
});

test('the activity record leads to the diff of an edit, which the panel can undo', async () => {
  const { root, client, call, invoke } = await asking();
  await call('discover_tools', { query: 'edit' });
  await invoke('apply_edits', {
    summary: 'Set the key',
    edits: [{ path: 'a.txt', old_text: 'old', new_text: `ghp_${'a'.repeat(36)}` }],
  });
  await client.close();
  const rows = activityDatabase()
    .prepare<any[], any>('SELECT tool, change_id FROM calls WHERE root = ? ORDER BY id')
    .all(root);
  expect(rows).toEqual([
    { tool: 'discover_tools', change_id: null },
    { tool: 'apply_edits', change_id: expect.any(Number) },
  ]);
  const id = rows[1].change_id;
  expect(describeChange(id)).toMatchObject({
    summary: 'Set the key',
    paths: ['a.txt'],
    diff: expect.stringContaining('-old\n+[REDACTED]\n'),
  });
  const undo = await undoChange(id);
  expect([readFileSync(join(root, 'a.txt'), 'utf8'), describeChange(id).undoneBy]).toEqual(['old\n', undo]);
});

test('a client can be asked over HTTP too', async () => {
  const box = sandbox();
  const root = box.repository();
  await box.run(['deckhand', 'workspace', 'add', root]);
  const token = 'a-token-for-this-test';
  const { output } = box.start(['deckhand', 'serve', '--transport', 'http', '--port', '0'], {
    cwd: root,
    env: { HANDOVER_AUTH_TOKEN: token },
  });
  await expect.poll(() => output.stderr).toContain('Ready:');
  const client = newClient('http-agent', { elicitation: {} });
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: 'accept', content: { decision: 'once' } }));
  const { invoke } = await connectHttp(/Endpoint: (.*)/.exec(output.stderr)![1], token, client);
  await invoke('list_dir');
  expect((await invoke('create_file', { path: '.mcp.json' })).created).toBe(true);
});
