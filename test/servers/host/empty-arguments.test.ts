import { expect, test } from 'vitest';
import { SERVERS } from '@/servers/catalog';
import { findTool } from '@/servers/host/find-tool';
import { publishedTools, routedTools } from '@/servers/host/server-definition';
import { parseArguments } from '@/servers/host/tool-arguments';
import { inputSchemaOf } from '@/servers/host/tool-schema';

const parse = async (name: string, input: object) => parseArguments(await findTool(SERVERS.deckhand, name), input);

test('in every tool, "" for each optional argument is the same as leaving it out', async () => {
  const tools = [...(await publishedTools(SERVERS.deckhand)), ...(await routedTools(SERVERS.deckhand))];
  for (const tool of tools) {
    const { properties = {}, required = [] } = inputSchemaOf(tool);
    const given =
      tool.example ??
      Object.fromEntries(required.map((name) => [name, properties[name].type === 'string' ? 'text' : 1]));
    const optional = Object.keys(properties).filter((name) => name !== 'stack');
    const filled = { ...Object.fromEntries(optional.map((name) => [name, ''])), ...given };
    expect([tool.name, parseArguments(tool, filled)]).toEqual([tool.name, parseArguments(tool, given)]);
  }
});

test('"" stays a value where it is one', async () => {
  const blank = { path: 'a', old_text: '', new_text: '', pattern: '', replacement: '', occurrence: '' };
  const edits = [
    { ...blank, old_text: 'x' },
    { ...blank, pattern: 'x' },
  ];
  expect((await parse('apply_edits', { edits })).edits).toEqual([
    { path: 'a', old_text: 'x', new_text: '' },
    { path: 'a', pattern: 'x', replacement: '' },
  ]);
  expect((await parse('create_file', { path: 'a', content: '' })).content).toBe('');
  expect((await parse('terminal_exec', { command: 'env', env: { CI: '' } })).env).toEqual({ CI: '' });
  const handoff = { project_path: '/shop', summary: 'a', next_actions: '', stack: '' };
  expect(await parse('memory_save', handoff)).toMatchObject(handoff);
  await expect(parse('delete_file', { path: '' })).rejects.toThrow('path');
});
