// version-1.tar.gz is a home folder, two repositories and an export, exactly as commit 9758e62 left them under /srv.
// That version wrote all of it through its own commands, panel and server, and was killed during its last edit.
// Never make it again: a later format gets an archive of its own.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, type TestContext } from 'vitest';
import { preloading } from '../faults/support';
import { connectStdio } from '../support/mcp';
import { startPanel } from '../support/panel';
import { sandbox, writeFiles } from '../support/sandbox';
import { onLinux } from '../support/systems';

const A_DAY_LATER = Date.parse('2027-01-03T19:00:00Z');
const [SHOP, BLOG] = ['/srv/shop', '/srv/blog'];

/** Today's programs, which find the archive at the paths that it names, and within the time that its records are kept. */
function upgraded({ skip }: TestContext) {
  const box = sandbox();
  const folder = writeFiles(join(box.folder, 'srv'), {});
  execFileSync('tar', ['--no-same-owner', '-xzf', join(import.meta.dirname, 'version-1.tar.gz'), '-C', folder]);
  const mount = ['-rm', 'sh', '-c', 'mount --bind "$0" /srv && cd /srv/shop && exec "$@"', folder];
  if (spawnSync('unshare', [...mount, 'true']).status !== 0) skip('mount namespaces are not permitted here');
  box.wrapper.push('unshare', ...mount);
  const clock = `const Real = Date, shift = ${A_DAY_LATER - Date.now()};
    globalThis.Date = class extends Real {
      constructor(...given) { super(...(given.length ? given : [Real.now() + shift])); }
      static now() { return Real.now() + shift; }
    };`;
  Object.assign(box.env, { HOME: '/srv/home', DECKHAND_HOME: '/srv/home/data' }, preloading(box, clock));
  const json = async (...words: string[]) => JSON.parse((await box.run([...words, '--json'])).stdout);
  return {
    box,
    json,
    read: (path: string) => readFileSync(join(folder, path), 'utf8'),
    has: (path: string) => existsSync(join(folder, path)),
  };
}

test.runIf(onLinux)('settings, activity, approval rules and jobs are all there', async (context) => {
  const { ask } = await startPanel(upgraded(context).box);
  expect(await ask('workspaces.list')).toMatchObject([
    { root: SHOP, access: 'ask', isDefault: true },
    { root: BLOG, access: 'read', isDefault: false },
  ]);
  expect(await ask('preferences.get')).toMatchObject({ theme: 'dark' });
  expect(await ask('settings.get')).toMatchObject({
    model: { provider: 'ollama', model: 'llama3' },
    web: { allowedOrigins: ['http://localhost:3000'] },
  });
  expect(await ask('approvals.rules')).toMatchObject([{ root: SHOP, tool: 'terminal_exec', detail: 'echo allowed' }]);

  const { rows } = await ask('activity.page', { offset: 0, limit: 50, client: 'cursor' });
  expect(rows.toReversed()).toMatchObject([
    { tool: 'apply_edits', gist: 'src/cart.ts Raise the tax', outcome: 'succeeded', changeId: 1, root: SHOP },
    { tool: 'delete_file', changeId: 2 },
    { tool: 'move_file', changeId: 3 },
    { tool: 'create_file', changeId: 4 },
    { tool: 'undo_edit', changeId: 5 },
    { tool: 'list_dir', outcome: 'failed', errorCode: 'not_found' },
    { tool: 'terminal_exec', gist: 'echo allowed', outcome: 'succeeded', durationMs: expect.any(Number) },
  ]);
  expect(await ask('activity.get', { id: rows[0].id })).toMatchObject({ approval: 'panel' });
  expect((await ask('changes.get', { id: 1 })).diff).toContain('+export const tax = 0.21;');
  expect(await ask('changes.get', { id: 4 })).toMatchObject({ undoneBy: 5 });
  const jobs = await ask('jobs.page', { root: SHOP, offset: 0, limit: 50 });
  expect(jobs.rows.at(-1)).toMatchObject({ state: 'completed', createdAt: expect.stringMatching(/^2027-01-02/) });
});

test.runIf(onLinux)('old changes can be undone, and old rules and switches still hold', async (context) => {
  const { box, read, has } = upgraded(context);
  const { invoke, call } = await connectStdio(box, ['deckhand', 'serve']);
  // That version kept no proof of what a killed call had written, so none of it is taken back unasked.
  expect((await invoke('list_dir')).recovery).toMatchObject([{ change_id: 6, rolled_back: [], left_as_is: ['a.txt'] }]);
  expect([read('shop/a.txt'), has('shop/.deckhand-6-1.tmp')]).toEqual(['new', false]);
  for (const change_id of [6, 5, 3, 2, 1]) expect(await invoke('undo_edit', { change_id })).toMatchObject({ ok: true });
  expect(
    ['a.txt', 'undone.txt', 'src/old.ts', 'drafts/plan.md', 'src/cart.ts'].map((path) => read(`shop/${path}`)),
  ).toEqual(['old', 'undone', 'export const old = 1;\n', 'Never committed.\n', 'export const tax = 0.2;\n']);
  expect((await invoke('terminal_exec', { command: 'echo allowed' })).stdout).toBe('allowed\n');
  expect((await invoke('terminal_exec', { command: 'echo other' })).error.code).toBe('approval_required');
  expect((await invoke('web_search', { query: 'tax' })).error.code).toBe('tool_disabled');
  expect(JSON.stringify(await call('semantic_search', { query: 'tax' }))).toContain('src/cart.ts');
});

test.runIf(onLinux)('memory is whole, what was erased stays so, and the export imports', async (context) => {
  const { box, json, read } = upgraded(context);
  const { call } = await connectStdio(box, ['deckhand', 'serve']);
  expect((await call('memory_get', { project_path: SHOP })).handoff).toMatchObject({
    id: 3,
    agent: 'codex',
    stack: 'TypeScript',
    summary: 'Totals are rounded. 請求書も更新した。',
    next_actions: 'Ship it.',
    git_branch: 'main',
  });
  const found = async (query?: string) =>
    (await call('memory_history', { project_path: SHOP, query })).handoffs.map(({ id }: any) => id);
  expect([await found(), await found('tax'), await found('請求書')]).toEqual([[3, 1], [1], [3]]);
  expect(JSON.stringify(await json('handoff', 'list'))).toMatch(/"name":"blog"[^}]*"paused":true/);
  expect(await json('handoff', 'import', '/srv/export.jsonl')).toMatchObject({ imported: 0, duplicates: 3, erased: 1 });

  const fresh = sandbox();
  writeFiles(fresh.home, { 'export.jsonl': read('export.jsonl') });
  expect(JSON.parse((await fresh.run(['handoff', 'import', 'export.jsonl', '--json'])).stdout).imported).toBe(4);
});

test.runIf(onLinux).for([['--undo'], ['--remove']])(
  'clients that it connected are taken back exactly by %s',
  async ([how], context) => {
    const { box, read, has } = upgraded(context);
    for (const site of [
      ['--client', 'cursor', '--client', 'codex'],
      ['--client', 'claude-code', '--scope', 'project'],
    ]) {
      expect((await box.run(['deckhand', 'setup', '--yes', how, ...site])).code).toBe(0);
    }
    expect([read('home/.cursor/mcp.json'), read('home/.codex/config.toml')]).toEqual([
      '{\n  "mcpServers": {\n    "other": { "command": "other" }\n  }\n}\n',
      '# Mine\nmodel = "o3"\n',
    ]);
    expect(['home/.cursor/hooks.json', 'home/.codex/AGENTS.md', 'shop/.mcp.json', 'shop/.claude'].filter(has)).toEqual(
      [],
    );
  },
);

test.runIf(onLinux)('clients that it connected are repaired with the choices that were made then', async (context) => {
  const { box, json, read } = upgraded(context);
  await box.run(['deckhand', 'doctor', '--fix', '--yes']);
  const { clients } = await json('deckhand', 'doctor');
  expect(clients.map(({ name, result }: any) => `${name}: ${result}`)).toEqual(
    expect.arrayContaining(['Cursor: connected', 'Codex: connected', 'Claude Code in shop: connected']),
  );
  expect(JSON.parse(read('shop/.mcp.json')).mcpServers.deckhand.args).toContain('memory');
});
