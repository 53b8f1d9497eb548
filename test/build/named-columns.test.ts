import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot } from '../../build/aliases.js';

// An insert that goes by position breaks, or fills the wrong column, once a migration has added one.
const unnamedIn = (source: string) =>
  source.match(/\b(INSERT(\s+OR\s+\w+)?|REPLACE)\s+INTO\s+[^\s(]+\s+(VALUES|SELECT|WITH)\b/gi) ?? [];

test.for([
  ['INSERT INTO a VALUES (?)', 1],
  ['INSERT OR IGNORE INTO ${table}\n  SELECT 1', 1],
  ['replace into a values(?)', 1],
  ['INSERT INTO a (b) VALUES (?)', 0],
  ['REPLACE INTO a\n  (b) SELECT 1', 0],
] as const)('%j has %i without names', ([statement, count]) => {
  expect(unnamedIn(statement)).toHaveLength(count);
});

test('every INSERT and REPLACE names its columns', () => {
  const folder = join(projectRoot, 'electron');
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.ts'));
  const found = files.flatMap((name) =>
    unnamedIn(readFileSync(join(folder, name), 'utf8')).map((statement) => `${name}: ${statement}`),
  );
  expect(found).toEqual([]);
});
