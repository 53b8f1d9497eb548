import { expect, onTestFinished, test, vi } from 'vitest';
import { addWorkspace } from '@/platform/config/workspaces';
import { dataFolder } from '@/platform/files/paths';
import { answerApproval, listPendingApprovals, openInbox } from '@/servers/host/approvals/inbox';
import { beatingProgress } from '@/servers/host/progress';
import { connectHttp, connectStdio } from '../../support/mcp';
import { sandbox } from '../../support/sandbox';

const isRising = (values: number[]) => values.every((value, index) => index === 0 || value > values[index - 1]);

test("beats come every ten seconds at least, and keep rising between a tool's own steps", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const sent: [number, string | undefined][] = [];
  const progress = beatingProgress((...report) => sent.push(report));
  for (const step of [1, 2, 2, 1, 7]) {
    const before = sent.length;
    vi.advanceTimersByTime(3_600_000);
    expect(sent.length - before).toBeGreaterThanOrEqual(360);
    progress.report(step, `step ${step}`);
  }
  progress.end();
  expect(isRising(sent.map(([value]) => value))).toBe(true);
  expect(sent.filter(([value]) => Number.isInteger(value)).map(([value]) => value)).toEqual([1, 2, 7]);
  expect([sent.filter(([, message]) => message).length, vi.getTimerCount()]).toEqual([5, 0]);
});

test.for(['stdio', 'http'])('over %s a client hears of a call that waits for approval and then runs', async (kind) => {
  const box = sandbox();
  const root = box.repository();
  await addWorkspace(root, 'ask');
  onTestFinished(openInbox());
  const token = 'a-token-for-this-test';
  const options = { cwd: root, env: { DECKHAND_HOME: dataFolder(), HANDOVER_AUTH_TOKEN: token } };
  async function overHttp() {
    const { output } = box.start(['deckhand', 'serve', '--transport', 'http', '--port', '0'], options);
    await expect.poll(() => output.stderr).toContain('Ready:');
    return connectHttp(/Endpoint: (.*)/.exec(output.stderr)![1], token);
  }
  const { client } = await (kind === 'http' ? overHttp() : connectStdio(box, ['deckhand', 'serve'], options));

  const heard: any[] = [];
  const input = { tool_name: 'terminal_exec', arguments: { command: 'sleep 6' } };
  const answer = client.callTool({ name: 'invoke_tool', arguments: input }, undefined, {
    onprogress: (report) => heard.push(report),
  });
  await expect.poll(listPendingApprovals).toHaveLength(1);
  answerApproval(listPendingApprovals()[0].id, 'once');
  expect((await answer).isError).toBeUndefined();
  expect([heard[0].message, heard.at(-1).message]).toEqual(['Waiting for approval in the Deckhand panel', undefined]);
  expect(isRising(heard.map(({ progress }) => progress))).toBe(true);
});
