import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { findGitDirectory } from './git-folder';

/** One git directory on this machine. All its worktrees are the same repository. */
export interface Repository {
  /** Its main checkout, or the git directory if it has none. */
  folder: string;
  gitDirectory: string;
  /** Stays when it is moved within a disk, and differs for a new repository in the same place. */
  stamp: string;
}

/** The repository whose checkout, worktree or bare directory is `root`. Found without starting git. */
export function repositoryAt(root: string): Repository | undefined {
  const found = findGitDirectory(root);
  const stats = found && statSync(found.gitDirectory, { bigint: true, throwIfNoEntry: false });
  if (!stats) return undefined;
  const { gitDirectory, isWorktree } = found;
  const isNested = basename(gitDirectory) === '.git';
  return {
    folder: isNested ? dirname(gitDirectory) : isWorktree ? gitDirectory : root,
    gitDirectory,
    // Inode numbers are reused, so one without a creation time proves nothing.
    stamp: stats.birthtimeNs ? `${stats.ino}:${stats.birthtimeNs}` : gitDirectory,
  };
}
