import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ancestors, isInside } from '../files/paths';
import { enclosingProject } from '../project-files/project-roots';
import { findGitDirectory, followGitLink } from './git-folder';

/** For files that git or the user may delete at any moment. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The files in which a repository notes where each of its linked worktrees is. */
export function worktreeRecords(gitDirectory: string): string[] {
  const folder = join(gitDirectory, 'worktrees');
  const names = existsSync(folder) ? ifReadable(() => readdirSync(folder)) : undefined;
  return (names ?? []).map((name) => join(folder, name, 'gitdir'));
}

const recordedFolder = (record: string): string | undefined =>
  ifReadable(() => realpathSync.native(dirname(followGitLink(record))));

/** The folders that a repository lists as its linked worktrees. */
export function listedWorktrees(gitDirectory: string): string[] {
  return worktreeRecords(gitDirectory).flatMap((record) => recordedFolder(record) ?? []);
}

/** Where the `.git` file of `folder` points, if that is named as a linked worktree's directory is. */
function claimOf(folder: string): string | undefined {
  const link = join(folder, '.git');
  const target = existsSync(link) && ifReadable(() => statSync(link).isFile() && followGitLink(link));
  return target && basename(dirname(target)) === 'worktrees' ? target : undefined;
}

export interface Worktree {
  folder: string;
  /** The git directory that it shares with the repository's other checkouts. */
  gitDirectory: string;
}

/** The innermost linked worktree that holds `location`. Anyone can write a `.git` file, so the repository must agree. */
export function worktreeHolding(location: string): Worktree | undefined {
  for (const folder of ancestors(location)) {
    const gitDirectory = claimOf(folder) && findGitDirectory(folder)?.gitDirectory;
    if (gitDirectory && listedWorktrees(gitDirectory).includes(folder)) return { folder, gitDirectory };
  }
  return undefined;
}

export function isBare(gitDirectory: string): boolean {
  return /^\s*bare\s*=\s*true/im.test(ifReadable(() => readFileSync(join(gitDirectory, 'config'), 'latin1')) ?? '');
}

/**
 * Whether `folder`, under `root`, is a further checkout of a repository that the project has already.
 * A worktree that is the project's only copy, as beside a bare repository, is not.
 */
export function isOtherWorktree(root: string, folder: string): boolean {
  const claim = claimOf(folder);
  if (!claim) return false;
  const top = enclosingProject(dirname(folder));
  const around = top ? findGitDirectory(top) : undefined;
  // By name, since the paths in both links are wrong once the project has been moved or copied.
  if (around && existsSync(join(around.gitDirectory, 'worktrees', basename(claim)))) {
    return around.isWorktree || !isBare(around.gitDirectory);
  }
  const gitDirectory = findGitDirectory(folder)?.gitDirectory;
  if (!gitDirectory || isBare(gitDirectory)) return false;
  return [root, around?.gitDirectory].some((own) => own && isInside(own, gitDirectory));
}

/** The other worktree, if any, that `location` lies in. */
export function otherWorktreeHolding(root: string, location: string): string | undefined {
  if (!isInside(root, location)) return undefined;
  for (const folder of ancestors(location)) {
    if (folder.length <= root.length) break;
    if (isOtherWorktree(root, folder)) return folder;
  }
  return undefined;
}
