import { expect, test } from 'vitest';
import { connectStdio } from '../../support/mcp';
import { git, sandbox } from '../../support/sandbox';

async function atFullAccess() {
  const box = sandbox();
  const root = box.repository({ 'a.py': 'def f(): pass\n' });
  await box.run(['deckhand', 'workspace', 'add', root, '--access', 'full']);
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  const read = (tool_name: string, input: object) => agent.call('invoke_read_tool', { tool_name, arguments: input });
  return { ...agent, root, read };
}

test('only the reading router is published as read-only, and discovery leads to it', async () => {
  const { client, call } = await atFullAccess();
  const hints = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool.annotations]));
  expect([hints.invoke_read_tool, hints.invoke_tool]).toEqual([
    { readOnlyHint: true, openWorldHint: false },
    undefined,
  ]);
  expect((await call('discover_tools', { query: 'list_dir' })).tools[0].call_with).toBe('invoke_read_tool');
  expect((await call('get_tool_details', { tool_name: 'delete_file' })).call_with).toBe('invoke_tool');
  expect((await call('get_tool_details', { tool_name: 'git_manage' })).call_with).toMatch(/read_tool for status/);
});

test('it runs what reads, and refuses all else even at full access', async () => {
  const { root, read, invoke } = await atFullAccess();
  const edits = [{ path: 'a.py', old_text: 'pass', new_text: 'return' }];
  const reading: [string, object][] = [
    ['list_dir', {}],
    ['read_files', { paths: ['a.py'] }],
    ['code_intel', { action: 'get_symbol', symbol: 'f' }],
    ['git_manage', { action: 'status' }],
    ['apply_edits', { edits, dry_run: true }],
    ['process_manage', { action: 'list' }],
  ];
  for (const [tool, input] of reading) expect([tool, (await read(tool, input)).error]).toEqual([tool, undefined]);

  const { process_id } = await invoke('terminal_exec', { command: 'sleep 60', background: true });
  const others: [string, object][] = [
    ['apply_edits', { edits }],
    ['delete_file', { path: 'a.py' }],
    ['code_intel', { action: 'replace_symbol', symbol: 'f', body: 'x' }],
    ['git_manage', { action: 'add', add_paths: ['a.py'] }],
    ['terminal_exec', { command: 'touch b' }],
    ['process_manage', { action: 'stop', process_id }],
    ['memory_save', { project_path: root, summary: 'a', next_actions: 'b' }],
    ['subagent_manage', { action: 'status' }],
  ];
  for (const [tool, input] of others)
    expect([tool, (await read(tool, input)).error?.code]).toEqual([tool, 'not_read_only']);
  const nested = { tool_name: 'delete_file', arguments: { path: 'a.py' } };
  expect((await read('invoke_tool', nested)).error.code).toBe('invalid_arguments');
  expect(git(root, 'status', '--porcelain')).toBe('');
});
