import { expect, test, type TestContext } from 'vitest';
import { postMcp } from '../support/http';
import { startPanel } from '../support/panel';
import { sandbox } from '../support/sandbox';
import { startKeyring } from '../support/system-parts';

const statusAt = async (url: string, token: string) =>
  (await postMcp(url, { Authorization: `Bearer ${token}` })).status;

async function setUp(context: TestContext) {
  const box = sandbox();
  const keyring = await startKeyring(context, box);
  const root = box.repository({ '.handover.yml': 'serve: {http: {port: 0}}' });
  /** The same user, in a session that cannot reach the keychain. */
  const env = { DBUS_SESSION_BUS_ADDRESS: `unix:path=${box.folder}/no-bus` };
  const cutOff = {
    ...box,
    start: (words: string[]) => box.start(words, { env }),
    run: (words: string[]) => box.run(words, { env }),
  };
  const token = async () => (await box.run(['deckhand', 'workspace', 'token', root])).stdout.trim();
  async function serve() {
    const { output } = box.start(['deckhand', 'serve', '--transport', 'http'], { cwd: root });
    await expect.poll(() => output.stderr).toContain('Endpoint: ');
    return /Endpoint: (.*)/.exec(output.stderr)![1];
  }
  await box.run(['deckhand', 'workspace', 'add', root]);
  const old = await token();
  const running = await serve();
  expect(await statusAt(running, old)).toBe(200);
  return { box, keyring, root, cutOff, token, serve, old, running };
}

test('a token rotated while the keychain is out of reach stays dead once it is back', async (context) => {
  const { box, root, cutOff, token, serve, old, running } = await setUp(context);
  const panel = await startPanel(cutOff);
  await panel.ask('http.setMode', { enabled: true });
  const temporary = await panel.ask('http.token', { root });
  await panel.ask('http.rotateToken', { root });
  expect(await panel.ask('http.token', { root })).not.toBe(temporary);
  await expect.poll(() => statusAt(running, old)).toBe(401);
  panel.child.kill();
  await panel.exited;

  const [restarted, current] = [await serve(), await token()];
  expect([await statusAt(restarted, old), await statusAt(restarted, current)]).toEqual([401, 200]);
  await expect.poll(() => statusAt(running, current)).toBe(200);
  expect(await (await startPanel(box)).ask('http.token', { root })).toBe(current);
});

test("a removed workspace's token stays dead, though the keychain still held it when it was added again", async (context) => {
  const { box, keyring, root, cutOff, token, old, running } = await setUp(context);
  await cutOff.run(['deckhand', 'workspace', 'remove', root]);
  expect(keyring.secrets()).toEqual([old]);
  await expect.poll(() => statusAt(running, old)).toBe(401);

  await box.run(['deckhand', 'workspace', 'add', root]);
  await expect.poll(async () => statusAt(running, await token())).toBe(200);
  expect(await statusAt(running, old)).toBe(401);
  expect(keyring.secrets()).toEqual([await token()]);
});

test('running servers drop a revoked token without waiting for a keychain that hangs', async (context) => {
  const { box, keyring, root, cutOff, old, running } = await setUp(context);
  const [other, panel] = [await startPanel(box), await startPanel(cutOff)];
  await other.ask('http.setMode', { enabled: true });
  await expect.poll(async () => statusAt((await other.servers()).url, old)).toBe(200);
  const { url } = await other.servers();
  keyring.freeze();
  await panel.ask('http.rotateToken', { root });
  await expect.poll(() => statusAt(running, old)).toBe(401);
  await expect.poll(() => statusAt(url, old).catch(() => 'closed')).toBe('closed');
  // It has not given up on the keychain yet.
  expect((await other.servers()).keychainError).toBeUndefined();
});
