import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ancestors, isInside } from '../files/paths';
import { findGitDirectory } from '../git/git-folder';
import { claimOf, isBare } from '../git/worktrees';
import { enclosingProject } from './project-roots';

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
