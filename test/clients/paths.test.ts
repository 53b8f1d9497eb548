import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { clientById } from '@/clients/catalog';
import { scratchFolder, writeFiles } from '../support/sandbox';

const mac = { platform: 'darwin', home: '/Users/u', env: {} } as const;
const windows = { platform: 'win32', home: 'C:\\Users\\u', env: { APPDATA: 'D:\\Roaming' } } as const;
const linux = {
  platform: 'linux',
  home: '/home/u',
  env: { XDG_CONFIG_HOME: '/xdg', CLAUDE_CONFIG_DIR: '/c' },
} as const;

test.each([
  ['claude-code', mac, '/Users/u/.claude.json'],
  ['claude-code', linux, '/c/.claude.json'],
  ['claude-desktop', mac, '/Users/u/Library/Application Support/Claude/claude_desktop_config.json'],
  ['claude-desktop', windows, 'D:\\Roaming\\Claude\\claude_desktop_config.json'],
  ['cursor', windows, 'C:\\Users\\u\\.cursor\\mcp.json'],
  ['codex', { ...mac, env: { CODEX_HOME: '/codex' } }, '/codex/config.toml'],
  ['gemini-cli', { ...mac, env: { GEMINI_CLI_HOME: '/g' } }, '/g/.gemini/settings.json'],
  ['copilot-cli', linux, '/home/u/.copilot/mcp-config.json'],
  ['copilot-cli', { ...mac, env: { COPILOT_HOME: '/c' } }, '/c/mcp-config.json'],
  ['cline', { ...mac, env: { CLINE_DIR: '/a' } }, '/a/data/settings/cline_mcp_settings.json'],
  ['cline', { ...mac, env: { CLINE_DIR: '/a', CLINE_DATA_DIR: '/b' } }, '/b/settings/cline_mcp_settings.json'],
  ['junie', { ...mac, env: { JUNIE_HOME: '/j' } }, '/j/mcp/mcp.json'],
  ['kiro', { ...mac, env: { KIRO_HOME: '/k' } }, '/k/settings/mcp.json'],
  ['opencode', linux, '/xdg/opencode/opencode.json'],
  ['opencode', windows, 'C:\\Users\\u\\.config\\opencode\\opencode.json'],
  ['zed', mac, '/Users/u/.config/zed/settings.json'],
  ['zed', windows, 'D:\\Roaming\\Zed\\settings.json'],
  ['goose', mac, '/Users/u/.config/goose/config.yaml'],
  ['goose', windows, 'D:\\Roaming\\Block\\goose\\config\\config.yaml'],
  ['vscode', { ...mac, env: { COPILOT_HOME: '/c' } }, '/c/mcp-config.json'],
])('%s keeps its config where the vendor says (%#)', (id, machine, path) => {
  expect(clientById(id).user(machine).config).toBe(path);
});

test.each([
  ['claude-code', '.claude/.config.json'],
  ['windsurf', '.config/devin/mcp_config.json'],
  ['zed', '.var/app/dev.zed.Zed/config/zed/settings.json'],
])('%s is found in its less usual place, %s', (id, path) => {
  const home = writeFiles(scratchFolder(), { [path]: '{}' });
  expect(clientById(id).user({ platform: 'linux', home, env: {} }).config).toBe(join(home, path));
});

test("Claude Desktop's own data folder wins over the file that it left in its package", () => {
  const local = writeFiles(scratchFolder(), {
    'Packages/Claude_a/LocalCache/Roaming/Claude/claude_desktop_config.json': '{}',
    'Claude-Data/claude_a/keep': '',
  });
  expect(clientById('claude-desktop').user({ ...windows, env: { LOCALAPPDATA: local } }).config).toBe(
    join(local, 'Claude-Data/claude_a/claude_desktop_config.json'),
  );
});

test("Claude Desktop's Store build wins, and two of them are not guessed between", () => {
  const packaged = (name: string) => `Packages/${name}/LocalCache/Roaming/Claude/claude_desktop_config.json`;
  const local = writeFiles(scratchFolder(), { [packaged('Claude_a')]: '{}' });
  const machine = { ...windows, env: { LOCALAPPDATA: local } };
  expect(clientById('claude-desktop').user(machine).config).toBe(join(local, packaged('Claude_a')));
  writeFiles(local, { [packaged('Claude_b')]: '{}' });
  expect(() => clientById('claude-desktop').user(machine).config).toThrow('more than once');
});

test("Claude Desktop's classic file beats a Store build that has none, and else the package is used", () => {
  const folder = writeFiles(scratchFolder(), { 'Packages/Claude_a/keep': '' });
  const config = () =>
    clientById('claude-desktop').user({ ...windows, env: { LOCALAPPDATA: folder, APPDATA: 'R' } }).config;
  expect(config()).toContain('Claude_a');
  // A Windows path is one file name on other systems.
  const classic = 'R\\Claude\\claude_desktop_config.json';
  const previous = process.cwd();
  process.chdir(writeFiles(folder, { [classic]: '{}' }));
  onTestFinished(() => process.chdir(previous));
  expect(config()).toBe(classic);
});
