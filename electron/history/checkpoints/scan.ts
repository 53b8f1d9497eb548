import { existsSync, readFileSync, readSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { groupBy } from '@shared/groups';
import { realDataFolder } from '@/platform/files/confine';
import { withOpenFile } from '@/platform/files/open-file';
import { ancestors, isInside, relativePosix } from '@/platform/files/paths';
import { settingsIn } from '@/platform/git/config-file';
import { findGitDirectory } from '@/platform/git/git-folder';
import { queryGit } from '@/platform/git/read-only-git';
import { isOtherWorktree, otherWorktreeHolding } from '@/platform/project-files/other-worktrees';
import { GENERATED_FOLDERS, literalRule } from '@/platform/project-files/rules';
import { type GitOptions, listWithGit } from './run-git';
import { folderOf, type Store } from './store';

/** More than this go faster, and fit a command line, as part of a whole listing. */
const MAX_NAMED_PATHS = 50;

const LIST_OTHERS = ['ls-files', '-z', '--others', '--exclude-standard'];

const scopeOf = (store: Store): string[] => JSON.parse(store.scope) as string[];

export const isInScope = (store: Store, path: string): boolean =>
  scopeOf(store).some((folder) => folder === '.' || path.startsWith(`${folder}/`));

/** The command that lists what no index has and no rule ignores, by the rules of the checkout at `top`. */
function listing(top: string): string[] {
  const gitDirectory = findGitDirectory(top)?.gitDirectory;
  const [exclude, config] = ['info/exclude', 'config'].map((name) => {
    return gitDirectory && existsSync(join(gitDirectory, name)) ? join(gitDirectory, name) : undefined;
  });
  const namesIgnoreFile = config && /excludesfile/i.test(readFileSync(config, 'latin1'));
  const settings = namesIgnoreFile ? settingsIn(config, '^core\\.excludesfile$') : [];
  const data = isInside(top, realDataFolder()) ? [literalRule(relativePosix(top, realDataFolder()))] : [];
  return [
    ...settings.flatMap(({ key, value }) => ['-c', `${key}=${value}`]),
    ...LIST_OTHERS,
    ...(exclude ? [`--exclude-from=${exclude}`] : []),
    ...[...GENERATED_FOLDERS, ...data].map((folder) => `--exclude=${folder}/`),
  ];
}

const withNoIndex = (store: Store): GitOptions => ({ index: join(folderOf(store), 'no-index') });

/** Git names a nested repository by its folder alone until the index has a file of it, so that is listed apart. */
async function listOthers(store: Store, top: string, paths: string[], options: GitOptions): Promise<string[]> {
  const listed = await listWithGit(folderOf(store), [...listing(top), '--', ...paths], { ...options, workTree: top });
  const files = listed.filter((path) => !path.endsWith('/'));
  for (const nested of listed.filter((path) => path.endsWith('/'))) {
    const folder = join(top, nested, '.');
    if (isOtherWorktree(store.root, folder)) continue;
    const inner = await listOthers(store, folder, [], { ...options, ...withNoIndex(store) });
    for (const path of inner) files.push(nested + path);
  }
  return files;
}

/** The files that are new to the store's index, or that differ from it in size, time or mode. No content is read. */
export async function touchedFiles(store: Store, signal: AbortSignal | undefined): Promise<string[]> {
  // Its threads would only take the cores from the listing beside it.
  const compare = ['-c', 'core.preloadIndex=false', 'diff-files', '--name-only', '-z', '--no-renames', '--no-ext-diff'];
  const lists = await Promise.all([
    listOthers(store, store.root, scopeOf(store), { signal }),
    listWithGit(folderOf(store), compare, { workTree: store.root, signal }),
  ]);
  return lists.flat();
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
