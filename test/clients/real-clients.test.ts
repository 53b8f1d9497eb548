import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { clientById } from '@/clients/catalog';
import { connectEntry, newClient } from '../support/mcp';
import { program, sandbox, writeFiles } from '../support/sandbox';
import { startKeyring } from '../support/system-parts';
import { onLinux } from '../support/systems';
import { realClient, RECIPES } from './real-clients';
import { named, readJson } from './support';

const IDS = Object.keys(RECIPES);
const SUMMARY = 'The refund flow works; the ledger export is still open';
/** The client's own name for our tool, which no instructions file holds. */
const OFFERS_OUR_TOOLS = /deckhand(__|_|-)invoke_tool|"name":"mcp__deckhand"/;

const INSTRUCTIONS = 'unless the latest handoff is already in your context';

function awkwardUser() {
  const box = sandbox();
  // It goes into every hook's command line.
  box.env.DECKHAND_HOME = join(box.home, "o'brien & $(co)");
  return box;
}

test.runIf(onLinux).for(IDS)(
  "the real %s connects, and starts from another client's handoff",
  { timeout: 120_000 },
  async (id, context) => {
    const box = awkwardUser();
    const root = box.repository();
    const client = realClient(context, box, id, root);
    expect((await box.run(['deckhand', 'setup', '--yes', ...named(id, 'cursor', 'vscode')])).code).toBe(0);
    if (id === 'codex') await client.approveCodexHooks();

    const entry = readJson(box.home, '.cursor/mcp.json').mcpServers.deckhand;
    const cursor = await connectEntry(
      { ...entry, env: { HOME: box.home, ...entry.env }, cwd: root },
      newClient('cursor'),
    );
    await cursor.call('memory_save', { project_path: root, summary: SUMMARY, next_actions: 'Export the ledger' });

    const [first, ...later] = await client.prompt();
    expect(first).toMatch(OFFERS_OUR_TOOLS);
    expect(first).toContain(INSTRUCTIONS);
    expect(first.split(SUMMARY).length - 1).toBe(1);
    expect(later.map((request) => request.includes('files changed since the last handoff'))).toEqual(
      id === 'opencode' ? [] : [true],
    );
  },
);

test.runIf(onLinux).for(IDS)(
  'the real %s connects over HTTP, with no token in its files',
  { timeout: 120_000 },
  async (id, context) => {
    const box = awkwardUser();
    const keyring = await startKeyring(context, box);
    const root = box.repository();
    const client = realClient(context, box, id, root);
    await box.run(['deckhand', 'workspace', 'add', root]);
    const token = (await box.run(['deckhand', 'workspace', 'token', root])).stdout.trim();
    expect(keyring.secrets()).toEqual([token]);

    // Set-up checks the address, so it runs where the server does: in the client's namespace.
    const script = `
    deckhand() { DECKHAND_HOME="$data" "$node" "$program" "$@"; }
    node=$1 program=$2 data=$3 log=$4; shift 4
    DECKHAND_HOME="$data" "$node" "$program" serve --transport http 2>"$log" & server=$!
    trap 'kill $server' EXIT
    until grep -q http://127 "$log"; do kill -0 $server || exit 1; sleep 0.1; done
    deckhand setup --yes --transport http --no-hooks --client ${id} | grep 'answered with 11 tools' && "$@"`;
    const wrapper = [
      'sh',
      '-c',
      script,
      'sh',
      process.execPath,
      program('deckhand'),
      box.env.DECKHAND_HOME,
      join(box.folder, 'log'),
    ];
    const { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR } = box.env;
    const runsHelper = id === 'claude-code' || id === 'codex';
    const variables = { DBUS_SESSION_BUS_ADDRESS, XDG_RUNTIME_DIR, ...(!runsHelper && { DECKHAND_TOKEN: token }) };
    expect((await client.prompt({ wrapper, variables }))[0]).toMatch(OFFERS_OUR_TOOLS);
    expect(
      readFileSync(clientById(id).user({ platform: 'linux', home: box.home, env: {} }).config, 'utf8'),
    ).not.toContain(token);
  },
);

test.runIf(onLinux).for([
  ['user', ['vscode']],
  ['project', ['vscode']],
  ['project', ['vscode', 'copilot-cli']],
] as const)(
  'the real Copilot CLI has our tools once where it runs hooks of ours: %s scope, %s',
  { timeout: 120_000 },
  async ([scope, ids], context) => {
    const box = sandbox();
    const root = box.repository();
    const client = realClient(context, box, 'copilot-cli', root);
    await box.run(['deckhand', 'setup', '--yes', '--scope', scope, ...named(...ids)], { cwd: root });
    const [first] = await client.prompt();
    expect(first).toContain('call memory_save with project_path');
    expect(JSON.parse(first).tools.filter((tool: any) => tool.function.name.includes('memory_save'))).toHaveLength(1);
  },
);

test.runIf(onLinux)(
  'the real Codex gets our instructions beside an AGENTS.override.md',
  { timeout: 120_000 },
  async (context) => {
    const box = sandbox();
    const client = realClient(context, box, 'codex', box.repository());
    writeFiles(box.home, { '.codex/AGENTS.override.md': 'Mind the gap.\n' });
    await box.run(['deckhand', 'setup', '--yes', ...named('codex')]);
    const [first] = await client.prompt();
    for (const text of [INSTRUCTIONS, 'Mind the gap.']) expect(first).toContain(text);
  },
);

test.runIf(onLinux).for([
  ['claude-code', 'user'],
  ['opencode', 'user'],
  ['opencode', 'project'],
])(
  "the real %s (%s scope) keeps our instructions and the user's when Codex leaves a linked CLAUDE.md",
  { timeout: 120_000 },
  async ([id, scope], context) => {
    const box = sandbox();
    const root = box.repository();
    const client = realClient(context, box, id, root);
    writeFiles(box.home, { '.claude/CLAUDE.md': 'Mind the gap.\n', '.codex/config.toml': '' });
    symlinkSync('../.claude/CLAUDE.md', join(box.home, '.codex/AGENTS.md'));
    await box.run(['deckhand', 'setup', '--yes', ...named('codex')]);
    await box.run(['deckhand', 'setup', '--yes', '--scope', scope, ...named(id)], { cwd: root });
    await box.run(['deckhand', 'setup', '--yes', '--remove', ...named('codex')]);
    const [first] = await client.prompt();
    for (const text of [INSTRUCTIONS, 'Mind the gap.']) expect(first).toContain(text);
  },
);
