import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findGitDirectory } from '@/platform/git/git-folder';
import type { Head } from '@/platform/git/head';
import { queryGit } from '@/platform/git/read-only-git';
import { checkedOutSubmodules } from '@/platform/git/submodules';
import { authorOf } from '@/platform/text/seal';

export interface WorkingTree extends Head {
  root: string;
  /** The files that differ from the commit, untracked ones included, each with the id of its committed content. */
  changed: Map<string, string>;
  /** Set when a submodule was not looked into. */
  isPartial: boolean;
}

/** The content id of a file that is not there. */
export const ABSENT = '';

// Beyond these, size and time stand in for a file's contents.
const MAX_FILES_READ = 200;
const MAX_BYTES_READ = 256 * 1024;
/** Each costs a git process. */
const MAX_SUBMODULES = 16;

/** Which fields hold the committed object and the path, in each kind of `--porcelain=v2` record. */
const FIELDS: Record<string, { object?: number; path: number }> = {
  '1': { object: 6, path: 8 },
  u: { object: 8, path: 10 },
  '?': { path: 1 },
};

/** A git object id, cut to what tells two contents apart. */
export const contentId = (object = ''): string => (/^0*$/.test(object) ? ABSENT : object.slice(0, 16));

export const isNamedLikeDocument = (path: string): boolean => /(^|\/)\d\d-[A-Z-]+\.(md|html)$/.test(path);

/** False for another worktree, and for a generated document that nobody has edited. */
export function isOwnWork(root: string, path: string, isCheckout = path.endsWith('/')): boolean {
  if (isCheckout) return !findGitDirectory(join(root, path))?.isWorktree;
  if (!isNamedLikeDocument(path)) return true;
  try {
    const file = join(root, path);
    return !lstatSync(file).isFile() || authorOf(readFileSync(file, 'utf8').replaceAll('\r\n', '\n')) !== 'generated';
  } catch {
    return true;
  }
}

/** Nested ones included. A hook is spared reading the index of a repository that declares none. */
async function submodulesOf(root: string): Promise<string[]> {
  if (!existsSync(join(root, '.gitmodules'))) return [];
  const withNested = async (path: string) => [
    path,
    ...(await submodulesOf(join(root, path))).map((inner) => `${path}/${inner}`),
  ];
  return (await Promise.all((await checkedOutSubmodules(root)).map(withNested))).flat();
}

async function statusOf(folder: string): Promise<string[] | undefined> {
  const options = ['--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames', '--untracked-files=all'];
  return (await queryGit(folder, ['status', ...options]))?.split('\0');
}

async function readSubmodules(root: string) {
  const paths = await submodulesOf(root);
  const folders = paths.slice(0, MAX_SUBMODULES).map((path) => `${path}/`);
  const statuses = await Promise.all(folders.map((folder) => statusOf(join(root, folder, '.'))));
  return { folders, statuses, isPartial: paths.length > MAX_SUBMODULES || statuses.includes(undefined) };
}

/** Undefined if git cannot read the repository. */
export async function readWorkingTree(root: string): Promise<WorkingTree | undefined> {
  const [own, { folders, statuses, isPartial }] = await Promise.all([statusOf(root), readSubmodules(root)]);
  if (!own) return undefined;
  const header = (name: string, none: string): string | null => {
    const value = own.find((record) => record.startsWith(`# branch.${name} `))?.split(' ')[2];
    return value === undefined || value === none ? null : value;
  };

  const changed = new Map<string, string>();
  for (const [index, records = []] of [own, ...statuses].entries()) {
    for (const record of records) {
      const at = FIELDS[record.charAt(0)];
      if (!at) continue;
      const fields = record.split(' ');
      const path = (folders[index - 1] ?? '') + fields.slice(at.path).join(' ');
      const isCheckout = at.object ? fields[2]?.startsWith('S') : undefined;
      if (!changed.has(path) && isOwnWork(root, path, isCheckout)) {
        changed.set(path, contentId(at.object ? fields[at.object] : undefined));
      }
    }
  }
  return { root, branch: header('head', '(detached)'), commit: header('oid', '(initial)'), changed, isPartial };
}

function contentsOf(file: string, mayRead: boolean): Buffer | string {
  try {
    const stats = lstatSync(file);
    if (stats.isDirectory()) return 'folder';
    return mayRead && stats.isFile() && stats.size <= MAX_BYTES_READ
      ? readFileSync(file)
      : `${stats.size} ${stats.mtimeMs}`;
  } catch {
    return 'deleted or unreadable';
  }
}

/** Equal for the same folder, commit and contents, however they were reached and whatever is staged. */
export function fingerprintOf({ root, commit, changed }: WorkingTree): string {
  const hash = createHash('sha256').update(`${root}\0${commit}`);
  for (const [index, path] of [...changed.keys()].sort().entries()) {
    hash.update(`\0${path}\0`).update(contentsOf(join(root, path), index < MAX_FILES_READ));
  }
  return hash.digest('hex').slice(0, 32);
}
