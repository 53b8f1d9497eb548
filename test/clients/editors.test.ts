import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { clientById } from '@/clients/catalog';
import { EDITORS, removeValue, setValue, updateValue } from '@/clients/editors/documents';
import { editFile } from '@/clients/file-edits';
import { entryPart } from '@/clients/parts/entry-part';
import { hookPart } from '@/clients/parts/hook-part';
import { instructionsPart } from '@/clients/parts/instructions-part';

const ENTRY = { command: 'C:\\Users\\x\\app.exe', args: ['$& "x" # y', "it's: é"], env: { 'A B': '1' } };
const PATH = ['servers', 'deckhand'];
const { jsonc, toml, yaml } = EDITORS;
const partOf = (id: string) => entryPart(clientById(id), 'config');

test.each([
  [
    jsonc,
    '// mine\r\n{\r\n\t"servers": { // all\r\n\t\t"a": {},\r\n\t},\r\n}',
    '// mine\r\n{\r\n\t"servers": { // all\r\n\t\t"deckhand": {\r\n\t\t\t"cmd": "x"\r\n\t\t},\r\n\t\t"a": {},\r\n\t},\r\n}',
  ],
  [toml, '# mine\r\na = 1 # why\r\n', '# mine\r\na = 1 # why\r\n\r\n[servers.deckhand]\r\ncmd = "x"\r\n'],
  [toml, 'servers = { a = { b = 1 } }', 'servers = { deckhand = { cmd = "x" }, a = { b = 1 } }'],
  [
    yaml,
    'servers:\n    a: 1 # why\n\n# next\nb: 2\n',
    'servers:\n    a: 1 # why\n    deckhand:\n        cmd: x\n\n# next\nb: 2\n',
  ],
])('an entry is added in the style of the file (%#)', (editor, before, after) => {
  expect(setValue(editor, before, PATH, { cmd: 'x' })).toBe(after);
  expect(removeValue(editor, after, PATH, editor.parse(before))).toBe(before);
});

test.each([
  [jsonc, '{"servers":{"a":1,"deckhand":2}}', '{"servers":{"a":1}}'],
  [jsonc, '{"servers":{\n  "a":1, // why\n  "deckhand":2\n}}', '{"servers":{\n  "a":1 // why\n}}'],
  [jsonc, '{"b":1,"servers":{"deckhand":1,"deckhand":2}}', '{"b":1}'],
  [toml, '[servers.deckhand]\na = 1\n\n[servers.deckhand.env]\nB = "2"\n\n# mine\n[x]\n', '# mine\n[x]\n'],
  [toml, '[servers]\ndeckhand.a = 1\ndeckhand.b = 2\nother = {}\n', '[servers]\nother = {}\n'],
  [yaml, 'servers:\n  deckhand:\n    args:\n    - a\n  # mine\n  b: 1\n', 'servers:\n  # mine\n  b: 1\n'],
])('an entry written by hand or by the client can be replaced and removed (%#)', (editor, before, after) => {
  expect(editor.parse(setValue(editor, before, PATH, ENTRY))).toMatchObject({ servers: { deckhand: ENTRY } });
  expect(removeValue(editor, before, PATH, {})).toBe(after);
});

test.each([
  [toml, '[servers.deckhand]\r\na = 1 # why\r\n\r\n[servers.deckhand.env]\r\nB = "2"', 'a = 1 # why\r\n', 'n = 5\r\n'],
  [toml, '[servers]\ndeckhand.a = 1 # why\ndeckhand.env.B = "2"\nother = {}\n', '"2"\n', 'deckhand.n = 5\n'],
  [toml, 'servers.deckhand = { a = 1, env = { B = "2" } } # why', '= { ', 'n = 5, '],
  [jsonc, '\uFEFF{"servers":{"deckhand":{\n\t"a":1, // why\n\t"env":{"B":"2"}}}}', '{\n', '\t"n": 5,\n'],
  [yaml, 'servers:\n  deckhand:\n    a: 1 # why\n    env: { B: "2" }\n', '}\n', '    n: 5\n'],
])('a key is added to an entry, and nothing else in it changes (%#)', (editor, before, place, added) => {
  expect(updateValue(editor, before, PATH, { a: 1, env: { B: '2' }, n: 5 })).toBe(before.replace(place, place + added));
});

test('an edit that would change another value is refused', () => {
  const shared = 'servers: &all\n  a: 1\ncopy: *all\n';
  expect(() => setValue(yaml, shared, PATH, ENTRY)).toThrow('cannot be edited safely');
});

const key = fc.stringMatching(/^k[a-z]{0,4}$/);
const scalar = fc.oneof(fc.integer(), fc.boolean(), fc.string(), fc.constant('two\nlines\n'));
const table = fc.dictionary(key, fc.oneof(scalar, fc.array(scalar, { maxLength: 2 })), { maxKeys: 3 });
const servers = fc.oneof(fc.constant(undefined), fc.dictionary(key, table, { maxKeys: 2 }));

function saved(texts: fc.Arbitrary<string>) {
  const blank = fc.constantFrom(undefined, '', ' \n', '\uFEFF');
  const styled = fc
    .tuple(texts, fc.constantFrom('\n', '\r\n'), fc.constantFrom('', '\uFEFF'), fc.constantFrom('', '\n', '\n\n'))
    .map(([text, newline, bom, end]) => bom + (text.trimEnd() + end).replaceAll('\n', newline));
  return fc.oneof({ arbitrary: styled, weight: 12 }, { arbitrary: blank, weight: 1 });
}

function jsonFiles(documents: fc.Arbitrary<object>) {
  return fc
    .tuple(documents, fc.constantFrom('', '  ', '    ', '\t'), fc.constantFrom('{}', '{ }', '{\n}'), fc.nat(2))
    .map(([document, indent, empty, extras]) => {
      const text = JSON.stringify(document, null, indent).replace(/\{\}(?=,?$)/gm, empty);
      if (extras === 0) return text;
      const ends = extras === 1 ? text : text.replace(/([^{[\n])(?=\n\s*[}\]])/g, '$1,');
      return `/* a, { */${ends.replaceAll('\n', ' // note ]\n')}`;
    });
}

const pairs = (values: object) => Object.entries(values).map(([name, value]) => `${name} = ${JSON.stringify(value)}`);
const tomlFiles = fc.tuple(table, servers, fc.nat(2)).map(([top, all, style]) => {
  const entries = Object.entries(all ?? {});
  const inline = entries.map(([name, values]) => `${name} = { ${pairs(values).join(', ')} }`);
  const forms = [
    entries.flatMap(([name, values]) => ['', `[mcp_servers.${name}] # why`, ...pairs(values)]),
    [`mcp_servers = { ${inline.join(', ')} }`],
    ['[mcp_servers]', ...inline],
  ];
  return ['# mine', ...pairs(top), ...(all ? forms[style] : []), '# end'].join('\n');
});

const yamlFiles = fc
  .tuple(table, fc.oneof(servers, fc.constant(null)), fc.constantFrom(2, 4), fc.boolean(), fc.boolean())
  .map(([others, extensions, indent, isFlow, isLast]) => {
    const document = isLast ? { ...others, extensions } : { extensions, ...others };
    const options = { indent, indentSeq: indent === 2, nullStr: isLast ? '' : 'null' };
    return `# mine\n${stringify(document, { ...options, collectionStyle: isFlow ? 'flow' : 'any' })}# end`;
  });

const gemini = { ...clientById('gemini-cli').hooks!.file!, format: 'jsonc' as const };
const handler = (event: string) => ({ command: `deckhand hook gemini-cli ${event}` });
const hookLists = fc.option(fc.record({ AfterAgent: fc.array(table, { maxLength: 2 }) }), { nil: undefined });

describe.each([
  [
    'JSON',
    jsonFiles(fc.tuple(table, servers).map(([rest, all]) => ({ ...rest, servers: all }))),
    [[entryPart({ ...clientById('vscode'), serversKey: 'servers' }, 'config'), ENTRY]],
  ],
  ['TOML', tomlFiles, [[partOf('codex'), ENTRY]]],
  ['YAML', yamlFiles, [[partOf('goose'), ENTRY]]],
  ['Markdown', fc.string(), [[instructionsPart({ path: 'notes' }), 'One\nTwo']]],
  [
    'an entry and hooks in one file',
    jsonFiles(fc.record({ hooks: hookLists, mcpServers: servers })),
    [
      [partOf('cursor'), ENTRY],
      [hookPart('gemini-cli', gemini, 'config', { name: 'SessionStart' }), handler('session-start')],
      [hookPart('gemini-cli', gemini, 'config', { name: 'AfterAgent' }), handler('stop')],
    ],
  ],
] as any)('%s', (_, files: any, wishes: any) => {
  test('adding, changing and removing gives back the original bytes', () => {
    const changed = wishes.map(([part, value]: any) => [part, value.command ? { ...value, more: [1] } : 'Three']);
    const roundTrips = fc.property(saved(files), (text) => {
      const added = editFile({ text, original: undefined }, wishes);
      for (const [part, value] of wishes) expect(part.read(added.text)).toEqual(value);
      // Not from the stored original alone: what is cut out leaves every other character in place.
      const removals = wishes.map(([part]: any) => [part, undefined]);
      const cut = editFile({ ...added, original: { text, residue: '' } }, removals).text ?? '';
      const squeezed = (value = '') => value.replace(/\s|null|\{\s*\}/g, '');
      expect(squeezed(cut)).toBe(squeezed(text));
      expect(editFile(editFile(added, changed), removals).text).toBe(text);
    });
    fc.assert(roundTrips, { seed: 1, numRuns: 200 });
  });
});
