import { existsSync, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '@shared/groups';
import { withOpenFile } from '@/platform/files/open-file';
import { ancestors, relativePosix } from '@/platform/files/paths';
import { findGitDirectory } from '@/platform/git/git-folder';
import { queryGit } from '@/platform/git/read-only-git';
import { isOtherWorktree, otherWorktreeHolding } from '@/platform/project-files/other-worktrees';
import { GENERATED_FOLDERS } from '@/platform/project-files/rules';
import { hasFolderCache, listByFolderCache } from './folder-cache';
import { ignoreRulesOf } from './ignore-rules';
import { type GitOptions, listWithGit } from './run-git';
import { folderOf, type Store } from './store';

/** More than this go faster, and fit a command line, as part of a whole listing. */
const MAX_NAMED_PATHS = 50;

const LIST_OTHERS = ['ls-files', '-z', '--others', '--exclude-standard'];
const LIST_CHANGED = ['diff-files', '--name-only', '-z', '--no-renames', '--no-ext-diff'];

const scopeOf = (store: Store): string[] => JSON.parse(store.scope) as string[];

export const isInScope = (store: Store, path: string): boolean =>
  scopeOf(store).some((folder) => folder === '.' || path.startsWith(`${folder}/`));

/** The command that lists what no index has and no rule ignores, by the rules of the checkout at `top`. */
function listing(top: string): string[] {
  const { settings, file, patterns } = ignoreRulesOf(top);
  return [
    ...settings,
    ...LIST_OTHERS,
    ...(file ? [`--exclude-from=${file}`] : []),
    ...patterns.map((each) => `--exclude=${each}`),
  ];
}

const withNoIndex = (store: Store): GitOptions => ({ index: join(folderOf(store), 'no-index') });

const listOthers = (store: Store, top: string, paths: string[], options: GitOptions): Promise<string[]> =>
  listWithGit(folderOf(store), [...listing(top), '--', ...paths], { ...options, workTree: top });

/** Git names a nested repository by its folder alone until the index has a file of it, so that is listed apart. */
async function withNested(
  store: Store,
  top: string,
  listed: string[],
  signal: AbortSignal | undefined,
): Promise<string[]> {
  const files = listed.filter((path) => !path.endsWith('/'));
  for (const nested of listed.filter((path) => path.endsWith('/'))) {
    const folder = join(top, nested, '.');
    if (isOtherWorktree(store.root, folder)) continue;
    const inner = await listOthers(store, folder, [], { signal, ...withNoIndex(store) });
    for (const path of await withNested(store, folder, inner, signal)) files.push(nested + path);
  }
  return files;
}

/** The files that are new to the store's index, or that differ from it in size, time or mode. No content is read. */
export async function touchedFiles(store: Store, signal: AbortSignal | undefined): Promise<string[]> {
  const { root } = store;
  const [changed, others] = await Promise.all([
    listWithGit(folderOf(store), LIST_CHANGED, { workTree: root, signal }),
    hasFolderCache(store) ? listByFolderCache(store, { signal }) : listOthers(store, root, scopeOf(store), { signal }),
  ]);
  return [...changed, ...(await withNested(store, root, others, signal))];
}

/** Those of `paths` that are there and that no rule ignores. `standIn` is a folder to look in instead of the root. */
export async function unignored(store: Store, paths: string[], standIn?: string): Promise<Set<string>> {
  const { root } = store;
  const topOf = (path: string): string =>
    [...ancestors(dirname(join(root, path)))].find((each) => each === root || existsSync(join(each, '.git'))) ?? root;
  const found = new Set<string>();
  for (const [top, own] of groupBy(paths, topOf)) {
    if (otherWorktreeHolding(root, top)) continue;
    const prefix = top === root ? '' : `${relativePosix(root, top)}/`;
    const named = own.length > MAX_NAMED_PATHS ? [] : own.map((path) => path.slice(prefix.length));
    const options = { ...withNoIndex(store), workTree: join(standIn ?? root, prefix) };
    const listed = new Set(await listWithGit(folderOf(store), [...listing(top), '--', ...named], options));
    for (const path of own) if (listed.has(path.slice(prefix.length))) found.add(path);
  }
  return found;
}

/** From the header of the checkout's own index, so that no git need start to see that a file was added. */
export function trackedCount({ root }: Store): number {
  const index = join(findGitDirectory(root)?.ownDirectory ?? join(root, '.git'), 'index');
  const count = Buffer.alloc(4);
  if (existsSync(index)) withOpenFile(index, 'r', (file) => readSync(file, count, 0, 4, 8));
  return count.readUInt32BE();
}

/** A file that git tracks counts, whatever the rules say. */
export async function trackedButIgnored(store: Store): Promise<string[]> {
  const rules = GENERATED_FOLDERS.map((folder) => `--exclude=${folder}/`);
  const listed = await queryGit(store.root, [
    'ls-files',
    '-z',
    '--cached',
    '--ignored',
    '--exclude-standard',
    ...rules,
  ]);
  // An index that git did not write can name any place.
  const isPlain = (path: string): boolean => path !== '' && !/(^|[/\\])(\.\.?|\.git|)([/\\]|$)/i.test(path);
  return (listed ?? '').split('\0').filter((path) => isPlain(path) && isInScope(store, path));
}
