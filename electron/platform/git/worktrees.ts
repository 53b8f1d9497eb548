import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ancestors } from '../files/paths';
import { askConfigFile } from './config-file';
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
export function claimOf(folder: string): string | undefined {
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
  const query = ['--type=bool', '--get', 'core.bare'];
  return ifReadable(() => askConfigFile(join(gitDirectory, 'config'), query))?.[0] === 'true';
}
