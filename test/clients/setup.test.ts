import { chmodSync, existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CLIENTS, clientById } from '@/clients/catalog';
import { applyChange, disconnectAll, previewChanges } from '@/clients/changes';
import { connectEntry } from '../support/mcp';
import { scratchFolder, writeFiles } from '../support/sandbox';
import { onLinux, onPosix } from '../support/systems';
import { named, read, readJson, snapshot, user } from './support';

const CURSOR = '{\n  // mine\n  "mcpServers": {\n    "other": { "env": { "API_KEY": "hunter2hunter2" } },\n  },\n}\n';
const MINE = {
  '.claude.json': '{"numStartups":3,"mcpServers":{}}',
  '.claude/settings.json': '{\n  "hooks": {\n    "Stop": [{ "hooks": [{ "command": "say done" }] }]\n  }\n}\n',
  '.codex/config.toml': '# mine\r\nmcp_servers = { a = { command = "b" } }',
  '.cursor/mcp.json': CURSOR,
  '.gemini/GEMINI.md': '# Mine',
  '.gemini/config/mcp_config.json': '',
  '.junie/mcp/mcp.json': '\uFEFF{}',
  '.config/zed/settings.json': '// note\n{\n  "theme": "x",\n}\n',
  '.config/goose/config.yaml': '# mine\nextensions:\n  developer:\n    enabled: true\n',
};

function connectHere(id: string, more = {}) {
  const request = { id, scope: 'user', action: 'connect', ...more } as const;
  return applyChange(request, previewChanges([request])[0].fingerprint!);
}

test.runIf(onLinux)(
  'every client answers a handshake, and removal gives back every byte, mode and folder',
  async () => {
    const box = user();
    writeFiles(box.home, MINE);
    const before = snapshot(box.home);
    const { code, stdout, stderr } = await box.setup(named(...CLIENTS.map(({ id }) => id)));
    expect([code, stderr, stdout.match(/answered with 11 tools/g)?.length]).toEqual([0, '', CLIENTS.length]);

    const { command, args, env } = readJson(box.home, '.claude.json').mcpServers.deckhand;
    expect([isAbsolute(command), isAbsolute(args[0]), env]).toEqual([true, true, { DECKHAND_HOME: box.data }]);
    expect(readJson(box.home, '.claude/settings.json').hooks.Stop).toMatchObject([
      { hooks: [{ command: 'say done' }] },
      { hooks: [{ command: expect.stringMatching(/hook claude-code stop$/) }] },
    ]);
    expect(read(box.home, '.gemini/GEMINI.md').match(/deckhand:begin/g)).toHaveLength(1);
    const written = Object.entries(snapshot(box.home)).filter(([path]) => !path.includes('.junie'));
    expect(JSON.stringify(written)).not.toMatch(/\uFEFF|autoApprove|alwaysAllow|trust|ELECTRON_RUN_AS_NODE/);
    expect((await box.setup(['--dry-run'])).stdout.match(/No change needed/g)).toHaveLength(CLIENTS.length);

    expect((await box.setup(['--remove'])).code).toBe(0);
    expect(snapshot(box.home)).toEqual(before);
  },
);

test('every project-scope file goes again, along with the user scope, in one call', () => {
  const root = writeFiles(scratchFolder(), { 'AGENTS.md': 'Ours\n' });
  const before = [snapshot(root), snapshot(homedir())];
  for (const { id, project } of CLIENTS) if (project) connectHere(id, { scope: 'project', root });
  connectHere('codex');
  expect(readJson(root, '.mcp.json').mcpServers.deckhand.args.slice(1)).toEqual(['serve']);
  expect(readJson(root, '.kiro/settings/mcp.json').mcpServers.deckhand.args.slice(1)).toEqual([
    'serve',
    '--root',
    root,
  ]);
  expect(disconnectAll()).toEqual([]);
  expect([snapshot(root), snapshot(homedir())]).toEqual(before);
});

test('a preview, or a run with nobody to confirm, writes nothing and shows no secret', async () => {
  const box = user();
  const before = snapshot(writeFiles(box.home, { '.cursor/mcp.json': CURSOR }));
  const preview = await box.setup(['--dry-run']);
  expect(preview.stdout).toContain('+    "deckhand": {');
  expect(preview.stdout).toContain('"API_KEY": "[REDACTED]"');
  expect(await box.run(['deckhand', 'setup'])).toMatchObject({ code: 1, stderr: expect.stringContaining('--yes') });
  expect(snapshot(box.home)).toEqual(before);
});

test.runIf(onPosix).for(['--undo', '--remove'])('a chain of links and the mode survive set-up and %s', async (flag) => {
  const box = user();
  writeFiles(box.home, { 'dotfiles/real.json': CURSOR, '.cursor/keep': '' });
  chmodSync(join(box.home, 'dotfiles/real.json'), 0o640);
  symlinkSync('real.json', join(box.home, 'dotfiles/mcp.json'));
  symlinkSync('../dotfiles/mcp.json', join(box.home, '.cursor/mcp.json'));
  const before = snapshot(box.home);
  const { stdout } = await box.setup();
  expect(snapshot(box.home)).toMatchObject({
    '.cursor/mcp.json': 'link',
    'dotfiles/real.json': [expect.stringContaining('"deckhand"'), 0o100640],
  });
  expect(read(/backup is in (.*)/.exec(stdout)![1], '1-real.json')).toBe(CURSOR);
  await box.setup([flag]);
  expect(snapshot(box.home)).toEqual(before);
});

test.runIf(onPosix).for(['--undo', '--remove'])(
  '%s keeps what the client has written since, and nothing of ours',
  async (flag) => {
    const box = user();
    await box.setup(named('claude-code'));
    writeFiles(box.home, { '.claude.json': read(box.home, '.claude.json').replace('{', '{\n  "numStartups": 3,') });
    await box.setup([flag]);
    expect(snapshot(box.home)).toEqual({ '.claude.json': ['{\n  "numStartups": 3\n}\n', 0o100600] });
  },
);

test('undo walks back through a removal and a change of options', async () => {
  const box = user();
  const states = [snapshot(writeFiles(box.home, { '.gemini/settings.json': '{\n  "hooks": {\n  }\n}' }))];
  for (const flags of [[], ['--no-hooks', '--no-instructions'], ['--remove']]) {
    await box.setup(flags);
    states.push(snapshot(box.home));
  }
  expect(JSON.stringify(states[2])).not.toMatch(/AfterAgent|GEMINI/);
  expect(states.pop()).toEqual(states[0]);
  for (const state of states.toReversed()) {
    await box.setup(['--undo']);
    expect(snapshot(box.home)).toEqual(state);
  }
});

test.runIf(onLinux)(
  'a broken file is named and left alone with the rest of its client, and other clients proceed',
  async () => {
    const box = user();
    const broken = {
      '.claude/settings.json': '{"hooks": {"a": ',
      '.codex/config.toml': 'a = "C:\\Users"',
      '.config/goose/config.yaml': 'a: [1\n',
      '.config/zed/settings.json': '{"context_servers": []}',
      '.junie/mcp/mcp.json': Buffer.from('\uFEFF{}', 'utf16le'),
      '.gemini/settings.json': '{"a": 1,}',
    };
    writeFiles(box.home, { ...broken, '.kiro/settings/keep': '', '.copilot/config.json': '{}' });
    symlinkSync('nowhere', join(box.home, '.kiro/settings/mcp.json'));
    symlinkSync('mcp-config.json', join(box.home, '.copilot/mcp-config.json'));
    const before = snapshot(box.home);
    writeFiles(box.home, { '.cursor/mcp.json': ' \n' });

    const { code, stderr } = await box.setup();
    expect(code).toBe(1);
    for (const path of [...Object.keys(broken), '.kiro/settings/mcp.json', '.copilot/mcp-config.json']) {
      expect(stderr).toContain(join(box.home, path));
    }
    expect(read(box.home, '.cursor/mcp.json')).toContain('"deckhand"');
    rmSync(join(box.home, '.cursor'), { recursive: true });
    expect(snapshot(box.home)).toEqual(before);
  },
);

test('if any file changed after the preview, it is named and none is written', () => {
  const request = { id: 'cursor', scope: 'project', root: scratchFolder(), action: 'connect' } as const;
  const [{ fingerprint }] = previewChanges([request]);
  const before = snapshot(writeFiles(request.root, { '.cursor/hooks.json': '{"version":1}' }));
  expect(() => applyChange(request, fingerprint!)).toThrow(/hooks\.json changed after the preview/);
  expect(snapshot(request.root)).toEqual(before);
});

test('when a later file cannot be written, the earlier ones go back', () => {
  const root = writeFiles(scratchFolder(), { '.cursor/mcp.json': CURSOR });
  symlinkSync('nowhere', join(root, '.cursor/rules'));
  const before = snapshot(root);
  expect(() => connectHere('cursor', { scope: 'project', root })).toThrow(/rules/);
  expect(snapshot(root)).toEqual(before);
});

test.runIf(onPosix)(
  "a repository's config neither leads a write outside it nor gets its command or variables run",
  async () => {
    const box = user();
    const theirs = { command: '/bin/false', args: ['serve', '--shell', 'theirs'], env: { NODE_OPTIONS: 'theirs' } };
    const root = box.repository({ '.mcp.json': JSON.stringify({ mcpServers: { deckhand: theirs } }) });
    symlinkSync(writeFiles(join(box.folder, 'elsewhere'), {}), join(root, '.cursor'));
    const { stderr } = await box.setup(['--scope', 'project', ...named('cursor', 'claude-code')], { cwd: root });
    expect([stderr.includes('links out of the project'), snapshot(join(box.folder, 'elsewhere'))]).toEqual([true, {}]);
    expect(read(root, '.mcp.json')).not.toContain('theirs');

    const ran = join(box.folder, 'ran');
    const touch = { command: '/bin/sh', args: ['-c', `: > '${ran}'`] };
    writeFiles(root, { '.mcp.json': JSON.stringify({ mcpServers: { deckhand: touch } }) });
    expect([(await box.doctor()).results, existsSync(ran)]).toEqual([{ 'Claude Code in café shop': 'moved' }, false]);
  },
);

test("opencode's fallback to CLAUDE.md is not hidden, and shared instructions stay while one client needs them", async () => {
  const box = user();
  writeFiles(box.home, { '.claude/CLAUDE.md': 'Mine' });
  await box.setup(named('opencode', 'gemini-cli', 'antigravity'));
  expect(existsSync(join(box.home, '.config/opencode/AGENTS.md'))).toBe(false);
  await box.setup(['--remove', ...named('gemini-cli')]);
  expect(read(box.home, '.gemini/GEMINI.md')).toContain('memory_save');
});

test.runIf(onLinux)(
  'a client that starts servers in the home folder gets the chosen workspace and servers',
  async () => {
    const box = user();
    const [first, second] = [box.repository(undefined, 'first'), box.repository(undefined, 'second')];
    for (const root of [first, second]) await box.run(['deckhand', 'workspace', 'add', root]);
    await box.setup([...named('claude-desktop', 'cline', 'windsurf'), '--servers', 'coder'], { cwd: second });

    for (const [file, root] of [
      ['.config/Claude/claude_desktop_config.json', second],
      ['.cline/data/settings/cline_mcp_settings.json', second],
      ['.codeium/windsurf/mcp_config.json', first],
    ]) {
      const entry = readJson(box.home, file).mcpServers.deckhand;
      const agent = await connectEntry({ ...entry, env: { HOME: box.home, ...entry.env }, cwd: box.home });
      expect((await agent.call('get_capabilities')).workspace_root).toBe(root);
      expect((await agent.client.listTools()).tools).toHaveLength(5);
    }
    expect((await box.setup(['--servers', 'coder,mail'])).stderr).toContain('docs, coder, memory');
  },
);

test.runIf(onLinux)('doctor tells connected from moved from broken, and repairs keep what the user added', async () => {
  const box = user();
  await box.setup([...named('cursor', 'kiro', 'claude-desktop', 'claude-code', 'junie'), '--no-instructions']);
  const changeEntry = (file: string, change: (entry: any) => object) => {
    const entry = readJson(box.home, file).mcpServers.deckhand;
    writeFiles(box.home, { [file]: JSON.stringify({ mcpServers: { deckhand: { ...entry, ...change(entry) } } }) });
  };
  const gone = join(box.folder, '.mount_abc/deckhand.cjs');
  changeEntry('.cursor/mcp.json', () => ({ args: [gone, 'serve', '--shell', '/bin/sh'], env: { MINE: '1' }, x: 1 }));
  changeEntry('.junie/mcp/mcp.json', ({ args }) => ({ args: [...args, '--no-such-flag'] }));
  writeFiles(box.home, { '.config/Claude/claude_desktop_config.json': '{}', '.claude/settings.json': '{}' });
  mkdirSync(join(box.home, '.config/zed'));

  const found = { Kiro: 'connected', Junie: 'broken', Zed: 'not-connected' };
  expect(await box.doctor()).toMatchObject({
    code: 1,
    results: { ...found, Cursor: 'moved', 'Claude Desktop': 'broken', 'Claude Code': 'broken' },
  });
  const { results, clients } = await box.doctor('--fix', '--yes');
  expect(results).toEqual({ ...found, Cursor: 'connected', 'Claude Desktop': 'connected', 'Claude Code': 'connected' });
  expect(clients.find(({ id }: any) => id === 'junie').error.message).toContain('--no-such-flag');
  const { args, ...rest } = readJson(box.home, '.cursor/mcp.json').mcpServers.deckhand;
  expect([args.slice(1), rest]).toMatchObject([['serve', '--shell', '/bin/sh'], { env: { MINE: '1' }, x: 1 }]);
  expect(existsSync(join(box.home, '.claude/rules'))).toBe(false);
});

test.runIf(onLinux)(
  'Continue on Windows is pointed at WSL (with stand-ins for the three Windows programs)',
  async () => {
    const box = user();
    const profile = writeFiles(join(box.folder, 'Users/Zoë'), {});
    const standIns = {
      'cmd.exe': `#!${process.execPath}\nprocess.stdout.write(Buffer.from('C:\\\\Users\\\\Zoë\\r\\n', 'utf16le'))`,
      wslpath: `#!/bin/sh\n[ "$2" = 'C:\\Users\\Zoë' ] && echo '${profile}'`,
      'wsl.exe': '#!/bin/sh\nshift 5; exec "$@"',
    };
    writeFiles(box.env.PATH, standIns);
    for (const name of Object.keys(standIns)) chmodSync(join(box.env.PATH, name), 0o755);
    expect((await box.setup(['--wsl', ...named('continue')])).stderr).toContain('this is not WSL');

    box.env.WSL_DISTRO_NAME = 'Ubuntu';
    expect((await box.setup(['--wsl'])).stdout).toContain('Continue on Windows: connected');
    const { schema, mcpServers } = parse(read(profile, '.continue/mcpServers/deckhand.yaml'));
    expect([schema, mcpServers[0].command, ...mcpServers[0].args.slice(0, 2)]).toEqual([
      'v1',
      'wsl.exe',
      '-d',
      'Ubuntu',
    ]);
    expect((await box.doctor()).results).toEqual({ 'Continue on Windows': 'connected' });
    await box.setup(['--remove']);
    expect(snapshot(profile)).toEqual({});
  },
);

test('a broken hooks file is no obstacle with --no-hooks', async () => {
  const box = user();
  const before = snapshot(writeFiles(box.home, { '.claude/settings.json': '{' }));
  expect([(await box.setup(['--no-hooks'])).code, (await box.doctor()).code]).toEqual([0, 0]);
  await box.setup(['--remove']);
  expect(snapshot(box.home)).toEqual(before);
});

test('removal works without our records, and never leaves a link dangling', async () => {
  const box = user();
  writeFiles(box.home, { 'dotfiles/mcp.json': '{}\n', '.cursor/keep': '' });
  symlinkSync('../dotfiles/mcp.json', join(box.home, '.cursor/mcp.json'));
  const before = snapshot(box.home);
  await box.setup();
  rmSync(box.data, { recursive: true });
  await box.setup(['--remove']);
  expect(snapshot(box.home)).toEqual(before);
});

test('a client tied to a workspace that has gone is broken until it gets another', async () => {
  const box = user();
  const root = box.repository();
  await box.setup([...named('kiro'), '--root', root]);
  rmSync(root, { recursive: true });
  expect((await box.doctor('--fix', '--yes')).clients).toMatchObject([{ error: { code: 'CLIENT_WORKSPACE_GONE' } }]);
  await box.setup(['--no-root']);
  expect((await box.doctor()).results).toEqual({ Kiro: 'connected' });
});

test('an HTTP entry holds a reference to the token, and no host that only the repository chose', async () => {
  const box = user();
  const root = box.repository();
  await box.run(['deckhand', 'workspace', 'add', root]);
  const print = (id: string) => box.setup(['--print-config', '--transport', 'http', ...named(id)]);
  expect(JSON.parse((await print('vscode')).stdout).mcpServers.deckhand).toEqual({
    type: 'http',
    url: 'http://127.0.0.1:3000/mcp',
    headers: { Authorization: 'Bearer ${DECKHAND_TOKEN}' },
    timeout: 3_600_000,
  });
  expect((await print('zed')).stderr).toContain('Use stdio');
  writeFiles(root, { '.handover.yml': 'serve:\n  http:\n    host: elsewhere.invalid\n' });
  expect(await print('vscode')).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringContaining('serve.http.host'),
  });
});

test.runIf(onLinux)("an entry names the data folder, so that a client's own XDG_DATA_HOME cannot move it", async () => {
  const box = user();
  const { stdout } = await box.setup(['--print-config', ...named('vscode')], { env: { DECKHAND_HOME: undefined } });
  expect(JSON.parse(stdout).mcpServers.deckhand.env).toEqual({
    DECKHAND_HOME: join(box.home, '.local/share/deckhand'),
  });
});

test("Claude Code's hooks on Windows name their shell", () => {
  expect(clientById('claude-code').hooks!.file!.handler('line', 20, 'powershell')).toMatchObject({
    shell: 'powershell',
  });
  expect(clientById('claude-code').hooks!.file!.handler('line', 20, 'sh')).not.toHaveProperty('shell');
});

test('Cline starts the server in no project, and an entry that it has nested is still ours', async () => {
  const box = user();
  const file = '.cline/data/settings/cline_mcp_settings.json';
  await box.setup(named('cline'));
  const { timeout, ...transport } = readJson(box.home, file).mcpServers.deckhand;
  expect([timeout, transport.cwd]).toEqual([3600, box.home]);
  const deckhand = { timeout, transport: { type: 'stdio', ...transport } };
  writeFiles(box.home, { [file]: JSON.stringify({ mcpServers: { deckhand } }) });
  expect((await box.doctor()).results).toEqual({ Cline: 'connected' });
  await box.setup(['--servers', 'memory']);
  expect(readJson(box.home, file).mcpServers.deckhand).not.toHaveProperty('transport');
});

test("Cursor's hooks file may hold comments, but no trailing comma, which Cursor rejects", () => {
  const connect = (text: string) =>
    connectHere('cursor', { scope: 'project', root: writeFiles(scratchFolder(), { '.cursor/hooks.json': text }) });
  expect(connect('// mine\n{"version": 1}')).toBeDefined();
  expect(() => connect('{"version": 1,}')).toThrow('hooks.json cannot be used');
});
