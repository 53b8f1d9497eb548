import { randomUUID } from 'node:crypto';
import { unlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { realDataFolder } from '../files/confine';
import { isInside, relativePosix } from '../files/paths';

/** Skipped even where no `.gitignore` names them. Names such as `build` are left to it: they often hold source. */
export const GENERATED_FOLDERS = [
  'node_modules',
  '__pycache__',
  '.venv',
  '.mypy_cache',
  '.ruff_cache',
  '.pytest_cache',
  '.next',
  '.tox',
  'htmlcov',
];

/** The rule that matches just this path from the root. A rule is one line, so a line break goes in as a wildcard. */
export const literalRule = (path: string): string =>
  `/${path.replace(/[^\w/]/gu, (character) => (/[\r\n]/.test(character) ? '?' : `\\${character}`))}`;

/** Ripgrep's arguments that keep it out of `folders`, and out of Deckhand's data folder, which no scan may enter. */
export function keepOut(root: string, folders: string[]): string[] {
  const data = realDataFolder();
  const all = isInside(root, data) ? [...folders, relativePosix(root, data)] : folders;
  return all.map((folder) => `--glob=!${literalRule(folder)}/`);
}

/** The folders on the way to each of `paths`, each once, and every folder after the one that holds it. */
export function foldersOf(paths: string[]): Set<string> {
  const folders = new Set<string>();
  function add(path: string): void {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf('/')));
    if (!folder || folders.has(folder)) return;
    add(folder);
    folders.add(folder);
  }
  paths.forEach(add);
  return folders;
}

/** Ignore rules that let through `files` and nothing else. */
export const onlyRules = (files: string[]): string[] => [
  '*',
  ...[...foldersOf(files)].map((folder) => `!${literalRule(folder)}/`),
  ...files.map((file) => `!${literalRule(file)}`),
];

/**
 * Hands `scan` the argument that applies `rules`. Unlike paths or globs, a file of rules overrules no other filter.
 * Undefined if that file cannot be written, since a full disk must not stop a search.
 */
export async function withRules<Result>(
  rules: string[],
  scan: (argument: string) => Promise<Result>,
): Promise<Result | undefined> {
  const file = join(tmpdir(), `deckhand-scan-${randomUUID()}`);
  const isWritten = await writeFile(file, rules.join('\n'), { flag: 'wx', mode: 0o600 }).then(
    () => true,
    () => false,
  );
  try {
    return isWritten ? await scan(`--ignore-file=${file}`) : undefined;
  } finally {
    await unlink(file).catch(() => {});
  }
}
