import { renameSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { TERMINAL_CLIENTS, terminalLaunch } from '@/clients/terminal-clients';
import { sandbox, scratchFolder, writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';

const REQUEST = 'Fix "it" in @src/cart.ts; $(touch no) & %PATH%';
const client = (id: string) => TERMINAL_CLIENTS.find((each) => each.id === id)!;

async function withSession() {
  const box = sandbox();
  const root = box.repository();
  const input = JSON.stringify({ session_id: 'one', cwd: root, prompt: REQUEST });
  await box.run(['deckhand', 'hook', 'claude-code', 'prompt'], { input });
  const [{ id }] = JSON.parse((await box.run(['deckhand', 'sessions', 'list', '--json'])).stdout).sessions;
  const bin = writeFiles(join(box.folder, 'bin'), {});
  const install = (name: string, script: string) =>
    writeFileSync(join(bin, name), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  // The machine's own clients must never be found.
  const env = { PATH: [bin, join(box.folder, 'none')].join(delimiter) };
  const run = (args: string[], cwd = box.home) => box.run(['deckhand', 'continue', ...args], { cwd, env });
  return { box, root, id, env, install, run };
}

test.runIf(onPosix)(
  "a terminal client starts in the session's folder with the account, and its exit code is ours",
  async () => {
    const { root, id, install, run } = await withSession();
    install(
      'codex',
      'console.log(JSON.stringify([process.cwd(), process.env.PWD, ...process.argv.slice(2)])); process.exit(7)',
    );
    const { code, stdout } = await run([id, '--in', 'codex']);
    const account = (await run([id, '--print'])).stdout.slice(0, -1);
    expect([code, JSON.parse(stdout)]).toEqual([7, [root, root, '--', account]]);
    expect(account).toContain(REQUEST);
  },
);

test.runIf(onPosix)("Ctrl+C is the client's to handle, and a request to end reaches it", async () => {
  const { box, id, env, install } = await withSession();
  install('claude', 'console.log("ready"); setInterval(() => {}, 1000)');
  const { child, output, exited } = box.start(['deckhand', 'continue', id, '--in', 'claude'], { env });
  await expect.poll(() => output.stdout, { timeout: 20_000 }).toContain('ready');
  child.kill('SIGINT');
  child.kill('SIGTERM');
  expect(await exited).toEqual([143, null]);
});

test.runIf(onPosix)('an editor gets the account printed, and each mistake names the next step', async () => {
  const { root, id, install, run } = await withSession();
  expect(await run(['--in', 'cursor'], join(root, 'src'))).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(REQUEST),
    stderr: expect.stringContaining(`Open ${root} in Cursor`),
  });
  const errorOf = async (...args: string[]) => (await run([id, ...args])).stderr;
  expect(await errorOf()).toContain('--in');
  expect(await errorOf('--in', 'emacs')).toContain('CLIENT_UNKNOWN');
  expect(await errorOf('--in', 'gemini-cli')).toContain('no gemini on PATH');
  install('gemini', '');
  renameSync(root, `${root} moved`);
  expect(await errorOf('--in', 'gemini')).toContain('moved or deleted');
});

test('a prompt cannot pass for a command or an attachment', () => {
  expect(terminalLaunch(client('gemini-cli'), '/bin/gemini', '/quit @a').args).toEqual([
    '--prompt-interactive=Continue this work:\n/quit \\@a',
  ]);
});

test('on Windows, the program behind a shim is started, and never cmd.exe', () => {
  const folder = writeFiles(scratchFolder(), {
    'node_modules/a/cli.js': '',
    'node_modules/a/claude.exe': '',
    'script.cmd': 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\nendLocal & "%_prog%"  "%dp0%\\node_modules\\a\\cli.js" %*\r\n',
    'native.cmd': '@"%~dp0\\node_modules\\a\\claude.exe"   %*\r\n',
    'other.cmd': '@wsl claude %*\r\n',
  });
  const launch = (name: string) => terminalLaunch(client('claude-code'), join(folder, name), 'A\n& b');
  const args = ['--', 'A\n& b'];
  expect(launch('script.cmd')).toEqual({
    command: process.execPath,
    args: [join(folder, 'node_modules/a/cli.js'), ...args],
  });
  expect(launch('native.cmd')).toEqual({ command: join(folder, 'node_modules/a/claude.exe'), args });
  expect(() => launch('other.cmd')).toThrow('cannot take a prompt safely');
});
