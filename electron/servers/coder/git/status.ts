import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { isInside } from '@/platform/files/paths';
import { findGitDirectory } from '@/platform/git/git-folder';
import { askGit } from '@/platform/git/read-only-git';
import { changedSubmodules } from '@/platform/git/submodules';
import { listedWorktrees } from '@/platform/git/worktrees';
import { isOtherWorktree } from '@/platform/project-files/other-worktrees';
import { excerpt } from '@/platform/text/excerpt';
import { byPath } from '@/platform/text/strings';
import { fitting } from '../common/reply-size';
import { commitOf, fromTop, type Repository } from './repository';

const LIST_BUDGET = 12_000;
const SUBMODULE_BUDGET = 1000;

const OPERATION_FILES = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  BISECT_LOG: 'bisect',
};

export interface StatusEntry {
  /** Git's letter for the staged change; a space for none. */
  index: string;
  worktree: string;
  path: string;
  original_path?: string;
  untracked: boolean;
  /** For a submodule: what is changed inside it, and not committed there. */
  changed_inside?: string[];
}

/** The output of a query that has to succeed. */
export async function ask({ folder }: Repository, query: string[]): Promise<string> {
  const { code, stdout, stderr } = await askGit(folder, query);
  if (code === 0) return stdout;
  const action = 'Read stderr, remove the cause, and try again.';
  throw new DeckhandError('git_failed', `git ${query[0]} failed in ${folder}.`, action, {
    stderr: excerpt(stderr, 2000),
  });
}

/** Its name depends on the repository's hash function. */
export const emptyTree = (repository: Repository) => ask(repository, ['hash-object', '-t', 'tree', '/dev/null']);

const isConflict = ({ index, worktree }: StatusEntry): boolean => /U|AA|DD/.test(index + worktree);

export async function operationInProgress(repository: Repository): Promise<string | undefined> {
  const has = (file: string): boolean => existsSync(join(repository.gitFolder, file));
  // A reftable holds these two as refs. Both come with a prepared message, so git is seldom asked.
  const mayBeRef = (name: string): boolean => /^(CHERRY|REVERT)/.test(name) && has('reftable') && has('MERGE_MSG');
  for (const [name, operation] of Object.entries(OPERATION_FILES)) {
    if (has(name) || (mayBeRef(name) && (await commitOf(repository, name)))) return operation;
  }
  return undefined;
}

function parseBranch(header: string) {
  const [, name, upstream] = /^## (?:No commits yet on )?(.+?)(?:\.\.\.(\S+))?(?: \[.*)?$/.exec(header) ?? [];
  const count = (word: string): number => Number(new RegExp(`[[ ]${word} (\\d+)`).exec(header)?.[1] ?? 0);
  const branch = name === 'HEAD (no branch)' ? null : name;
  if (header.endsWith(' [gone]')) return { branch, upstream, upstream_gone: true };
  return { branch, ...(upstream && { upstream, ahead: count('ahead'), behind: count('behind') }) };
}

/** Git names a folder with nothing tracked in it as a whole, also if all that it holds is other worktrees. */
async function holdsOnlyWorktrees(repository: Repository, path: string): Promise<boolean> {
  const { top, folder } = repository;
  const location = resolve(folder, path);
  if (isOtherWorktree(top, location)) return true;
  const listed = listedWorktrees(findGitDirectory(top)?.gitDirectory ?? top);
  if (!listed.some((worktree) => isInside(location, worktree))) return false;
  const listing = await ask(repository, [
    'ls-files',
    '-z',
    '--others',
    '--exclude-standard',
    '--',
    `:(literal)${path}`,
  ]);
  return listing.split('\0').every((each) => !each || isOtherWorktree(top, resolve(folder, each)));
}

/** What git itself reports, with the untracked folders that are other worktrees set apart. */
export async function readEntries(repository: Repository, options = ['--untracked-files=normal', '--', '.']) {
  const [header = '', ...records] = (
    await ask(repository, ['status', '--porcelain', '-z', '--branch', ...options])
  ).split('\0');
  const entries: StatusEntry[] = [];
  const worktrees: string[] = [];
  for (let at = 0; at < records.length - 1; at += 1) {
    const record = records[at] ?? '';
    const [index = ' ', worktree = ' '] = record;
    const path = fromTop(repository, record.slice(3));
    const moved = /[RC]/.test(index + worktree) && { original_path: fromTop(repository, records[(at += 1)] ?? '') };
    if (index === '?' && path.endsWith('/') && (await holdsOnlyWorktrees(repository, `./${path}`)))
      worktrees.push(path);
    else entries.push({ index, worktree, path, ...moved, untracked: index === '?' });
  }
  return { header, entries, worktrees };
}

export async function readStatus(repository: Repository) {
  const [{ header, entries }, submodules] = await Promise.all([
    readEntries(repository),
    changedSubmodules(repository.folder, repository.top),
  ]);
  for (const [path, files] of submodules) {
    let entry = entries.find((each) => each.path === path);
    if (!entry) entries.push((entry = { index: ' ', worktree: ' ', path, untracked: false }));
    if (entry.worktree === ' ') entry.worktree = 'M';
    entry.changed_inside = files && fitting(files, SUBMODULE_BUDGET);
  }
  if (submodules.size > 0) entries.sort(byPath);
  const operation = await operationInProgress(repository);
  const conflicts = entries.filter(isConflict).map(({ path }) => path);
  const git_state = {
    ...parseBranch(header),
    clean: entries.length === 0,
    ...(operation && { in_progress: operation }),
    ...(conflicts.length > 0 && { conflicts: fitting(conflicts, LIST_BUDGET) }),
  };
  return { entries, git_state };
}

export async function describeStatus(repository: Repository): Promise<object> {
  const { entries, git_state } = await readStatus(repository);
  const tracked = entries.filter((entry) => !entry.untracked);
  const lists: Record<string, unknown[]> = {
    staged: tracked.filter((entry) => entry.index !== ' ' && !isConflict(entry)),
    working_tree: tracked.filter((entry) => entry.worktree !== ' '),
    untracked_files: entries.filter((entry) => entry.untracked).map(({ path }) => path),
  };
  const result: Record<string, unknown> = { git_state };
  if (entries.some((entry) => entry.changed_inside)) {
    result.hint = 'To diff, add or commit what is changed inside a submodule, pass its path as repo_path.';
  }
  for (const [name, list] of Object.entries(lists)) {
    const shown = (result[name] = fitting(list, LIST_BUDGET));
    if (shown.length === list.length) continue;
    result[`${name}_total`] = list.length;
    result.hint = 'A list was cut short. Pass a subfolder as repo_path to see its part.';
  }
  return result;
}

/** The files of a diff, with their counts of lines. */
export async function diffSummary(repository: Repository, selection: string[]) {
  const listing = await ask(repository, ['diff', '--numstat', '-z', '--relative', ...selection]);
  // oxlint-disable-next-line no-control-regex
  const rows = [...listing.matchAll(/([\d-]+)\t([\d-]+)\t(?:\0([^\0]+)\0)?([^\0]+)\0/g)].map(
    ([, added, deleted, original_path, path = '']) => ({
      path,
      original_path,
      additions: Number(added) || 0,
      deletions: Number(deleted) || 0,
      ...(added === '-' && { binary: true }),
    }),
  );
  // A file in conflict is listed twice, first with no counts.
  const files = [...new Map(rows.map((row) => [row.path, row])).values()];
  return {
    file_count: files.length,
    additions: files.reduce((sum, file) => sum + file.additions, 0),
    deletions: files.reduce((sum, file) => sum + file.deletions, 0),
    files: fitting(files, LIST_BUDGET),
  };
}
