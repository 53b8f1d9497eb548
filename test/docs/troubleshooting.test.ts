import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ERROR_CODES } from '@shared/error-codes';
import { projectRoot } from '../../build/aliases.js';

const PAGE = join(projectRoot, 'docs', 'troubleshooting.md');
const MARK = '<!-- The rest is written from shared/error-codes.ts by `npm run docs`. -->';

test('docs/troubleshooting.md has the table of error codes', async () => {
  const sections = Object.entries(ERROR_CODES).map(([subject, rows]) => {
    const lines = rows.map(({ codes, remedy }) => `| ${codes.map((code) => `\`${code}\``).join(', ')} | ${remedy} |`);
    return [`### ${subject}\n`, '| Code | Remedy |', '| --- | --- |', ...lines, ''].join('\n');
  });
  const [written] = readFileSync(PAGE, 'utf8').split(MARK);
  await expect(`${written}${MARK}\n\n${sections.join('\n')}`).toMatchFileSnapshot(PAGE);
});

test('each error code stands once in the table, and the source still gives it', () => {
  const source = ['electron', 'shared', 'renderer']
    .flatMap((folder) => readdirSync(join(projectRoot, folder), { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((path) => /\.tsx?$/.test(path) && path !== 'shared/error-codes.ts')
    .map((path) => readFileSync(join(projectRoot, path), 'utf8'))
    .join('\n');
  const codes = Object.values(ERROR_CODES).flatMap((rows) => rows.flatMap((row) => [...row.codes]));
  expect(codes.filter((code, at) => codes.indexOf(code) !== at || !source.includes(`'${code}'`))).toEqual([]);
});
