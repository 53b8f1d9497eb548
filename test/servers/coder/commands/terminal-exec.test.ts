import { existsSync, readdirSync, readlinkSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { generateToken } from '@/platform/secrets/tokens';
import { newClient } from '../../../support/mcp';
import { peakMegabytes } from '../../../support/processes';
import { sandbox, writeFiles } from '../../../support/sandbox';
import { onLinux, onPosix } from '../../../support/systems';
import { coder } from './coder';

test.runIf(onPosix)('a command gets its folder, variables and input, and reports how it ended', async () => {
  const { exec, root } = await coder({ 'sub/a.txt': '' });
  const given = { cwd: 'sub', env: { NAME: 'é $x', PORT: 80 }, stdin: 'in\n' };
  expect(await exec('pwd; echo "$NAME $PORT"; cat; printf "\\033[31mred\\033[0m" >&2; exit 3', given)).toMatchObject({
    ok: true,
    stdout: `${root}/sub\né $x 80\nin\n`,
    stderr: 'red',
    exit_code: 3,
    timed_out: false,
  });
  expect((await exec('kill -9 $$')).exit_code).toBe(137);
  expect((await exec('true', { stdin: 'x'.repeat(1_000_000) })).exit_code).toBe(0);
});

test.runIf(onPosix)('bad input gets a coded error and runs nothing', async () => {
  const { exec, root, box } = await coder({ 'a.txt': '' });
  symlinkSync(box.home, join(root, 'link'));
  writeFiles(`${root}-other`, {});
  const cases = [
    [{ cwd: 'gone' }, 'not_found'],
    [{ cwd: 'a.txt' }, 'not_a_directory'],
    [{ cwd: '../café shop-other' }, 'path_escape'],
    [{ cwd: 'link' }, 'path_escape'],
    [{ shell: 'no-such-shell' }, 'shell_not_found'],
    [{ env: { A: 'a\0' } }, 'invalid_arguments'],
    [{ env: { A: 'a'.repeat(3_000_000) } }, 'command_too_long'],
  ] as const;
  for (const [input, code] of cases) expect((await exec('touch ran', input)).error.code).toBe(code);
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test.runIf(onPosix)('a command runs whatever its words look like', async () => {
  const { exec, box } = await coder({ 'src/a.js': 'import "../utils"; // in /home\n' });
  const outputs = {
    'grep -rl "../utils" src': 'src/a.js\n',
    'grep -rl "/home" src': 'src/a.js\n',
    'echo a/b | cut -d / -f1': 'a\n',
    'echo $((6 / 2))': '3\n',
    [`echo kept > '${box.folder}/scratch'; cat '${box.folder}/scratch'`]: 'kept\n',
    'echo ~': `${box.home}\n`,
  };
  for (const [command, stdout] of Object.entries(outputs)) expect(await exec(command)).toMatchObject({ stdout });
});

test.runIf(onPosix)("commands get the login shell's toolchain variables, and none of its secrets", async () => {
  const box = sandbox();
  const wanted = ['JAVA_HOME=/opt/jdk', 'GOPATH=/opt/go', 'GOFLAGS=-mod=mod', 'NVM_DIR=/opt/nvm', 'no_proxy=localhost'];
  const withheld = [
    'GITHUB_TOKEN=hush',
    'DATABASE_URL=postgres://me:hush@db/shop',
    'WORK=hush',
    'MYSQL_ROOT=hush',
    'SECRET_PATH=/hush',
    'GOPROXY=https://hush@proxy.example.com',
    'HTTPS_PROXY=me:hush@proxy.example.com:80',
    'MAVEN_OPTS=-Djavax.net.ssl.trustStorePassword=hush',
    'CARGO_HOME=/hush',
  ];
  writeFiles(box.home, { '.profile': [...wanted, ...withheld].map((pair) => `export ${pair}\n`).join('') });
  const { exec } = await coder({}, { box, env: { SHELL: '/bin/bash', CARGO_HOME: '/from/terminal' } });
  const { stdout } = await exec('env');
  expect(stdout.split('\n')).toEqual(expect.arrayContaining([...wanted, 'CARGO_HOME=/from/terminal']));
  expect(stdout).not.toContain('hush');
});

test.runIf(onPosix)('the shell is the argument, else --shell, else $SHELL', async () => {
  const flagged = await coder({}, { args: ['-s', 'bash'], env: { SHELL: '/bin/sh' } });
  expect((await flagged.exec('echo $0')).stdout).toMatch(/\/bash\n/);
  expect((await flagged.exec('echo $0', { shell: 'sh' })).stdout).toMatch(/\/sh\n/);
  expect((await (await coder({}, { env: { SHELL: '/bin/bash' } })).exec('echo $0')).stdout).toBe('/bin/bash\n');
});

test.runIf(onPosix)('commands see the login PATH and none of our tokens', async () => {
  const box = sandbox();
  writeFiles(box.home, { '.profile': 'echo Welcome; sleep 60 &\nPATH="$HOME/tools:$PATH"\n', 'tools/.keep': '' });
  writeFileSync(join(box.home, 'tools/greet'), '#!/bin/sh\necho hello\n', { mode: 0o755 });
  writeFiles(box.data, {
    'settings.json': JSON.stringify({ version: 1, model: { provider: 'openai', apiKeyEnv: 'WORK' } }),
  });
  const secrets = {
    WORK: 'hush',
    HANDOVER_AUTH_TOKEN: 'hush',
    ANTHROPIC_API_KEY: 'hush',
    HEADER: `Bearer ${generateToken()}`,
  };
  const { exec } = await coder({}, { box, env: { ...secrets, SHELL: '/bin/bash', MINE: 'kept' } });
  const { stdout } = await exec('greet; env');
  expect(stdout).toMatch(/^hello\n/);
  expect(stdout).toContain('MINE=kept');
  expect(stdout).not.toMatch(/hush|dkh_/);
});

test.runIf(onPosix)('nothing waits on input, a pager, an editor or a terminal', async () => {
  const { exec } = await coder({}, { env: { EDITOR: 'sleep 300 #', PAGER: 'sleep 300' } });
  const commit = 'git -c user.name=a -c user.email=a@example.com commit --allow-empty';
  for (const command of ['cat', 'git --paginate log', commit, 'ps -o tty= -p $$ | grep -q "?"']) {
    expect(await exec(command)).toMatchObject({ timed_out: false, exit_code: command === commit ? 1 : 0 });
  }
});

test.runIf(onPosix)('long output shows its head and tail, and the pages add up to all of it', async () => {
  const { exec, invoke } = await coder();
  const whole = Array.from({ length: 60_000 }, (_, index) => `${index + 1} é€😀\n`).join('');
  const answer = await exec(`seq 60000 | sed 's/$/ é€😀/'`);
  expect(answer).toMatchObject({ stdout_truncated: true, stdout_bytes: Buffer.byteLength(whole) });
  expect(answer.stdout).toMatch(/^1 é€😀\n[^]{0,4000}bytes omitted[^]{0,8000}\n60000 é€😀\n$/);

  let text = answer.stdout.split('\n[…')[0];
  for (let read = JSON.parse(/\{.*\}/.exec(answer.hint)![0]); read.offset !== undefined;) {
    const page = await invoke('process_manage', read);
    text += page.stdout;
    read.offset = page.next_offset;
  }
  expect(text).toBe(whole);
});

test.runIf(onLinux)('a gigabyte without a newline takes bounded memory and disk', async ({ skip }) => {
  if (process.platform !== 'linux') skip('reads /proc');
  const { exec, invoke, pid, box } = await coder();
  const answer = await exec('printf START; head -c 1000000000 /dev/zero; printf END');
  expect(answer.stdout).toMatch(/^START[^]*omitted[^]*END$/);
  expect(answer.stdout_bytes).toBe(1_000_000_008);
  expect(JSON.stringify(answer).length).toBeLessThan(40_000);
  expect(peakMegabytes(pid)).toBeLessThan(250);

  const open = readdirSync(`/proc/${pid}/fd`).map((name) => `/proc/${pid}/fd/${name}`);
  const kept = open.filter((link) => readlinkSync(link).includes('output-'));
  expect(kept.map((link) => statSync(link).size)).toEqual([32 * 1024 * 1024]);
  expect(readdirSync(box.data).join()).not.toContain('output-');
  const middle = await invoke('process_manage', { action: 'read', process_id: answer.process_id, offset: 5e8 });
  expect(middle).toMatchObject({ offset: 1_000_000_008 - 256 * 1024, hint: expect.stringContaining('skipped') });
});

test.runIf(onPosix)('a background process can be read, written to and stopped', async () => {
  const { exec, invoke } = await coder();
  const loop = 'sleep 0.5; echo ready; while read line; do echo "got $line"; done; echo closed; sleep 300';
  const { process_id, state } = await exec(loop, { background: true });
  const manage = (action: string, rest = {}) => invoke('process_manage', { action, process_id, ...rest });
  expect(state).toBe('running');
  await manage('write', { input: 'one\n', wait_for: 'got one' });
  expect(await manage('write', { input: 'two\n', wait_for: 'two' })).toMatchObject({
    stdout: 'got two\n',
    found: true,
  });
  expect(await manage('read', { wait_for: 'never', wait_ms: 50 })).toMatchObject({ stdout: '', found: false });
  expect((await manage('write', { close_stdin: true, wait_for: 'closed' })).found).toBe(true);
  expect((await manage('write', { input: 'late' })).error.code).toBe('stdin_closed');
  expect((await manage('list')).processes).toMatchObject([{ process_id, command: loop, state: 'running' }]);
  expect(await manage('stop')).toMatchObject({ state: 'stopped', exit_code: 143 });
  expect((await manage('read', { process_id: 99 })).error.code).toBe('process_not_found');
});

test.runIf(onPosix)('only so many commands run at once, and only so many are remembered', async () => {
  const { exec, invoke } = await coder();
  for (let count = 0; count < 40; count += 1) await exec('true');
  const answers = await Promise.all(Array.from({ length: 33 }, () => exec('cat', { background: true })));
  expect(answers.flatMap((answer) => answer.error?.code ?? [])).toEqual(['too_many_processes']);
  expect((await invoke('process_manage', { action: 'list' })).processes).toHaveLength(64);
});

test.runIf(onPosix)('a command needs approval at ask, and so does input to one that runs', async () => {
  const { exec, invoke, box, root } = await coder();
  const { process_id } = await exec('sh', { background: true });
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'ask']);
  expect((await exec('touch ran')).error.code).toBe('approval_required');
  const written = await invoke('process_manage', { action: 'write', process_id, input: 'touch ran\n' });
  expect(written.error.code).toBe('approval_required');
  expect((await invoke('process_manage', { action: 'stop', process_id })).state).toBe('stopped');
  expect(existsSync(join(root, 'ran'))).toBe(false);
});

test.runIf(onPosix)('the person is shown the command with all that changes what it does', async () => {
  const client = newClient('test-agent', { elicitation: {} });
  const questions: string[] = [];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    questions.push(params.message);
    return { action: 'decline' };
  });
  const { exec, root } = await coder({ 'sub/a.txt': '' }, { access: 'ask', client });
  const answer = await exec('sh', { cwd: 'sub', env: { A: '1' }, stdin: 'touch ran' });
  expect([answer.error.code, existsSync(join(root, 'sub/ran'))]).toEqual(['approval_denied', false]);
  expect(questions).toEqual([expect.stringContaining('sh\n# cwd: "sub"\n# env: {"A":"1"}\n# stdin: "touch ran"')]);
});
