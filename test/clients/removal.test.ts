import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { writeFiles } from '../support/sandbox';
import { change, named, read, snapshot, user } from './support';

const CONTINUE = '.continue/mcpServers/deckhand.yaml';
const COMMENTS = [
  ['opencode', '.config/opencode/opencode.json', '"mcp": {', '"mcp": {\n    // mine'],
  ['zed', '.config/zed/settings.json', '"context_servers": {', '"context_servers": /* mine */ {'],
  ['gemini-cli', '.gemini/settings.json', '"hooks": [', '// mine\n"hooks": ['],
  ['cursor', '.cursor/hooks.json', '"stop": [', '"stop": [ // mine'],
  ['goose', '.config/goose/config.yaml', 'extensions:', 'extensions: # mine'],
  ['codex', '.codex/config.toml', '[mcp_servers.deckhand]', '[mcp_servers] # mine\n[mcp_servers.deckhand]'],
  ['continue', CONTINUE, 'mcpServers:', '# mine\nmcpServers:'],
];

test.for(['--undo', '--remove'])('%s keeps a comment in a container that we made', async (flag) => {
  const box = user();
  const clients = named(...COMMENTS.map(([id]) => id));
  await box.setup(clients);
  for (const [, file, from, to] of COMMENTS) change(join(box.home, file), from, to);
  expect((await box.setup([flag, ...clients])).stderr).toBe('');
  for (const [, file] of COMMENTS) {
    expect(read(box.home, file)).toContain('mine');
    expect(read(box.home, file)).not.toContain('deckhand.cjs');
  }
  expect((await box.setup(clients)).code).toBe(0);
});

test("the user's own server in Continue's file survives a change and a removal", async () => {
  const box = user();
  await box.setup(named('continue'));
  change(join(box.home, CONTINUE), 'mcpServers:\n', 'mcpServers:\n  - name: mine\n    command: x # why\n');
  await box.setup(['--servers', 'memory']);
  expect(parse(read(box.home, CONTINUE)).mcpServers).toMatchObject([{ command: 'x' }, { name: 'deckhand' }]);
  await box.setup(['--remove']);
  expect(read(box.home, CONTINUE)).toMatch(/mcpServers:\n {2}- name: mine\n {4}command: x # why\n$/);
});

test('reworded instructions survive a repair, and text on the line of a marker survives removal', async () => {
  const box = user();
  const file = join(writeFiles(box.home, { '.codex/AGENTS.md': 'Mine' }), '.codex/AGENTS.md');
  await box.setup();
  change(file, 'Leave out secrets.', 'Be brief.');
  await box.setup();
  expect(read(file)).toContain('Be brief.');
  appendFileSync(file, 'More\n');
  await box.setup(['--remove']);
  expect(read(file)).toBe('Mine\n\nMore\n');
});

async function projectSetUp() {
  const box = user();
  const root = box.repository({ '.mcp.json': '{\n  "mcpServers": {}\n}\n' });
  const before = snapshot(root);
  await box.setup(['--scope', 'project', ...named('claude-code', 'kiro', 'cursor')], { cwd: root });
  return { box, root, before };
}

test('a renamed project is followed, and gets its own bytes back', async () => {
  const { box, root, before } = await projectSetUp();
  // Its neighbour, the home folder, then holds the same entry in the same file.
  await box.setup(named('cursor'));
  renameSync(root, join(box.folder, 'renamed'));
  expect((await box.doctor()).results['Cursor in renamed']).toBe('connected');
  expect((await box.setup(['--remove'])).code).toBe(0);
  expect(snapshot(join(box.folder, 'renamed'))).toEqual(before);
});

test('a project moved out of sight is named with its files, until it is a workspace again', async () => {
  const { box, root, before } = await projectSetUp();
  const moved = join(box.folder, 'far/away');
  mkdirSync(join(box.folder, 'far'));
  renameSync(root, moved);
  const { code, stderr } = await box.setup(['--remove']);
  expect(code).toBe(1);
  for (const text of [root, '.mcp.json', '.claude/settings.local.json', '.kiro/steering'])
    expect(stderr).toContain(text);
  await box.run(['deckhand', 'workspace', 'add', moved]);
  expect([(await box.setup(['--remove'])).code, snapshot(moved)]).toEqual([0, before]);
});

test('a deleted project is no fault for doctor, and can be forgotten', async () => {
  const { box, root } = await projectSetUp();
  rmSync(root, { recursive: true });
  expect((await box.doctor()).code).toBe(0);
  await box.setup(['--remove', '--scope', 'project', '--root', root]);
  expect((await box.setup(['--remove'])).stdout).toBe('Deckhand is in no client.\n');
});

test("without our records, removal still finds a lone block and a project's files, and names a broken file", async () => {
  const { box, root } = await projectSetUp();
  await box.setup(named('junie', 'cursor'));
  rmSync(box.data, { recursive: true });
  rmSync(join(box.home, '.junie/mcp'), { recursive: true });
  appendFileSync(join(box.home, '.cursor/hooks.json'), '}');

  const { code, stderr } = await box.setup(['--remove']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('hooks.json cannot be used')]);
  expect(existsSync(join(box.home, '.junie/AGENTS.md'))).toBe(false);
  await box.setup(['--remove', '--scope', 'project'], { cwd: root });
  expect(JSON.stringify(snapshot(root))).not.toContain('deckhand');
});

test('a YAML alias with no anchor is named as a fault of its file', async () => {
  const box = user();
  writeFiles(box.home, { '.config/goose/config.yaml': 'a: *nope\n' });
  expect((await box.setup()).stderr).toMatch(/config\.yaml cannot be used: .*nope[^]*CLIENT_CONFIG_INVALID/);
});
