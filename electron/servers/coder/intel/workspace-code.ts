import { DeckhandError } from '@shared/errors';
import { ensureFresh } from '@/code-index/freshness';
import { indexStatus } from '@/code-index/index-store';
import type { IndexedSymbol } from '@/code-index/language-kit/symbols';
import { withSoundIndex } from '@/code-index/reindex';
import { relativePosix } from '@/platform/files/paths';
import { composed } from '@/platform/files/spelling';
import { otherWorktreeHolding } from '@/platform/project-files/other-worktrees';
import { existingLocation } from '../commands/locations';
import { excerpt } from '../reply-size';
import type { IntelInput } from './input';

export async function fromIndex<Result>(
  root: string,
  input: IntelInput,
  read: () => Result | Promise<Result>,
): Promise<Result> {
  if (input.auto_index) await ensureFresh(root);
  else if (!indexStatus(root)) {
    throw new DeckhandError(
      'index_unavailable',
      'This workspace has no index yet.',
      'Call code_intel with action index.',
    );
  }
  return withSoundIndex(root, read);
}

/** Whether a path lies within `file_path` and outside `exclude_dirs`. */
export function scopeOf(root: string, { file_path = '.', exclude_dirs }: IntelInput): (path: string) => boolean {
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
  return (path) => `${path}/`.startsWith(prefix) && !excluded.some((folder) => composed(`/${path}`).includes(folder));
}

export function describeSymbol(symbol: IndexedSymbol) {
  const { name, qualifiedName, kind, startLine, endLine, signature } = symbol;
  return {
    name,
    qualified_name: qualifiedName,
    kind,
    start_line: startLine,
    end_line: endLine,
    signature: excerpt(signature.trim(), 300),
  };
}

/** The symbols that hold `line`, innermost first. */
export function enclosing<Item extends IndexedSymbol>(symbols: Item[], line: number): Item[] {
  return symbols.filter(({ docLine, endLine }) => docLine <= line && line <= endLine).reverse();
}
