import { expect, test } from 'vitest';
import { workspaceTools } from '@/servers/coder/catalog';
import { parseArguments } from '@/servers/host/tool-arguments';
import { connectStdio } from '../../support/mcp';
import { workspace } from './workspace';

const PHRASES: Record<string, string[]> = {
  read_files: ['show me the contents of a file', 'open package.json', 'read lines 10 to 20', 'cat'],
  search_text: [
    'grep for a string',
    'searching for some text',
    'which files mention stripe',
    'find all TODO comments in the code',
  ],
  find_files: ['find all python files', 'locate a file by name', 'largest files', 'glob'],
  list_dir: ["what's in this folder", 'list directory', 'ls'],
  apply_edits: [
    'edit a file',
    'fix a typo',
    'find and replace across files',
    'change a line of code',
    'modify the config',
  ],
  create_file: ['write a new file', 'make a directory', 'save this to disk'],
  move_file: ['rename a file', 'moving a folder'],
  delete_file: ['remove a file', 'get rid of this directory'],
  undo_edit: ['undo my last change', 'revert that edit', 'bring back the deleted file', 'reverse what you just did'],
  rewind_session: ['undo everything Claude did in its last session', 'go back three turns'],
  code_intel: [
    'where is this function defined',
    'who calls this method',
    'overview of the repo',
    'find references',
    'rename the class User to Account',
    'what implements this interface',
    'diagnostics for the changed files',
    'list the classes in a file',
  ],
  terminal_exec: ['run a shell command', 'npm install', 'start the dev server'],
  process_manage: ['stop the background process', 'read the logs of the running server'],
  run_tests: ['run the tests', 'why is pytest failing', 'run one unit test'],
  build_project: ['build the project', 'does it compile'],
  code_get_diagnostics: ['check for type errors', 'typecheck'],
  code_polish: ['tidy up this file', 'run prettier'],
  code_format_lint: ['lint these files', 'fix lint warnings'],
  git_manage: ['commit my changes', 'what did I change', 'create a branch', 'show the diff', 'who wrote this line'],
  web_search: ['search the web', 'google this error'],
  web_fetch_docs: ['fetch a url', 'read the online documentation', 'what does https://example.com/a.html say'],
  capture_url_screenshot: ['take a screenshot of the page'],
  inspect_image: ['look at this picture', 'open logo.png'],
  orchestrator: ['make a plan', 'mark a task done'],
  skills_manage: ['list skills'],
};

test('discover_tools puts the right tool first for everyday phrasing', async () => {
  const { call } = await workspace();
  const misses = [];
  for (const [name, phrases] of Object.entries(PHRASES)) {
    for (const query of [name, ...phrases]) {
      const found = (await call('discover_tools', { query, limit: 9 })).tools.map((tool: any) => tool.name);
      if (found[0] !== name || found.length > 4) misses.push(`${query}: ${found}`);
    }
  }
  expect(misses).toEqual([]);
  expect((await call('discover_tools', { query: 'run the tests' })).hint).toContain('undo_edit');
  expect(await call('discover_tools', { query: ' ' })).toMatchObject({
    count: 0,
    hint: expect.stringContaining('apply_edits'),
  });
});

test('the five definitions stay under 2,000 bytes', async () => {
  const { tools } = await (await workspace()).client.listTools();
  expect(tools).toHaveLength(5);
  expect(Buffer.byteLength(JSON.stringify(tools))).toBeLessThan(2000);
});

test('details give nested fields, defaults and limits, and every example is valid', async () => {
  const { call } = await workspace();
  const details = await call('get_tool_details', { tool_name: 'mcp__deckhand__apply_edits' });
  expect(details.arguments).toMatchObject({
    dry_run: { required: false, default: false },
    edits: {
      constraints: { maxItems: 500 },
      items: { properties: { position: { properties: { line: { required: true } } } } },
    },
  });
  for (const tool of await workspaceTools()) {
    expect([tool.name, tool.example]).toEqual([tool.name, expect.any(Object)]);
    expect(() => parseArguments(tool, tool.example)).not.toThrow();
  }
});

test("another program's name for a tool or an argument gets ours", async () => {
  const { invoke } = await workspace();
  const names = {
    edit_file: 'apply_edits',
    write_file: 'create_file',
    Grep: 'search_text',
    bash: 'terminal_exec',
    listDirectory: 'list_dir',
    serch_text: 'search_text',
  };
  for (const [wrong, right] of Object.entries(names))
    expect((await invoke(wrong)).error.action).toBe(`Did you mean ${right}?`);
  expect((await invoke('read_files', { file_path: 'a' })).error.message).toContain('Did you mean paths?');
});

test('get_capabilities says what a read-only project allows, and how to get the rest', async () => {
  const { box, root } = await workspace({ 'a.py': 'def f(): pass\n' });
  const { call, invoke } = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  expect(await call('get_capabilities')).toMatchObject({
    workspace_root: root,
    access_note: expect.stringContaining('deckhand workspace add'),
    tools: { read_files: { available: true }, code_intel: { available: true }, delete_file: { available: false } },
  });
  expect((await invoke('code_intel', { action: 'get_symbol', symbol: 'f' })).ok).toBe(true);
  const changes = {
    code_intel: { action: 'replace_symbol', symbol: 'f', body: 'x' },
    apply_edits: { edits: [{ path: 'a.py', old_text: 'pass', new_text: '' }] },
    create_file: { path: 'b' },
    move_file: { source: 'a.py', destination: 'b' },
    delete_file: { path: 'a.py' },
    undo_edit: {},
  };
  for (const [tool, input] of Object.entries(changes))
    expect((await invoke(tool, input)).error.code).toBe('access_denied');
});

test("a name loads only its own tool, and none if it is another server's", async () => {
  expect((await workspaceTools('list_dir')).map(({ name }) => name)).toEqual(['list_dir']);
  expect(await workspaceTools('memory_get')).toEqual([]);
});
