import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { INITIALIZE } from '../../support/http';
import { connectStdio } from '../../support/mcp';
import { SAMPLE_FILES, sandbox } from '../../support/sandbox';

const QUESTIONS = ['qa_stream_start', 'qa_stream_status', 'qa_stream_resume', 'qa_stream_cancel'];
const MEMORY = ['memory_get', 'memory_save', 'memory_history'];
const DOCS = ['semantic_search', 'regenerate_docs', 'regenerate_docs_status'];
const ROUTER = ['get_capabilities', 'discover_tools', 'get_tool_details', 'invoke_read_tool', 'invoke_tool'];

test.for([
  [
    ['deckhand', 'serve'],
    [...MEMORY, ...DOCS, ...ROUTER],
  ],
  [
    ['handover', 'serve'],
    [...DOCS, ...QUESTIONS],
  ],
  [
    ['deckhand', 'docs', 'serve'],
    [...DOCS, ...QUESTIONS],
  ],
  [['handy-coder-mcp'], ROUTER],
  [['deckhand', 'coder', 'serve'], ROUTER],
  [['handoff', 'serve'], MEMORY],
  [['deckhand', 'memory', 'serve'], MEMORY],
])('%j publishes its tools in a form that every client accepts', async ([command, names]) => {
  const box = sandbox();
  const { tools } = await (await connectStdio(box, command, { cwd: box.repository() })).client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(names);
  for (const { description, inputSchema } of tools) {
    expect([Boolean(description), inputSchema.type]).toEqual([true, 'object']);
    expect(JSON.stringify(inputSchema)).not.toMatch(
      /"(\$schema|\$ref|const|exclusiveMinimum|anyOf|oneOf|allOf)"|"type":\[/,
    );
    for (const field of Object.values<any>(inputSchema.properties!))
      expect(field.type === 'array').toBe('items' in field);
  }
});

test('it answers what it has received, prints only protocol, and exits when stdin closes', async () => {
  const box = sandbox();
  const call = { name: 'invoke_tool', arguments: { tool_name: 'find_files', arguments: { glob_pattern: '*.md' } } };
  const input = [
    JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'server/discover' }),
    JSON.stringify(INITIALIZE),
    JSON.stringify({ jsonrpc: '2.0', id: 2, method: 'tools/call', params: call }),
    '',
  ].join('\n');
  const { code, stdout, stderr } = await box.run(['deckhand', 'serve'], { cwd: box.repository(), input });
  const [discover, initialized, called] = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect([code, discover.error.code, initialized.result.serverInfo.name]).toEqual([0, -32601, 'deckhand']);
  expect(called.result.content[0].text).toContain('README.md');
  expect(stderr).toContain('MCP server listening on stdio');
});

test.for(['serve: {transport: http}', 'serve: ['])(
  '`deckhand serve` keeps to stdio with the config %j',
  async (config) => {
    const box = sandbox();
    const cwd = box.repository({ ...SAMPLE_FILES, '.handover.yml': config });
    const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd });
    expect((await agent.invoke('read_files', { paths: ['README.md'] })).files).toHaveLength(1);
  },
);

test('arguments sent as JSON text or null are understood, and a misspelt name is not ignored', async () => {
  const box = sandbox();
  const { call, invoke } = await connectStdio(box, ['deckhand', 'serve'], { cwd: box.repository() });
  const asText = JSON.stringify({ paths: '["README.md"]', start_line: '1', end_line: 1 });
  expect((await call('invoke_tool', { tool_name: 'read_files', arguments: asText })).files[0].content).toBe('# Shop\n');
  expect((await invoke('search_text', { query: '[1]', path_glob: null })).matches).toHaveLength(2);
  expect((await invoke('search_text', { query: 'x', case_insensitve: true })).error.message).toContain(
    'case_insensitive?',
  );
  expect((await invoke('read_file')).error).toMatchObject({ code: 'unknown_tool', action: 'Did you mean read_files?' });
});

test('each call is recorded once, with secrets masked', async () => {
  const box = sandbox();
  const root = box.repository();
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: root });
  await agent.invoke('search_text', { query: `ghp_${'a'.repeat(36)}` });
  await agent.call('memory_get', { project_path: 'relative' });
  await agent.client.close();
  const activity = new Sqlite(join(box.data, 'activity.db'));
  expect(activity.prepare('SELECT client, root, tool, arguments, error_code FROM calls').raw().all()).toEqual([
    ['test-agent', root, 'search_text', '{"query":"[REDACTED]"}', null],
    ['test-agent', root, 'memory_get', '{"project_path":"relative"}', 'invalid_project_path'],
  ]);
  activity.close();
});
