import { existsSync, linkSync, mkdirSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/sandbox';
import { onPosix } from '../support/systems';
import { change, named, read, readJson, snapshot, user } from './support';

const BLOCK = 'deckhand:begin';
const COPILOT = '.copilot/mcp-config.json';

const LINKS = {
  symbolic: (home: string) => symlinkSync('../.codex/AGENTS.md', join(home, '.gemini/GEMINI.md')),
  hard: (home: string) => linkSync(join(home, '.codex/AGENTS.md'), join(home, '.gemini/GEMINI.md')),
};

test.runIf(onPosix).for(Object.keys(LINKS))(
  'instructions behind a %s link stay until the last client leaves',
  async (kind) => {
    const box = user();
    writeFiles(box.home, { '.codex/AGENTS.md': 'Mine\n', '.gemini/keep': '' });
    LINKS[kind](box.home);
    const before = snapshot(box.home);
    expect((await box.setup(named('codex', 'gemini-cli'))).stderr).toBe('');
    expect(read(box.home, '.gemini/GEMINI.md').split(BLOCK)).toHaveLength(2);

    expect((await box.setup(['--remove', ...named('codex')])).stdout).toContain('AGENTS.md for Gemini CLI');
    expect(read(box.home, '.gemini/GEMINI.md')).toContain(BLOCK);
    await box.setup(['--remove', ...named('gemini-cli')]);
    expect(snapshot(box.home)).toEqual(before);
    expect(statSync(join(box.home, '.gemini/GEMINI.md')).ino).toBe(statSync(join(box.home, '.codex/AGENTS.md')).ino);
  },
);

test.runIf(onPosix)('clients whose config, hooks or folder are one keep their own when the other leaves', async () => {
  const box = user();
  writeFiles(box.home, {
    '.cursor/mcp.json': '{}\n',
    '.claude/settings.json': '{}\n',
    '.codex/keep': '',
    '.kiro/keep': '',
  });
  symlinkSync('../.cursor', join(box.home, '.kiro/settings'));
  symlinkSync('../.claude/settings.json', join(box.home, '.codex/hooks.json'));
  const before = snapshot(box.home);
  await box.setup(named('cursor', 'kiro', 'claude-code', 'codex'));
  await box.setup(['--remove', ...named('cursor', 'claude-code')]);
  expect((await box.doctor()).results).toEqual({
    'Claude Code': 'not-connected',
    Codex: 'connected',
    Cursor: 'not-connected',
    Kiro: 'connected',
  });
  await box.setup(['--remove']);
  expect(snapshot(box.home)).toEqual(before);
});

test('doctor notices instructions that a client does not get, whoever took them', async () => {
  const box = user();
  await box.setup(named('codex', 'junie'));
  // Each replaced by a file that we never wrote to, or hidden by one.
  writeFiles(box.home, { '.codex/AGENTS.override.md': 'Mine\n', '.junie/AGENTS.md': 'Mine\n' });
  rmSync(join(box.data, 'clients/originals'), { recursive: true });
  expect((await box.doctor()).results).toEqual({ Codex: 'broken', Junie: 'broken' });
  expect((await box.doctor('--fix', '--yes')).code).toBe(0);
  expect(read(box.home, '.codex/AGENTS.override.md')).toContain(BLOCK);

  await box.setup(['--remove']);
  expect([read(box.home, '.codex/AGENTS.override.md'), existsSync(join(box.home, '.codex/AGENTS.md'))]).toEqual([
    'Mine\n',
    false,
  ]);
});

test('removal reaches files that a variable named at set-up', async () => {
  const box = user();
  await box.setup(named('codex'), { env: { CODEX_HOME: join(box.home, 'elsewhere') } });
  await box.setup(['--remove']);
  expect(snapshot(box.home)).toEqual({});
});

test('without an AGENTS.md, opencode gets a file of ours, which its config lists', async () => {
  const box = user();
  const config = '.config/opencode/opencode.json';
  const before = snapshot(writeFiles(box.home, { [config]: '{ "$schema": "x", "instructions": ["mine.md"] }' }));
  await box.setup();
  const [mine, ours] = readJson(box.home, config).instructions;
  expect([mine, read(ours)]).toEqual(['mine.md', expect.stringContaining(BLOCK)]);
  change(join(box.home, config), `,${JSON.stringify(ours)}`, '');
  expect((await box.doctor()).results).toEqual({ opencode: 'broken' });
  await box.setup(['--remove']);
  expect(snapshot(box.home)).toEqual(before);
});

test.for([
  ['vscode', 'copilot-cli', '--remove'],
  ['copilot-cli', 'vscode', '--remove'],
  ['vscode', 'copilot-cli', '--undo'],
])('%s and %s share one entry, which %s leaves to the other', async ([first, second, flag]) => {
  const box = user();
  await box.setup(['--servers', 'memory', ...named(first)]);
  expect((await box.doctor()).clients).toMatchObject([{ id: first, result: 'connected' }]);
  await box.setup(named(second));
  expect(readJson(box.home, COPILOT).mcpServers.deckhand.args).toContain('memory');
  await box.setup([flag, ...named(first)]);
  expect((await box.doctor()).clients).toMatchObject([{ id: second, result: 'connected' }]);
  await box.setup([flag, ...named(second)]);
  expect(snapshot(box.home)).toEqual({});
});

test('VS Code and Copilot CLI leave each other the entry without our records too', async () => {
  const box = user();
  await box.setup(named('vscode', 'copilot-cli'));
  rmSync(box.data, { recursive: true });
  await box.setup(['--remove', ...named('vscode')]);
  expect((await box.doctor()).results).toEqual({ 'Copilot CLI': 'connected' });
});

test("an entry in VS Code's own config moves with what the user added, and undo and removal find it there", async () => {
  const box = user();
  const former = '.config/Code - Insiders/User/mcp.json';
  await box.setup(named('vscode'));
  const { timeout: _, ...entry } = readJson(box.home, COPILOT).mcpServers.deckhand;
  rmSync(join(box.home, COPILOT));
  const deckhand = { ...entry, env: { ...entry.env, KEY: '${env:KEY}' } };
  writeFiles(box.home, { [former]: JSON.stringify({ servers: { other: {}, deckhand } }) });
  box.ageRecords();
  const released = snapshot(box.home);

  expect((await box.doctor()).results).toEqual({ 'VS Code': 'outdated' });
  expect((await box.doctor('--fix', '--yes')).results).toEqual({ 'VS Code': 'connected' });
  expect([readJson(box.home, former), readJson(box.home, COPILOT).mcpServers.deckhand.env.KEY]).toEqual([
    { servers: { other: {} } },
    '${KEY}',
  ]);
  await box.setup(['--undo']);
  expect(snapshot(box.home)).toEqual(released);
  await box.setup(['--remove']);
  expect(JSON.stringify(snapshot(box.home))).not.toContain('deckhand');
});

test("in a project, VS Code shares Claude Code's entry, and refuses one that only one of them could use", async () => {
  const box = user();
  const root = box.repository();
  await box.run(['deckhand', 'workspace', 'add', root]);
  const inProject = (...args: string[]) => box.setup(['--scope', 'project', ...args], { cwd: root });
  await inProject(...named('claude-code', 'vscode'));
  await inProject('--servers', 'memory,docs', ...named('vscode'));
  expect((await box.doctor()).code).toBe(0);
  const http = await inProject('--transport', 'http', '--servers', 'docs,coder,memory', ...named('vscode'));
  expect(http.stderr).toContain('Claude Code uses the same entry');
  await inProject('--remove', ...named('vscode'));
  expect((await box.doctor()).results).toEqual({ 'Claude Code in café shop': 'connected' });
});

test.for([
  ['cursor', { cursor_version: '2', conversation_id: 'c' }],
  ['vscode', { timestamp: '2027-01-01T00:00:00Z', sessionId: 's' }],
] as const)("Claude Code's hook asks %s for a tool only once it has that", async ([id, payload]) => {
  const box = user();
  const input = JSON.stringify({ ...payload, cwd: box.repository() });
  const hook = async () => (await box.run(['deckhand', 'hook', 'claude-code', 'session-start'], { input })).stdout;
  box.env.PATH = process.env.PATH!;
  await box.setup(named('claude-code'));
  expect(await hook()).toBe('');
  await box.setup(named(id));
  expect(await hook()).toContain('memory_save');
});

test.runIf(onPosix).for([
  ['.config/devin/config.json', ['.config/devin/mcp_config.json', '.config/devin/AGENTS.md']],
  ['.gemini/antigravity-cli/settings.json', ['.gemini/config/mcp_config.json']],
  ['../bin/agy', ['.gemini/config/mcp_config.json']],
] as const)('a home with only %s has a client', async ([marker, files]) => {
  const box = user();
  mkdirSync(box.env.PATH);
  writeFiles(box.home, { [marker]: '{}' });
  expect((await box.setup()).stdout.match(/: connected/g)).toHaveLength(1);
  for (const file of files) expect(read(box.home, file)).toContain('deckhand');
});
