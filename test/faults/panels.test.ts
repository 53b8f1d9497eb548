import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { probePort } from '@/platform/net/listen';
import { postMcp } from '../support/http';
import { startPanel } from '../support/panel';
import { type Sandbox, sandbox } from '../support/sandbox';
import { startKeyring } from '../support/system-parts';
import { privateDisk, usedWorkspace } from './support';

/** A panel with a page open on it, which is what makes it the place to ask. */
async function watchedPanel(box: Sandbox) {
  const panel = await startPanel(box);
  const changes = await fetch(`${panel.origin}/api/changes`, { headers: { Authorization: `Bearer ${panel.secret}` } });
  onTestFinished(() => changes.body!.cancel().catch(() => {}));
  return { ...panel, pending: async () => (await panel.ask('approvals.waiting')) as any[] };
}

test('a token replaced in one panel stops working on every server', async (context) => {
  const box = sandbox();
  await startKeyring(context, box);
  const root = box.repository({ '.handover.yml': 'serve: {http: {port: 0}}' });
  await box.run(['deckhand', 'workspace', 'add', root]);
  const [one, other] = await Promise.all([startPanel(box), startPanel(box)]);
  await one.ask('http.setMode', { enabled: true });
  const { output } = box.start(['deckhand', 'serve', '--transport', 'http'], { cwd: root });
  async function statuses(token: string) {
    const urls = [(await one.servers()).url, (await other.servers()).url, /Endpoint: (.*)/.exec(output.stderr)?.[1]];
    return Promise.all(urls.map(async (url) => (await postMcp(url, { Authorization: `Bearer ${token}` })).status));
  }
  const token = () => one.ask('http.token', { root });
  await expect.poll(async () => statuses(await token())).toEqual([200, 200, 200]);

  const old = await token();
  await other.ask('http.rotateToken', { root });
  await expect.poll(() => statuses(old)).toEqual([401, 401, 401]);
  expect(await statuses(await token())).toEqual([200, 200, 200]);
});

test('the second panel names the taken port, and serves on it once the first has gone', async () => {
  const box = sandbox();
  const root = box.repository({ '.handover.yml': `serve: {http: {port: ${await probePort('127.0.0.1', 0)}}}` });
  const first = await startPanel(box);
  await first.ask('workspaces.add', { root });
  await first.ask('http.setMode', { enabled: true });
  await expect.poll(first.servers).toMatchObject({ http: { state: 'running' } });
  const { url } = await first.servers();
  const second = await startPanel(box);
  await expect
    .poll(second.servers)
    .toMatchObject({ stdio: { state: 'running' }, http: { error: { code: 'PORT_IN_USE' } } });
  first.child.kill('SIGKILL');
  await expect.poll(second.servers).toMatchObject({ url, http: { state: 'running' } });
});

test('two panels show one request, which outlives either and takes one answer', async () => {
  const { box, root, connect } = await usedWorkspace();
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'ask']);
  const [one, other] = await Promise.all([watchedPanel(box), watchedPanel(box)]);
  await Promise.all([one.pending(), other.pending()]);
  const call = (await connect()).invoke('terminal_exec', { command: 'echo allowed' });
  await expect.poll(one.pending).toHaveLength(1);
  one.child.kill('SIGKILL');
  const [{ id }] = await other.pending();
  await other.ask('approvals.answer', { id, answer: 'once' });
  expect((await other.request('approvals.answer', { id, answer: 'deny' })).error.code).toBe('APPROVAL_GONE');
  expect((await call).stdout).toBe('allowed\n');
});

test('a panel whose data folder was deleted is asked again', async () => {
  const { box, root, connect } = await usedWorkspace();
  const panel = await watchedPanel(box);
  await panel.pending();
  await vi.waitFor(() => rmSync(box.data, { recursive: true }), 10_000);
  await expect.poll(() => panel.ask('workspaces.list')).toEqual([]);
  await panel.ask('workspaces.add', { root });
  const agent = await connect();
  await expect
    .poll(
      () => {
        agent.invoke('terminal_exec', { command: 'true' }).catch(() => {});
        return panel.pending();
      },
      { interval: 300 },
    )
    .not.toEqual([]);
});

test.for(['full', 'read-only'])(
  'a panel starts and shows what is stored when its data folder is %s',
  async (fault, context) => {
    const box = sandbox();
    const disk = await privateDisk(context, box, box.data);
    const { root } = await usedWorkspace(box);
    if (fault === 'full') disk.fill();
    else disk.remount('ro');
    const panel = await watchedPanel(box);
    await expect.poll(panel.servers).toMatchObject({ stdio: { state: 'running' } });
    expect(await panel.ask('index.status', { root })).toMatchObject({ index: { files: 3 } });
    expect(await panel.pending()).toEqual([]);
    expect(await panel.ask('memory.projects')).toMatchObject([{ handoffs: 1 }]);
    expect((await panel.request('workspaces.setAccess', { root, access: 'read' })).error.code).toBe('io_error');
    expect(await panel.ask('workspaces.list')).toMatchObject([{ root, access: 'full' }]);
    expect((await panel.ask('servers.list')).store).toMatchObject({ state: 'running', restarts: 0 });
  },
);
