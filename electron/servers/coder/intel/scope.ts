import { DeckhandError } from '@shared/errors';
import type { Scope } from '@/code-index/symbols/scope';
import { relativePosix } from '@/platform/files/paths';
import { composed } from '@/platform/files/spelling';
import { otherWorktreeHolding } from '@/platform/project-files/other-worktrees';
import { existingLocation } from '../common/locations';
import type { IntelInput } from './input';

/** What lies within `file_path` and outside `exclude_dirs`. */
export function scopeOf(root: string, { file_path = '.', exclude_dirs }: IntelInput): Scope {
  const { location } = existingLocation(root, file_path);
  const worktree = otherWorktreeHolding(root, location);
  if (worktree) {
    throw new DeckhandError(
      'other_worktree',
      `${relativePosix(root, worktree)} is another worktree, so it is not in this project's index.`,
      'Name one of its files with get_symbol or outline, use search_text with its folder, or open it as the project.',
    );
  }
  const prefix = location === root ? '' : `${relativePosix(root, location)}/`;
  const excluded = exclude_dirs.map((folder) => `/${composed(folder).replace(/^\.?\/|\/$/g, '')}/`);
  return { prefix, excluded };
}
