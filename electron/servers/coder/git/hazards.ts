import { existsSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { workspaceHolding } from '@/platform/config/workspaces';
import { isInside } from '@/platform/files/paths';
import { findGitDirectory } from '@/platform/git/git-folder';
import { queryGit, readGitConfig } from '@/platform/git/read-only-git';
import { worktreeHolding } from '@/platform/git/worktrees';
import { hasGuardedName } from '../changes/guarded-paths';
import { readOnlyWorkspacesIn, refuseReadOnlyWorkspaces } from '../changes/read-only-workspaces';
import type { Change } from './changes';
import type { Repository } from './repository';
import { ask } from './status';

/** Settings that name a program, bring in other settings, or make git fetch on its own. */
const PROGRAM_SETTINGS =
  '^(filter|hook|include|includeif|lfs|trailer|gpg)\\.|^core\\.(hookspath|alternaterefscommand)$|^extensions\\.partialclone$' +
  '|^diff\\.external$|^(diff|merge|remote)\\..*\\.(command|textconv|driver|promisor)$|^(pull\\.(twohead|octopus)|branch\\..*\\.mergeoptions)$';

async function hooks(repository: Repository): Promise<string[]> {
  const folder = resolve(repository.folder, await ask(repository, ['rev-parse', '--git-common-dir']), 'hooks');
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => /^[^.]+(\.exe)?$/.test(name))
        .map((name) => `hook ${name}`)
    : [];
}

async function programSettings({ top }: Repository): Promise<string[]> {
  const entries = await readGitConfig(top, PROGRAM_SETTINGS);
  const applying = entries.map(async ({ key, value, fromRepository }) => {
    const [, kind, driver] = /^(filter|merge)\.(.+)\.(?:clean|smudge|process|driver)$/.exec(key) ?? [];
    // Hooks that are switched off, as they are for this very query.
    if (key === 'core.hookspath' && value === '/dev/null') return [];
    if (fromRepository || /^(core\.hookspath|hook\.)/.test(key)) return [`${key}=${value}`];
    // The user's own drivers, such as Git LFS, count only where the repository's attributes call for them.
    const files = ['ls-files', '--cached', '--others', '--exclude-standard', '--', `:(attr:${kind}=${driver})`];
    return driver && (await queryGit(top, files)) !== '' ? [`${key}=${value}`] : [];
  });
  return (await Promise.all(applying)).flat();
}

/** Each has a config and hooks of its own, and git looks inside it for changes. */
async function submodules({ top }: Repository): Promise<string[]> {
  const index = (await queryGit(top, ['ls-files', '--stage'])) ?? '';
  return [...index.matchAll(/^160000 .*\t(.*)$/gm)].map(([, path]) => `submodule ${path}`);
}

/** From the top of the work tree. Undefined if git cannot list them. */
async function writtenPaths({ top }: Repository, selections: string[][]): Promise<string[] | undefined> {
  const listings = await Promise.all(
    selections.map((selection) => queryGit(top, ['diff', '--name-only', '--no-renames', '-z', ...selection, '--'])),
  );
  return listings.includes(undefined) ? undefined : listings.join('').split('\0').filter(Boolean);
}

async function guardedWrites(repository: Repository, selections: string[][]): Promise<string[]> {
  const paths = await writtenPaths(repository, selections);
  return paths?.filter(hasGuardedName).map((path) => `file ${path}`) ?? ['files that could not be listed'];
}

/** The git directory that a change reaches from outside the work tree, unless the level there already answers for it. */
function foreignGitDirectory({ top, folder, gitFolder }: Repository): string | undefined {
  const gitDirectory = findGitDirectory(top)?.gitDirectory ?? gitFolder;
  const added = workspaceHolding(folder)?.root;
  if (isInside(top, gitDirectory) || (added && isInside(top, added))) return undefined;
  // A level that comes only from a folder around the worktree says nothing about its repository.
  const isInherited = added && (!isInside(added, top) || isInside(added, gitDirectory));
  return isInherited && worktreeHolding(top)?.folder === top ? undefined : gitDirectory;
}

/** Refuses a change that is made in a `read` workspace, or that may write a file of one. */
export async function refuseReadOnlyParts(repository: Repository, { writes = [], writesAny }: Change): Promise<void> {
  const { root, folder, top } = repository;
  refuseReadOnlyWorkspaces(root, [folder, foreignGitDirectory(repository) ?? folder]);
  const readOnly = readOnlyWorkspacesIn(top);
  if (readOnly.length === 0) return;
  const known = writesAny ? undefined : await writtenPaths(repository, writes);
  const paths = known ?? (await ask({ ...repository, folder: top }, ['ls-files', '-z'])).split('\0');
  refuseReadOnlyWorkspaces(
    root,
    paths.map((path) => join(top, path)).filter((location) => readOnly.some((place) => isInside(place, location))),
  );
}

/** What makes a change more than an edit of the workspace: programs git may run, and files others will run. */
export async function hazardsOf(repository: Repository, { writes = [] }: Change): Promise<string[]> {
  const outside = isInside(repository.root, repository.top) ? [] : [`the whole repository at ${repository.top}`];
  const foreign = foreignGitDirectory(repository);
  if (foreign && !isInside(repository.root, foreign)) outside.push(`the repository at ${foreign}`);
  const found = [
    hooks(repository),
    programSettings(repository),
    submodules(repository),
    guardedWrites(repository, writes),
  ];
  return [...outside, ...(await Promise.all(found)).flat()];
}
