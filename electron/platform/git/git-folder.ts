import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';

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

/** Section and key names cannot be quoted or split, so a config without these words has no such setting. */
const UNUSUAL_SETTING = /\[(filter|lfs|hook|include)|worktree/i;

/**
 * Whether `folder` is the top of a main checkout whose config names no filter, hook, work tree or other config.
 * That spares asking git, and starting git is most of a call's time.
 */
export function isPlainCheckout(folder: string): boolean {
  const config = join(folder, '.git', 'config');
  try {
    // These would lead git to another config, and a delimiter would keep the folder from serving as a ceiling.
    if (['HEAD', '.git/commondir'].some((name) => existsSync(join(folder, name)))) return false;
    if (realpathSync.native(folder).includes(delimiter)) return false;
    return statSync(config).isFile() && !UNUSUAL_SETTING.test(readFileSync(config, 'latin1'));
  } catch {
    return false;
  }
}
