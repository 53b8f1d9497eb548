import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENTS } from '@/clients/catalog';
import { change, named, read, readJson, user } from './support';

const CLINE = '.cline/data/settings/cline_mcp_settings.json';
const GOOSE = '.config/goose/config.yaml';

test("each entry has an hour in its client's own key and unit, where there is one", async () => {
  const { stdout } = await user().setup(['--print-config', ...named(...CLIENTS.map(({ id }) => id))]);
  const entries = stdout.split(/^(?=\{|\[mcp_servers|name:|extensions:)/m);
  const found = entries.map((entry) => /(\w*timeout\w*)"? ?[:=] (\d+)/i.exec(entry)?.slice(1).join(' '));
  expect(Object.fromEntries(CLIENTS.map(({ id }, index) => [id, found[index]]))).toEqual({
    'claude-code': 'timeout 3600000',
    codex: 'tool_timeout_sec 3600',
    'gemini-cli': 'timeout 3600000',
    'copilot-cli': 'timeout 3600000',
    vscode: 'timeout 3600000',
    cline: 'timeout 3600',
    kiro: 'timeout 3600000',
    opencode: 'timeout 3600000',
    antigravity: 'timeoutSeconds 3600',
    zed: 'timeout 3600',
    continue: 'connectionTimeout 3600000',
    goose: 'timeout 3600',
  });
});

test('an entry of the first release is outdated, and a repair adds the timeout and nothing else', async () => {
  const box = user();
  await box.setup(named('codex', 'cline', 'goose'));
  const files = ['.codex/config.toml', CLINE, GOOSE].map((file) => join(box.home, file));
  change(files[0], 'args =', '# why\nargs =');
  change(files[2], 'cmd:', '# why\n    cmd:');
  const current = files.map((file) => read(file));
  change(files[0], 'tool_timeout_sec = 3600\n', '');
  for (const file of files.slice(1)) change(file, /\b3600\b/, '300');
  box.ageRecords();

  expect(await box.doctor()).toMatchObject({
    code: 1,
    results: { Codex: 'outdated', Cline: 'outdated', Goose: 'outdated' },
  });
  expect((await box.doctor('--fix', '--yes')).code).toBe(0);
  expect(files.map((file) => read(file))).toEqual(current);
});

test('a timeout that the user chose stays, in every scope, even if it is the one we used to write', async () => {
  const box = user();
  const root = box.repository();
  await box.setup(named('codex'));
  change(join(box.home, '.codex/config.toml'), '= 3600', '= 45');
  box.ageRecords();
  await box.setup(named('cline'));
  change(join(box.home, CLINE), ': 3600', ': 300');
  await box.setup(['--scope', 'project', ...named('claude-code')], { cwd: root });
  change(join(root, '.mcp.json'), '3600000', '5000');

  expect((await box.doctor()).code).toBe(0);
  await box.setup(['--servers', 'memory', ...named('codex', 'cline')]);
  await box.setup(['--servers', 'memory', '--scope', 'project', ...named('claude-code')], { cwd: root });
  expect(read(box.home, '.codex/config.toml')).toContain('tool_timeout_sec = 45\n');
  expect(readJson(box.home, CLINE).mcpServers.deckhand.timeout).toBe(300);
  expect(readJson(root, '.mcp.json').mcpServers.deckhand.timeout).toBe(5000);
});
