import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

/** The place that one of git's pointer files names, such as a worktree's `.git`. */
export const followGitLink = (file: string): string =>
  resolve(dirname(file), readFileSync(file, 'utf8').replace(/^gitdir: |[\r\n]+$/g, ''));

/** The git directory that all worktrees of the checkout or bare repository at `root` share, without starting git. */
export function findGitDirectory(
  root: string,
): { gitDirectory: string; ownDirectory: string; isWorktree: boolean } | undefined {
  try {
    const entry = statSync(join(root, '.git'), { throwIfNoEntry: false });
    const own = !entry ? root : entry.isFile() ? followGitLink(join(root, '.git')) : join(root, '.git');
    const isWorktree = existsSync(join(own, 'commondir'));
    const gitDirectory = realpathSync.native(isWorktree ? followGitLink(join(own, 'commondir')) : own);
    return existsSync(join(gitDirectory, 'HEAD')) ? { gitDirectory, ownDirectory: own, isWorktree } : undefined;
  } catch {
    // It has gone, or is a worktree whose main checkout has.
    return undefined;
  }
}
