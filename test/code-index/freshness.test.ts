import {
  chmodSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import Sqlite from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { connectStdio } from '../support/mcp';
import { git, SAMPLE_FILES, sandbox, writeFiles } from '../support/sandbox';
import { obeyFileModes } from '../support/system-parts';
import { onPosix } from '../support/systems';
import { indexedProject, project } from './project';

test('a search sees each edit, deletion, move and branch switch at once', async () => {
  const { cwd, sources } = await indexedProject();
  expect(await sources('zebra')).toEqual([]);
  git(cwd, 'checkout', '-b', 'zoo');
  mkdirSync(join(cwd, 'new/deep'), { recursive: true });
  expect(await sources('zebra')).toEqual([]);
  for (const animal of ['zebra', 'okapi', 'tapir']) {
    writeFiles(cwd, { 'new/deep/zoo.py': `def feed_${animal}(): pass` });
    expect(await sources(animal)).toEqual(['new/deep/zoo.py']);
  }
  renameSync(join(cwd, 'new'), join(cwd, 'moved'));
  rmSync(join(cwd, 'README.md'));
  expect(await sources('tapir architecture')).toEqual(['moved/deep/zoo.py']);
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'Add a zoo');
  git(cwd, 'checkout', 'main');
  expect(await sources('tapir architecture')).toEqual(['README.md']);
});

test('a search is right after any run of changes to files and folders', async () => {
  const { cwd, sources } = await indexedProject({ 'keep.txt': 'kept' });
  const folder = fc.constantFrom('a', 'b', 'a/c', 'b/c', 'a/c/d');
  const step = fc.tuple(fc.constantFrom('write', 'write', 'move', 'delete'), folder, folder, fc.boolean());
  let count = 0;
  for (const [kind, from, to, searches] of fc.sample(step, { seed: 14, numRuns: 80 })) {
    const [source, target] = [join(cwd, from), join(cwd, to)];
    if (kind === 'write') writeFiles(source, { [`f${count++ % 3}.txt`]: count % 2 ? 'zebra' : 'okapi' });
    else if (kind === 'delete') rmSync(source, { recursive: true, force: true });
    else if (existsSync(source) && !existsSync(target) && !to.startsWith(from)) {
      mkdirSync(dirname(target), { recursive: true });
      renameSync(source, target);
    }
    if (!searches) continue;
    const holders = readdirSync(cwd, { recursive: true, encoding: 'utf8' })
      .filter((path) => /f\d\.txt$/.test(path) && readFileSync(join(cwd, path), 'utf8') === 'zebra')
      .map((path) => path.replaceAll(sep, '/'));
    expect((await sources('zebra', { limit: 50 })).toSorted()).toEqual(holders.toSorted());
  }
});

test('nested ignore files, include and exclude decide what is indexed', async () => {
  const files = ['a/kept.js', 'a/ignored.js', 'a/vendor/x.js', 'b/ignored.js'];
  const { cwd, sources } = await indexedProject(Object.fromEntries(files.map((path) => [path, 'zebra'])));
  git(cwd, 'rm', '--cached', 'a/ignored.js');
  writeFiles(cwd, { 'a/.gitignore': 'ignored.js', '.handover.yml': 'exclude: [vendor]' });
  expect(await sources('zebra')).toEqual(['a/kept.js', 'b/ignored.js']);
  writeFiles(cwd, { '.handover.yml': 'include: ["b/**"]' });
  expect(await sources('zebra')).toEqual(['b/ignored.js']);
});

test('a change to one indexed file is followed to the others that it affects', async () => {
  const { cwd, sources } = await indexedProject({
    'a.js': 'zebra',
    'b.js': 'zebra',
    '.gitignore': 'c.js',
    'c.js': 'zebra',
  });
  linkSync(join(cwd, 'a.js'), join(cwd, 'twin.js'));
  expect(await sources('zebra')).toEqual(['a.js', 'b.js', 'twin.js']);
  writeFileSync(join(cwd, 'a.js'), 'okapi');
  expect(await sources('okapi')).toEqual(['a.js', 'twin.js']);
  writeFileSync(join(cwd, 'b.tmp'), 'tapir');
  renameSync(join(cwd, 'b.tmp'), join(cwd, 'b.js'));
  expect(await sources('tapir')).toEqual(['b.js']);
  writeFileSync(join(cwd, '.gitignore'), '');
  expect(await sources('zebra')).toEqual(['c.js']);
  renameSync(cwd, `${cwd}-old`);
  writeFiles(cwd, { 'new.js': 'ibex' });
  expect(await sources('ibex')).toEqual(['new.js']);
});

test('reindex reads only what changed', async () => {
  const { cwd, handover } = await indexedProject();
  rmSync(join(cwd, 'README.md'));
  writeFiles(cwd, { 'src/zoo.py': 'pass' });
  expect((await handover('reindex')).stdout).toBe('Indexed 3 files (1 updated, 1 removed).\n');
  expect((await handover('reindex', '--force')).stdout).toBe('Indexed 3 files (3 updated, 0 removed).\n');
});

test('awkward files are skipped by name or indexed as they are', async () => {
  const { cwd, handover, sources } = await project({
    'a.bin': Buffer.from([1, 0, 2]),
    'bundle.js': 'a=1;'.repeat(5000),
    'huge.txt': 'word\n'.repeat(500_000),
    'broken.py': 'def zebra(:\n  )))',
    'deep.js': `${'[\n'.repeat(20_000)}`,
    'empty.ts': '',
    'package.json': '{"name": ',
  });
  rmSync(join(cwd, '.git'), { recursive: true });
  symlinkSync('.', join(cwd, 'loop'));
  const { skipped } = JSON.parse((await handover('reindex', '--json')).stdout);
  expect(skipped.map(({ path, reason }: any) => `${path}: ${reason}`)).toEqual([
    'a.bin: binary',
    'bundle.js: minified',
    'huge.txt: larger than 2 MiB',
  ]);
  expect(await sources('zebra')).toEqual(['broken.py']);
});

test.runIf(onPosix)('an unreadable file is named, and indexed once it can be read', async (context) => {
  const box = sandbox();
  const cwd = box.repository({ 'locked.js': 'a', 'open.js': 'b' });
  obeyFileModes(context, box);
  const reindex = async () => JSON.parse((await box.run(['handover', 'reindex', '--json'], { cwd })).stdout);
  chmodSync(join(cwd, 'locked.js'), 0);
  expect(await reindex()).toMatchObject({ files: 1, skipped: [{ path: 'locked.js', reason: 'unreadable (EACCES)' }] });
  chmodSync(join(cwd, 'locked.js'), 0o644);
  expect(await reindex()).toMatchObject({ files: 2, skipped: [] });
});

test('while another process indexes, a search gives what is current and says so', async () => {
  const { box, cwd, search, sources } = await indexedProject({ 'a.js': 'zebra', 'b.js': 'zebra' });
  const name = readdirSync(join(box.data, 'locks')).find((lock) => lock.startsWith('index-'))!;
  const lock = new Sqlite(join(box.data, 'locks', name)).exec('BEGIN IMMEDIATE');
  writeFiles(cwd, { 'b.js': 'okapi' });
  expect(await search('zebra')).toMatchObject({
    note: expect.stringContaining('Indexing is under way'),
    results: [{ source: 'a.js' }],
  });
  lock.close();
  await expect.poll(() => sources('okapi')).toEqual(['b.js']);
});

test('the combined server indexes a project at its first search', async () => {
  const box = sandbox();
  const agent = await connectStdio(box, ['deckhand', 'serve'], { cwd: box.repository() });
  expect((await agent.call('semantic_search', { query: 'architecture' })).results[0].source).toBe('README.md');
});

test.for([0, 8192])('an index overwritten from byte %i on is rebuilt', async (offset) => {
  const { box, sources, handover } = await indexedProject(SAMPLE_FILES);
  const folder = join(box.data, 'indexes');
  const damage = () => {
    const file = join(
      folder,
      readdirSync(folder).find((name) => name.endsWith('.db'))!,
    );
    writeFileSync(file, readFileSync(file).fill('x', offset));
  };
  damage();
  expect((await handover('reindex')).stdout).toContain('3 updated');
  damage();
  expect(await sources('architecture')).toEqual(['README.md']);
});
