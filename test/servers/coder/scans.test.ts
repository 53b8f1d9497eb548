import { symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFiles } from '../../support/sandbox';
import { needProgram } from '../../support/system-parts';
import { workspace } from './workspace';

const holding = (text: string, paths: string[]) => Object.fromEntries(paths.map((path) => [path, text]));
const pathsOf = ({ matches }: any) => matches.map(({ path }: any) => path);
const SOURCE_AND_IGNORED = ['src/a.js', 'src/a.log', 'src/made.js'];

test('globs mean what people expect', async () => {
  const [top, a, deep, page] = ['top.ts', 'src/a.ts', 'src/lib/b.tsx', 'app/(shop)/[id]/page.tsx'];
  const { root, invoke } = await workspace(holding('x', [top, a, deep, page, 'app/shop/i/page.js']));
  const cases: [string, string[]][] = [
    ['*.ts', [a, top]],
    ['**/*.ts', [a, top]],
    ['./*.ts', [top]],
    ['*.{ts,tsx}', [page, a, deep, top]],
    ['src/*', [a]],
    ['src', [a, deep]],
    ['src/', [a, deep]],
    ['src/**/*.ts*', [a, deep]],
    ['**/lib/*', [deep]],
    ['lib', [deep]],
    ['[a-b].ts?', [deep]],
    [page, [page]],
    ['**/(shop)/**', [page]],
    ['**/[id]/*.tsx', [page]],
    [`${root}/src/*.ts`, [a]],
    ['!*.{js,tsx}', [a, top]],
    ['nowhere/*.ts', []],
  ];
  for (const [glob_pattern, files] of cases) {
    expect({ glob_pattern, files: (await invoke('find_files', { glob_pattern })).files }).toEqual({
      glob_pattern,
      files,
    });
  }
  expect((await invoke('find_files', { glob_pattern: '*.ts*', exclude_pattern: 'src' })).files).toEqual([page, top]);
  expect((await invoke('find_files', { glob_pattern: 'src', exclude_pattern: 'li*' })).files).toEqual([a]);
  expect((await invoke('find_files', { glob_pattern: 'lib/*' })).hint).toContain('**/lib/*');
  expect((await invoke('find_files', { glob_pattern: '[a' })).error.code).toBe('invalid_glob');
  expect(pathsOf(await invoke('search_text', { query: 'x', path_glob: 'src/*.tsx' }))).toEqual([deep]);
  expect(pathsOf(await invoke('search_text', { query: 'x', extensions: ['ts', '.js'] }))).toEqual([
    'app/shop/i/page.js',
    a,
    top,
  ]);
});

test('ignored and dot folders are skipped unless asked for, and tracked source never is', async () => {
  const paths = ['.eslintrc.js', '.github/x.js', 'build/x.js', 'made.js', 'node_modules/p/x.js', 'out/x.js'];
  const { box, invoke } = await workspace(
    { ...holding('needle', paths), '.gitignore': 'out/\nmade.js' },
    { git: true },
  );
  writeFiles(box.folder, { '.gitignore': '*' });
  const cases: [string, object, string[]][] = [
    ['*.js', {}, ['.eslintrc.js', 'build/x.js']],
    ['*.js', { include_dot_dirs: true }, paths.slice(0, 3)],
    ['*.js', { include_dot_dirs: true, include_generated: true }, paths],
    ['.github/**', {}, ['.github/x.js']],
    ['node_modules/p/*.js', {}, ['node_modules/p/x.js']],
    ['out', {}, ['out/x.js']],
  ];
  for (const [glob, options, expected] of cases) {
    expect((await invoke('find_files', { glob_pattern: glob, ...options })).files).toEqual(expected);
    expect(pathsOf(await invoke('search_text', { query: 'needle', path_glob: glob, ...options }))).toEqual(expected);
  }
  expect((await invoke('find_files', { glob_pattern: 'made.js' })).hint).toContain('include_generated');
  const plain = await workspace(holding('', ['dist/x.js', 'x.js']));
  expect((await plain.invoke('find_files', { glob_pattern: '*' })).files).toEqual(['x.js']);
});

test('odd file names and contents come through', async () => {
  const names = ['-/f', '--files', '1:2:3', 'a\n\nb', 'café ☕', 'q"*'].sort();
  const { root, invoke, write } = await workspace(holding('--x\r\n', names));
  expect((await invoke('find_files', { glob_pattern: '*' })).files).toEqual(names);
  expect((await invoke('find_files', { glob_pattern: '-/*' })).files).toEqual(['-/f']);
  expect((await invoke('search_text', { query: '--x$' })).matches).toEqual(
    names.map((path) => ({ path, line: 1, text: '--x' })),
  );
  symlinkSync('nowhere', join(root, 'link'));
  expect(await invoke('list_dir')).toMatchObject({
    path: '.',
    files: names.filter((name) => name !== '-/f'),
    directories: ['-'],
    links: ['link'],
  });

  // Apart, since the buffer that a long line has grown would show ripgrep the zero byte before the match.
  write({ late: `pin\n${'.\n'.repeat(100_000)}\0` });
  expect(pathsOf(await invoke('search_text', { query: 'pin' }))).toEqual(['late']);
  write({
    late: '',
    binary: 'pin\0',
    long: `pin${'y'.repeat(3_000_000)}`,
    wide: Buffer.from('\uFEFFpin é', 'utf16le'),
  });
  const found = await invoke('search_text', { query: 'pin' });
  expect([pathsOf(found), found.total_matches_seen, found.matches[1].text]).toEqual([['long', 'wide'], 2, 'pin é']);
  expect(found.matches[0].text.length).toBeLessThan(600);
});

test('search_text gives context, and explains a bad query', async () => {
  const { invoke } = await workspace({ f: 'a\nhit(1)\n\nHIT\nb\nc\n' });
  expect((await invoke('search_text', { query: 'hit', context_lines: 2, case_insensitive: true })).matches).toEqual([
    { path: 'f', line: 2, text: 'hit(1)', context_before: ['a'], context_after: ['', 'HIT'] },
    { path: 'f', line: 4, text: 'HIT', context_before: ['hit(1)', ''], context_after: ['b', 'c'] },
  ]);
  expect((await invoke('search_text', { query: 'hit(', is_regex: false })).matches).toHaveLength(1);
  expect((await invoke('search_text', { query: '(?<=hit)\\(' })).matches).toHaveLength(1);
  for (const input of [
    { query: 'hit(' },
    { query: 'a\nhit', is_regex: false },
    { query: 'a\\nhit' },
    { query: '\\x00' },
  ]) {
    expect({ input, code: (await invoke('search_text', input)).error?.code }).toEqual({ input, code: 'invalid_regex' });
  }
});

test('a cut answer is the first part of the whole, and its pages add up', async () => {
  const paths = Array.from({ length: 1200 }, (_, index) => `d/${String(index).padStart(60, '0')}`);
  const { invoke } = await workspace(holding('x\nx\n', paths));
  async function allPages(tool: string, input: object, field: string) {
    const items = [];
    for (let offset = 0; offset !== undefined;) {
      const answer = await invoke(tool, { ...input, offset });
      expect(JSON.stringify(answer).length).toBeLessThan(61_000);
      items.push(...answer[field]);
      offset = answer.next_offset;
    }
    return items;
  }
  const first = await invoke('search_text', { query: 'x', max_results: 3 });
  expect(pathsOf(first)).toEqual([paths[0], paths[0], paths[1]]);
  expect(first).toMatchObject({
    truncated: true,
    truncation_reason: 'max_results',
    total_matches_seen: 2400,
    omitted_count: 2397,
  });
  const matches = await allPages('search_text', { query: 'x', max_results: 10_000 }, 'matches');
  expect(matches).toEqual(paths.flatMap((path) => [1, 2].map((line) => ({ path, line, text: 'x' }))));
  expect(await allPages('find_files', { glob_pattern: '*' }, 'files')).toEqual(paths);
  expect(await allPages('list_dir', { path: 'd' }, 'files')).toEqual(paths.map((path) => path.slice(2)));
});

test('find_files filters and sorts by size and time', async () => {
  const { root, invoke } = await workspace({ 'a.py': '123', 'b.py': '1', 'c.js': '12' });
  utimesSync(join(root, 'c.js'), 1, 1);
  const find = async (input: object) => (await invoke('find_files', { glob_pattern: '*', ...input })).files;
  expect(await find({ sort_by: 'size' })).toEqual(['b.py', 'c.js', 'a.py']);
  expect(await find({ sort_by: 'size', descending: true, file_type: '.py' })).toEqual(['a.py', 'b.py']);
  expect((await find({ sort_by: 'modified', file_type: 'file' }))[0]).toBe('c.js');
  expect(await find({ min_size: 2, max_size: 2, include_metadata: true })).toEqual([
    { path: 'c.js', size_bytes: 2, modified_time: '1970-01-01T00:00:01.000Z' },
  ]);
});

test('outside a repository, .gitignore also holds in a folder that the glob starts with', async () => {
  const { invoke } = await workspace({ '.gitignore': '*.log\n/src/made.js', ...holding('x', SOURCE_AND_IGNORED) });
  const find = async (options = {}) => (await invoke('find_files', { glob_pattern: 'src/**', ...options })).files;
  expect(await find()).toEqual(['src/a.js']);
  expect(await find({ include_generated: true })).toEqual(SOURCE_AND_IGNORED);
});

test('on one core, each match still comes with its own file', async (context) => {
  const { box, connect } = await workspace({ a: 'pin\n', b: 'x\r\npin\r\n', c: 'pin' });
  box.wrapper.push(needProgram(context, 'taskset'), '--cpu-list', '0');
  const { matches } = await (await connect()).invoke('search_text', { query: 'pin' });
  expect(matches.map(({ path, line, text }: any) => `${path}:${line}:${text}`)).toEqual([
    'a:1:pin',
    'b:2:pin',
    'c:1:pin',
  ]);
});
