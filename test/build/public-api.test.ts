import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { alias, projectRoot } from '../../build/aliases.js';
import { bundles } from '../../build/bundles.js';

const textsIn = (folder: string, ending: string) =>
  readdirSync(join(projectRoot, folder), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith(ending))
    .map((name) => ({ name, text: readFileSync(join(projectRoot, folder, name), 'utf8') }));

// The compiler refuses `server._field`, but not `server['_field']`, a cast or `Object.assign`.
test('no source names a private member of the MCP SDK', () => {
  const declared = textsIn('node_modules/@modelcontextprotocol/sdk/dist/esm', '.d.ts');
  const members = new Set(declared.flatMap(({ text }) => text.match(/(?<=private (?:readonly )?)_\w+/g) ?? []));
  expect(members).toContain('_requestMessageId');
  const uses = textsIn('electron', '.ts')
    .filter(({ text }) => /@modelcontextprotocol\/|ProtocolServer|mcp-client/.test(text))
    .flatMap(({ name, text }) => (text.match(/\b_\w+/g) ?? []).map((word) => ({ name, word })));
  expect(uses.filter(({ word }) => members.has(word))).toEqual([]);
});

test("the build replaces no library's module", () => {
  for (const { resolve } of bundles) expect(resolve?.alias).toEqual(alias);
});
