import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rgPath } from '@vscode/ripgrep';
import { cleanEnvironment, execute, ours, scratchFolder } from './harness.js';

const AUTHOR = ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com'];

const git = (cwd, ...args) => execute(['git', ...AUTHOR, '-c', 'gc.auto=0', ...args], { cwd, env: cleanEnvironment() });

function commitAll(cwd) {
  git(cwd, 'init');
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'Start');
}

/** A clone of `source` that may be changed, or a repository of one file. */
export async function scratchRepository(source) {
  const cwd = scratchFolder();
  if (source) git(cwd, 'clone', source, '.');
  else {
    writeFileSync(join(cwd, 'README.md'), '# Shop\n');
    commitAll(cwd);
  }
  git(cwd, 'config', 'remote.origin.url', 'git@example.com:acme/shop.git');
  // Git reads every file again for as long as its index is no younger than they are.
  await sleep(1100);
  git(cwd, 'status');
  return cwd;
}

/** The `cwd` and `env` of a scratch repository that has been added to Deckhand. */
export async function scratchWorkspace(source, access) {
  const options = { cwd: await scratchRepository(source), env: cleanEnvironment() };
  execute(ours('deckhand', 'workspace', 'add', options.cwd, '--access', access), options);
  return options;
}

/** A repository that holds ten copies of the files of `source`. */
export function tenfold(source) {
  const cwd = join(scratchFolder(), `${basename(source)}×10`);
  // Attributes can ask for conversions that this git lacks.
  const filter = (path) => !['.git', '.gitattributes'].includes(basename(path));
  for (let n = 0; n < 10; n += 1)
    cpSync(source, join(cwd, `copy${n}`), { recursive: true, verbatimSymlinks: true, filter });
  commitAll(cwd);
  return cwd;
}

/** The source file whose length is nearest to `lines`. */
export function sourceOf(cwd, lines) {
  const counts = execute([rgPath, '-c', '', '-g', '*.{py,js,ts,go,rs,java,cs,php}', '-g', '!*.min.js', '.'], { cwd });
  const files = [...counts.matchAll(/^\.\/(.*):(\d+)$/gm)].map(([, path, count]) => ({
    path,
    off: Math.abs(count - lines),
  }));
  return files.sort((a, b) => a.off - b.off || a.path.localeCompare(b.path))[0].path;
}

/** The first function or class of a file whose name is long enough not to be everywhere. */
export const symbolIn = (location) =>
  /^(?:export )?(?:def|function|func|fn|class) ([a-zA-Z]\w{5,})/m.exec(readFileSync(location, 'utf8'))[1];

/** Puts a counter in a comment halfway down the file. Each call of the result gives the texts that raise it. */
export function editsOf(location) {
  const text = readFileSync(location, 'utf8');
  const middle = text.indexOf('\n', text.length / 2) + 1;
  writeFileSync(
    location,
    `${text.slice(0, middle)}${location.endsWith('.py') ? '#' : '//'} edit 0;\n${text.slice(middle)}`,
  );
  let count = 0;
  return () => [`edit ${count};`, `edit ${++count};`];
}
