import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { toolHandlers } from '@/panel/tools/handlers.child';
import { answerApproval, listPendingApprovals, openInbox } from '@/servers/host/approvals/inbox';
import { requestApproval } from '@/servers/host/request-approval';
import { INITIALIZE, postMcp } from '../../support/http';
import { onPosix } from '../../support/systems';
import { nextRequest, storedBytes, watched } from './support';

const params = { name: 'invoke_tool', arguments: { tool_name: 'terminal_exec', arguments: { command: 'touch ran' } } };
const CALL = { jsonrpc: '2.0', id: 2, method: 'tools/call', params };

async function asking(files = {}) {
  const server = await watched('ask', files);
  onTestFinished(openInbox());
  return { ...server, hasRun: () => existsSync(join(server.root, 'ran')) };
}

test.runIf(onPosix)('a yes that comes after the client closed stdin runs nothing', async () => {
  const { box, options, calls, hasRun } = await asking();
  const server = spawn(...box.commandLine(['deckhand', 'serve']), { ...options, env: { ...box.env, ...options.env } });
  onTestFinished(() => void server.kill('SIGKILL'));
  server.stdin.write(`${JSON.stringify(INITIALIZE)}\n${JSON.stringify(CALL)}\n`);
  const { id } = await nextRequest();
  // While it stands still, the server finds the end of its input and the answer together.
  server.kill('SIGSTOP');
  await once(server.stdin.end(), 'close');
  answerApproval(id, 'once');
  server.kill('SIGCONT');
  await once(server, 'exit');
  expect([hasRun(), calls()]).toMatchObject([false, [{ outcome: 'interrupted' }]]);
});

test.runIf(onPosix).for(['request', 'session'])('a question is withdrawn when its HTTP %s goes', async (what) => {
  const { box, options, calls, hasRun } = await asking();
  const token = 'a-token-for-this-test';
  const env = { ...options.env, HANDOVER_AUTH_TOKEN: token };
  const { output } = box.start(['deckhand', 'serve', '--transport', 'http', '--port', '0'], { ...options, env });
  await expect.poll(() => output.stderr).toContain('Ready:');
  const url = /Endpoint: (.*)/.exec(output.stderr)![1];
  const authorization = `Bearer ${token}`;
  const headers = {
    authorization,
    'mcp-session-id': (await postMcp(url, { authorization })).headers['mcp-session-id'],
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const request = new AbortController();
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(CALL), signal: request.signal });
  await nextRequest();
  if (what === 'request') request.abort();
  else await Promise.all([fetch(url, { method: 'DELETE', headers }), response.text()]);
  await expect.poll(calls).toMatchObject([{ outcome: 'interrupted' }]);
  expect([listPendingApprovals(), hasRun()]).toEqual([[], false]);
});

test.runIf(onPosix).for(['terminal_exec', 'invoke_tool'])(
  'a yes that comes after %s was switched off runs nothing',
  async (name) => {
    const { root, invoke, hasRun } = await asking();
    const answer = invoke('terminal_exec', { command: 'touch ran' });
    const { id } = await nextRequest();
    await (toolHandlers as any)['tools.setEnabled']({ root, name, enabled: false });
    answerApproval(id, 'once');
    expect([(await answer).error?.code, hasRun()]).toEqual(['tool_disabled', false]);
  },
);

test.runIf(onPosix).for(['once', 'deny', 'killed'] as const)(
  'a command leaves the files of the queue: %s',
  async (ending) => {
    const { invoke, pid } = await asking();
    const answer = invoke('terminal_exec', { command: `true ${'quince '.repeat(2000)}` }).catch(() => {});
    const { id } = await nextRequest();
    expect(storedBytes('approvals.db').includes('quince')).toBe(true);
    if (ending === 'killed') process.kill(pid, 'SIGKILL');
    else answerApproval(id, ending);
    await answer;
    expect([listPendingApprovals(), storedBytes('approvals.db').includes('quince')]).toEqual([[], false]);
  },
);

test.runIf(onPosix).for(['run_tests', 'build_project', 'code_get_diagnostics'])(
  '%s takes variables, and shows them',
  async (tool) => {
    const { invoke } = await asking({ Makefile: 'build test lint:\n\t@echo in $$STAGE\n' });
    const answer = invoke(tool, { env: { STAGE: 'trial' } });
    const { id, detail } = await nextRequest();
    expect(detail).toContain('\n# env: {"STAGE":"trial"}');
    answerApproval(id, 'once');
    expect((await answer).stdout).toBe('in trial\n');
  },
);

test('a request to see secrets names no access level, as it is made at read too', async () => {
  const { signal } = new AbortController();
  let asked = '';
  const session: any = { closed: signal, client: { choose: async (text: string) => void (asked = text) } };
  const question = { root: '/shop', tool: 'read_files', detail: '.env', reveals: true };
  await expect(requestApproval(question, { session, signal, onWait() {} })).rejects.toMatchObject({
    code: 'approval_required',
    message: expect.stringContaining('it would show secrets of /shop, the Deckhand panel is closed'),
  });
  expect(asked).toBe('Allow read_files to show secrets to the agent in /shop?\n\n.env');
});
