import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../support/sandbox';
import { indexedProject } from './project';

function notebook(plotBytes: number) {
  const data = { 'image/png': 'iVBORw0K'.repeat(plotBytes / 8), 'text/plain': ['giraffe'] };
  const code = (source: string[], outputs: object[] = []) => ({ cell_type: 'code', metadata: {}, outputs, source });
  const cells = [
    { cell_type: 'markdown', metadata: {}, source: ['# Churn of "gold" customers\n', 'By región'] },
    code(['plot(churn)'], [{ output_type: 'display_data', data }]),
    code(['password = "hunter2-Very-Secret-99"\n', '\n', 'def retention_curve(users):\n', '    return users']),
  ];
  return { cells, metadata: {}, nbformat: 4, nbformat_minor: 5 };
}

test.for([
  ['a plot', JSON.stringify(notebook(60_000), null, 1)],
  ['outputs over the size limit', JSON.stringify(notebook(3_000_000), null, 1)],
  ['CRLF and escapes', JSON.stringify(notebook(800), null, 1).replaceAll('\n', '\r\n').replace('ó', '\\u00f3')],
  ['one line', JSON.stringify(notebook(60_000))],
])('of a notebook with %s the cells are indexed, at their lines', async ([, text]) => {
  const { cwd, search, sources } = await indexedProject({ 'churn.ipynb': text });
  const { results, warnings } = await search('retention_curve');
  const lines = readFileSync(join(cwd, 'churn.ipynb'), 'utf8').split('\n');
  expect(lines[results[0].startLine - 1]).toContain('def retention_curve');
  expect(lines[results[0].endLine - 1]).toContain('return users');
  expect([await sources('región'), await sources('giraffe'), warnings]).toEqual([['churn.ipynb'], [], undefined]);
  const { content } = (await search('password')).results[0];
  expect([content.includes('password'), content.includes('hunter2')]).toEqual([true, false]);
});

test('a search names the text files that were left out, until they are gone', async () => {
  const { cwd, search, handover } = await indexedProject({
    'a.js': 'const zebra = 1;\n',
    'bundle.js': 'x=1;'.repeat(5000),
    'huge.py': 'x = 1\n'.repeat(400_000),
    'wide.cs': Buffer.from('class Wide {}', 'utf16le'),
    'film.mp4': Buffer.alloc(3_000_000),
  });
  const [warning] = (await search('zebra')).warnings;
  expect(warning).toMatch(/bundle\.js \(minified\), huge\.py \(larger than 2 MiB\), wide\.cs \(.*UTF-16/);
  expect(warning).not.toContain('film');
  expect((await handover('search', 'zebra')).stderr).toContain(warning);
  writeFiles(cwd, { '.handover.yml': 'exclude: [bundle.js, huge.py, wide.cs]' });
  expect((await search('zebra')).warnings).toBeUndefined();
});

test('a search that Latin-1 could have spoilt names the file and the encoding', async () => {
  const { search } = await indexedProject({ 'old.c': Buffer.from('/* Berechnet von Müller */\nint x;\n', 'latin1') });
  for (const query of ['Müller', 'Muller']) expect((await search(query)).warnings[0]).toMatch(/Latin-1.*old\.c/);
  expect(await search('Berechnet')).toEqual(expect.not.objectContaining({ warnings: expect.anything() }));
});

test('a key that is nearly ours is named to people and to agents, and other keys pass', async () => {
  const config =
    'excludes: [a.js]\nembedding: {local: {modle: x}}\nanalysis: {staticOnly: true}\nx-linter: {excludes: 1}';
  const { search, indexing, cwd, handover } = await indexedProject({ 'a.js': 'zebra', '.handover.yml': config });
  const warnings = [
    '.handover.yml: the key "excludes" has no effect. Did you mean "exclude"?',
    '.handover.yml: the key "embedding.local.modle" has no effect. Did you mean "embedding.local.model"?',
  ];
  expect((await search('zebra')).warnings).toEqual(warnings);
  expect(indexing).toMatchObject({ code: 0, stderr: `${warnings.join('\n')}\n` });
  expect((await handover('generate')).stderr).toContain(warnings[0]);
  writeFiles(cwd, { '.handover.yml': 'serve: {http: {prot: 1}}' });
  expect((await search('zebra')).error.message).toContain('Did you mean port?');
});
