import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { serveHttp } from '@/servers/host/http/server';
import { perCaller } from '@/servers/host/per-caller';
import { defineTool } from '@/servers/host/tool';
import { postMcp, rawRequest } from '../../support/http';
import { connectHttp } from '../../support/mcp';
import { isRunning } from '../../support/processes';
import { sandbox } from '../../support/sandbox';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** An endpoint whose one tool counts each caller's calls. */
async function counting(sessionLimits: { idleMs: number; maxSessions: number }) {
  const made: WeakRef<object>[] = [];
  const released: number[] = [];
  const tallyOf = perCaller(
    () => {
      const tally = { calls: 0 };
      made.push(new WeakRef(tally));
      return tally;
    },
    ({ calls }) => released.push(calls),
  );
  const tool = defineTool({
    name: 'count',
    description: '',
    input: z.object({}),
    effect: 'read',
    run: (_input, { session }) => ({ calls: (tallyOf({ ...session }).calls += 1) }),
  });
  const { url, close } = await serveHttp(
    { name: 'test', parts: [{ tools: async () => [tool] }], unaddedAccess: 'full', tokenOptional: true },
    { root: sandbox().repository() },
    { host: '127.0.0.1', port: 0, path: '/mcp', allowedOrigins: [], auth: undefined, sessionLimits },
  );
  onTestFinished(close);
  async function open() {
    const headers = { 'mcp-session-id': (await postMcp(url)).headers['mcp-session-id'] };
    const call = { jsonrpc: '2.0', id: 2, method: 'tools/call', params: { name: 'count' } };
    return {
      count: async () => Number(/calls\\":(\d+)/.exec((await postMcp(url, headers, call)).text)![1]),
      leave: () => rawRequest(url, { method: 'DELETE', headers }),
    };
  }
  function held() {
    collectGarbage();
    return made.filter((state) => state.deref()).length;
  }
  return { open, released, held };
}

test('each caller has its own state, which is freed when it leaves or makes room for another', async () => {
  const { open, released, held } = await counting({ idleMs: 60_000, maxSessions: 3 });
  const [first, second] = [await open(), await open()];
  expect([await first.count(), await first.count(), await second.count()]).toEqual([1, 2, 1]);
  await first.leave();
  expect([released, await second.count()]).toEqual([[2], 2]);
  for (let callers = 0; callers < 30; callers += 1) expect(await (await open()).count()).toBe(1);
  expect(released).toHaveLength(29);
  await expect.poll(held).toBe(3);
});

test('the state of a caller that vanishes is freed when its session expires', async () => {
  const { open, released, held } = await counting({ idleMs: 1000, maxSessions: 3 });
  await (await open()).count();
  await expect.poll(() => [released, held()]).toEqual([[1], 0]);
});

test('a call that outlives its connection leaves no state', () => {
  const notesOf = perCaller((): string[] => []);
  const gone = { id: 'gone', closed: AbortSignal.abort() };
  notesOf(gone).push('late');
  expect(notesOf(gone)).toEqual([]);
});

test("over HTTP, a caller's commands are its own and end with it", async () => {
  const box = sandbox();
  const cwd = box.repository({
    'wait.cjs': "require('fs').writeFileSync(process.argv[2], `${process.pid}`); setTimeout(() => {}, 60_000);",
  });
  const token = 'a-token-for-this-test';
  const command = ['handy-coder-mcp', '--transport', 'http', '--port', '0'];
  const { output } = box.start(command, { cwd, env: { HANDOVER_AUTH_TOKEN: token } });
  await expect.poll(() => output.stderr).toContain('Ready:');
  async function callerWithCommand(name: string) {
    const agent = await connectHttp(/Endpoint: (.*)/.exec(output.stderr)![1], token);
    await agent.invoke('terminal_exec', { command: `node wait.cjs ${name}`, background: true });
    const written = () => readFileSync(join(cwd, name), 'utf8');
    await expect.poll(written).toMatch(/\d/);
    return { ...agent, pid: Number(written()) };
  }
  const [leaving, staying] = [await callerWithCommand('one'), await callerWithCommand('two')];
  await (leaving.client.transport as any).terminateSession();
  await expect.poll(() => isRunning(leaving.pid)).toBe(false);
  expect(isRunning(staying.pid)).toBe(true);
  expect((await staying.invoke('process_manage', { action: 'list' })).processes).toHaveLength(1);
});
