import { DeckhandError } from '@shared/errors';
import { queryGit } from '@/platform/git/read-only-git';
import { fitting } from '../common/reply-size';
import { fromTop, type Repository } from './repository';
import { ask, operationInProgress } from './status';

const MARKER = /^(?:[<>|]{7,}(?: .*)?|={7})$/gm;
/** There a row of equals signs underlines a heading. */
const PROSE = /\.(md|mdx|markdown|rst|adoc)$/i;
/** Of HEAD's log, newest first. `git stash` is logged as such a reset too. */
const RESET_SINCE_COMMIT = /^(checkout: .*\n)*reset: moving to HEAD(\n|$)/;
const ANY_MARKER = '^(<{7,}|>{7,}) ';
const STASH_MARKER = '^(<{7,} Updated upstream|>{7,} Stashed changes)';

/** Names of the common ancestor's blob, ours and theirs. A side that lacks the file has none. */
type Sides = [base?: string, ours?: string, theirs?: string];

/** Git remembers the sides of each conflict that `add` has settled. Only files with staged changes are of interest. */
async function settledConflicts(top: Repository): Promise<Map<string, Sides>> {
  const conflicts = new Map<string, Sides>();
  for (const record of (await ask(top, ['ls-files', '--resolve-undo', '-z'])).split('\0')) {
    const [, blob, stage, path] = /^100\d+ (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    if (!path) continue;
    const sides = conflicts.get(path) ?? [];
    sides[Number(stage) - 1] = blob;
    conflicts.set(path, sides);
  }
  if (conflicts.size === 0) return conflicts;
  const staged = new Set((await ask(top, ['diff', '--cached', '--name-only', '--no-renames', '-z'])).split('\0'));
  return new Map([...conflicts].filter(([path]) => staged.has(path)));
}

async function markersIn({ folder }: Repository, blob: string | undefined): Promise<string[]> {
  const text = blob && (await queryGit(folder, ['cat-file', 'blob', blob]));
  return text?.match(MARKER) ?? [];
}

/** Whether the staged file has a marker line more often than its sides account for. */
async function keepsMarkers(top: Repository, path: string, sides: Sides): Promise<boolean> {
  const staged = (await markersIn(top, `:0:${path}`)).filter((line) => !(line.startsWith('=') && PROSE.test(path)));
  if (staged.length === 0) return false;
  const [base, ours, theirs] = await Promise.all([0, 1, 2].map((side) => markersIn(top, sides[side])));
  return [...new Set(staged)].some((line) => {
    const count = (lines: string[] = []): number => lines.filter((each) => each === line).length;
    return count(staged) > Math.max(count(ours), count(theirs), count(ours) + count(theirs) - count(base));
  });
}

/**
 * A reset, a stash or a checkout can make git forget a conflict. Where a rebase goes on, a stash stays or HEAD was reset
 * since the last commit, the files that gain a marker stand in for those that were in conflict.
 */
async function forgottenConflicts(top: Repository, operation: string | undefined): Promise<string[]> {
  const [moves = '', stash] = await Promise.all([
    queryGit(top.folder, ['log', '--walk-reflogs', '-10', '--no-show-signature', '--format=%gs']),
    queryGit(top.folder, ['for-each-ref', 'refs/stash']),
  ]);
  const mayBeAny = operation === 'rebase' || RESET_SINCE_COMMIT.test(moves);
  if (!mayBeAny && !stash) return [];
  const query = ['diff', '--cached', '--name-only', '-z', '--no-textconv', '--diff-filter=M'];
  return (await ask(top, [...query, `-G${mayBeAny ? ANY_MARKER : STASH_MARKER}`])).split('\0').filter(Boolean);
}

/** The staged files that were in conflict and still hold its markers. Other files may hold any lines. */
export async function filesWithMarkers(repository: Repository): Promise<string[]> {
  const top = { ...repository, folder: repository.top };
  const operation = await operationInProgress(top);
  const [conflicts, forgotten] = await Promise.all([settledConflicts(top), forgottenConflicts(top, operation)]);
  // Git keeps the record after the commit, when it no longer says anything about the file.
  const isCurrent = async (path: string, [, ours]: Sides): Promise<boolean> =>
    (operation !== undefined && operation !== 'bisect') ||
    ours === (await queryGit(top.folder, ['rev-parse', '--verify', '--quiet', `HEAD:${path}`]));
  const found = new Set<string>();
  for (const [path, sides] of conflicts) {
    if ((await keepsMarkers(top, path, sides)) && (await isCurrent(path, sides))) found.add(path);
  }
  for (const path of forgotten) {
    const [base, theirs] = operation === 'rebase' ? [`REBASE_HEAD^:${path}`, `REBASE_HEAD:${path}`] : [];
    if (await keepsMarkers(top, path, [base, `HEAD:${path}`, theirs])) found.add(path);
  }
  return [...found].sort().map((path) => fromTop(repository, path));
}

export async function refuseConflictMarkers(repository: Repository): Promise<void> {
  const files = await filesWithMarkers(repository);
  if (files.length === 0) return;
  const more = files.length > 10 ? ` and ${files.length - 10} more` : '';
  throw new DeckhandError(
    'conflict_markers',
    `Nothing was committed: conflict markers remain in ${files.slice(0, 10).join(', ')}${more}.`,
    'Resolve each conflict, add the files again, and repeat the call. If such lines are meant, add them in a later commit.',
    { files: fitting(files, 8000) },
  );
}
