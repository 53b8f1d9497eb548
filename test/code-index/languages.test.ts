import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { ECOSYSTEMS, LANGUAGES } from '@/code-index/languages';
import { projectRoot } from '../../build/aliases.js';

const folder = join(projectRoot, 'electron/code-index/languages');

test('no id, extension or ecosystem is claimed twice', () => {
  const lists = [
    LANGUAGES.map(({ id }) => id),
    LANGUAGES.flatMap(({ extensions }) => extensions),
    ECOSYSTEMS.map(({ name }) => name),
  ];
  for (const list of lists) expect(list).toEqual([...new Set(list)]);
});

test.each(LANGUAGES)('$id has what its rules need', ({ extensions, grammar, lexer, facts, imports, paths, tools }) => {
  expect(extensions.filter((extension) => !/^[a-z\d]+$/.test(extension))).toEqual([]);
  if (grammar) expect(existsSync(join(projectRoot, 'dist/wasm', basename(grammar.wasm)))).toBe(true);
  if (facts || imports) expect(lexer).toBeDefined();
  if (imports) expect(grammar ?? imports.fromText).toBeDefined();
  const patterns = (rules = {}) => Object.values(rules).filter((rule) => rule instanceof RegExp);
  expect([...patterns(paths), ...patterns(tools)].filter(({ flags }) => flags)).toEqual([]);
  expect(patterns(Object.values(facts ?? {}).flat()).filter(({ global }) => !global)).toEqual([]);
});

test('a description loads no library', () => {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const loaded = files.flatMap((name) =>
    [...readFileSync(join(folder, name), 'utf8').matchAll(/^import (?!type )[^;]*? from '(.*)';$/gm)].map(
      ([, from]) => from,
    ),
  );
  expect(loaded).toContain('./php');
  expect(loaded.filter((from) => !/^(\.|node:|@\/platform\/text\/)/.test(from) || from.endsWith('text-file'))).toEqual(
    [],
  );
});
