import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readExactText, writeTextAtomically } from '@/platform/files/text-files';
import { ignoreRulesOf } from './ignore-rules';
import { type GitOptions, INIT, runGit } from './run-git';
import { folderOf, type Store, WHOLE } from './store';

// Reading every folder is most of a look at a large checkout. Git can skip those whose time has not changed, but only in
// `git status`, which would pass over a change of mode. So that has an index of its own, in which no file is compared.

/** A smaller checkout is read as fast without. */
const MIN_FILES = 5000;
const STATUS = ['status', '--porcelain', '-z', '--no-renames'];
/** Preloading would look at every file after all. */
const CACHING = ['core.untrackedCache=true', 'status.showUntrackedFiles=all', 'core.preloadIndex=false'].flatMap(
  (setting) => ['-c', setting],
);
const NEW_FILE = '\0?? ';

const cacheOf = (store: Store): string => join(folderOf(store), 'folder-cache');

/** A pathspec would switch the cache off. */
export const hasFolderCache = (store: Store): boolean =>
  store.scope === WHOLE && existsSync(join(cacheOf(store), 'index'));

/** What the index lacks and no rule ignores. A nested repository ends in a slash. */
export async function listByFolderCache(store: Store, options: GitOptions): Promise<string[]> {
  const { settings, file, patterns } = ignoreRulesOf(store.root);
  const [rules, exclude] = [
    [file ? readFileSync(file, 'utf8') : '', ...patterns].join('\n'),
    join(cacheOf(store), 'info', 'exclude'),
  ];
  if (readExactText(exclude) !== rules) writeTextAtomically(exclude, rules);
  const { output } = await runGit(cacheOf(store), [...settings, ...CACHING, ...STATUS], {
    ...options,
    workTree: store.root,
  });
  // With no commit, every indexed file is listed first, as added.
  const start = output.indexOf(NEW_FILE);
  return start < 0
    ? []
    : output
        .toString('utf8', start, output.length - 1)
        .split(NEW_FILE)
        .slice(1);
}

/** Call it before the store's index loses a file, or the cache would hide that file's return. */
export function dropFolderCache(store: Store): void {
  for (const name of ['index', 'draft.lock']) rmSync(join(cacheOf(store), name), { force: true });
}

export async function buildFolderCache(store: Store, minFiles = MIN_FILES): Promise<void> {
  const input = (await runGit(folderOf(store), ['ls-files', '-z'], { workTree: store.root })).output.toString();
  if (input.split('\0', minFiles + 1).length <= minFiles) return;
  const [cache, index] = [cacheOf(store), join(cacheOf(store), 'draft')];
  mkdirSync(join(cache, 'info'), { recursive: true });
  await runGit(cache, INIT);
  copyFileSync(join(folderOf(store), 'index'), index);
  await runGit(cache, ['update-index', '--assume-unchanged', '-z', '--stdin'], { workTree: store.root, index, input });
  await listByFolderCache(store, { index, updatesIndex: true });
  renameSync(index, join(cache, 'index'));
}
