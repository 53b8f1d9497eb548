import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { confine } from '@/platform/files/confine';
import { isInside, relativePosix } from '@/platform/files/paths';
import { asSpeltOnDisk } from '@/platform/files/spelling';
import { queryGit } from '@/platform/git/read-only-git';
import { isOtherWorktree } from '@/platform/project-files/other-worktrees';
import { existingFolder } from '../common/locations';
import { notARef } from './input';

export interface Repository {
  /** The workspace root. */
  root: string;
  /** Where git runs. Paths in arguments and results are relative to it. */
  folder: string;
  /** The top of the work tree, which lies above `root` if the workspace is part of a larger repository. */
  top: string;
  gitFolder: string;
}

async function repositoryAt(root: string, folder: string): Promise<Repository | undefined> {
  const answer = await queryGit(folder, ['rev-parse', '--show-toplevel', '--absolute-git-dir']);
  const [shownTop, gitFolder] = answer?.split('\n') ?? [];
  if (!shownTop || !gitFolder) return undefined;
  const top = realpathSync.native(shownTop);
  if (isInside(top, folder)) return { root, folder, top, gitFolder };
  throw new DeckhandError('path_escape', `The work tree of ${folder} is ${top}.`, 'Unset core.worktree in its config.');
}

/** The repository at `path`; with none given, the one that holds the root or the only one directly under it. */
export async function findRepository(root: string, path: string | undefined): Promise<Repository> {
  const folder = existingFolder(root, path);
  const found = await repositoryAt(root, folder);
  if (found) return found;
  const choices = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && existsSync(join(folder, entry.name, '.git')))
    .filter((entry) => !isOtherWorktree(root, join(folder, entry.name)))
    .map((entry) => relativePosix(root, join(folder, entry.name)));
  if (choices.length > 1) {
    throw new DeckhandError('ambiguous_repository', `${folder} holds several repositories.`, 'Name one in repo_path.', {
      choices: choices.slice(0, 100),
    });
  }
  const only = choices[0] && (await repositoryAt(root, join(root, choices[0])));
  if (only) return only;
  throw new DeckhandError(
    'not_a_git_repository',
    `${folder} is not in a git repository, or in one that git does not trust (safe.directory).`,
    'Pass repo_path, or create a repository with the action init.',
  );
}

/** `path` as git should get it. A link stands for itself, so only the folder that holds it is resolved. */
export function gitPath({ root, folder, top }: Repository, path: string): string {
  if (path.includes('\0')) throw new DeckhandError('invalid_path', 'The path holds a NUL character.', 'Remove it.');
  const absolute = resolve(folder, path);
  if (absolute === folder) return '.';
  const location = asSpeltOnDisk(join(confine(root, dirname(absolute)), basename(absolute)));
  if (isInside(top, location)) return relativePosix(folder, location);
  throw new DeckhandError('path_escape', `${path} is outside the repository at ${top}.`, 'Pass another repo_path.');
}

/** Literal, since `[id].tsx` is a file's name far more often than a pattern. With no paths, the whole folder. */
export function pathspecs(repository: Repository, paths: string[] = [], excluded: string[] = []): string[] {
  return [
    '--',
    ...(paths.length > 0 ? paths.map((path) => `:(literal)${gitPath(repository, path)}`) : ['.']),
    ...excluded.map((path) => `:(exclude,literal)${gitPath(repository, path)}`),
  ];
}

/** Turns a path that git gives from the top of the work tree into one from `folder`. */
export function fromTop({ top, folder }: Repository, path: string): string {
  return top === folder ? path : relativePosix(folder, join(top, path)) + (path.endsWith('/') ? '/' : '');
}

export async function commitOf({ folder }: Repository, ref: string): Promise<string | undefined> {
  // Not `rev-parse REF^{commit}`, which reads all that follows `@{` as a date if nothing else fits.
  return (await queryGit(folder, ['rev-list', '--max-count=1', '--end-of-options', ref, '--'])) || undefined;
}

/** Accepts commits and ranges of them, but not `HEAD:path`, which could name a file outside the workspace. */
export async function requireCommits(repository: Repository, refs: (string | undefined)[]): Promise<string[]> {
  const given = refs.filter((ref) => ref !== undefined);
  for (const ref of given) {
    const ends = ref.split(/\.{2,3}/).map((end) => commitOf(repository, end || 'HEAD'));
    if (ref.includes(':') || !(await Promise.all(ends)).every(Boolean)) throw notARef(ref);
  }
  return given;
}
