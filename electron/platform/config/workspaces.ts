import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { ACCESS_LEVELS, type AccessLevel } from '@shared/access';
import { DeckhandError } from '@shared/errors';
import { expandHome, isInside } from '../files/paths';
import { asSpeltOnDisk } from '../files/spelling';
import { findGitDirectory } from '../git/git-folder';
import { isBare, listedWorktrees, type Worktree, worktreeHolding } from '../git/worktrees';
import { installFolder } from '../processes/runtime';
import { enclosingProject, projectFolder } from '../project-files/project-roots';
import { readSettings, type Settings, updateSettings, type WorkspaceSettings } from './settings';

/** The real path of a folder that agents may be given. */
export function workspaceFolder(path: string): string {
  const folder = projectFolder(path);
  if (folder !== installFolder) return folder;
  throw new DeckhandError(
    'FOLDER_IS_INSTALL',
    `${folder} is the folder Deckhand runs from, where an agent could rewrite its own limits.`,
    'Choose another project. To work on Deckhand itself, use a second checkout.',
  );
}

/** Looks a workspace up by any path to it, also after its folder has gone. */
export function requireWorkspace(path: string, settings: Readonly<Settings> = readSettings()): WorkspaceSettings {
  const absolute = asSpeltOnDisk(resolve(expandHome(path)));
  const real = existsSync(absolute) ? realpathSync.native(absolute) : absolute;
  const workspace = settings.workspaces.find(({ root }) => root === absolute || root === real);
  if (workspace) return workspace;
  throw new DeckhandError(
    'WORKSPACE_UNKNOWN',
    `${absolute} is not a workspace.`,
    'Run `deckhand workspace list` to see them, or `deckhand workspace add DIR` to add one.',
  );
}

function innermost(workspaces: readonly WorkspaceSettings[], location: string): WorkspaceSettings | undefined {
  return workspaces.filter(({ root }) => isInside(root, location)).toSorted((a, b) => b.root.length - a.root.length)[0];
}

function checkoutAround(root: string) {
  const top = enclosingProject(root) ?? root;
  return { top, ...findGitDirectory(top) };
}

/** The workspace whose settings a worktree's repository has at `location`. */
function inheritedBy({ folder, gitDirectory }: Worktree, location: string, workspaces: readonly WorkspaceSettings[]) {
  const inside = (top: string) => innermost(workspaces, join(top, relative(folder, location)));
  if (basename(gitDirectory) === '.git' && !isBare(gitDirectory)) return inside(dirname(gitDirectory));
  // Such a git directory is bare, or lies apart from its main checkout, as a submodule's does.
  const added = workspaces.map(({ root }) => checkoutAround(root)).filter((each) => each.gitDirectory === gitDirectory);
  const main = added.find(({ isWorktree }) => !isWorktree);
  const holder = main ? inside(main.top) : innermost(workspaces, gitDirectory);
  if (holder || !isBare(gitDirectory)) return holder;
  const siblings = added.flatMap(({ top }) => inside(top) ?? []);
  return siblings.toSorted((a, b) => ACCESS_LEVELS.indexOf(a.access) - ACCESS_LEVELS.indexOf(b.access))[0];
}

/**
 * The workspace whose settings count at `location`: the innermost that holds it or, in a worktree that was not added
 * itself, the one that holds the same place in its repository.
 */
export function workspaceHolding(
  location: string,
  { workspaces }: Readonly<Settings> = readSettings(),
): WorkspaceSettings | undefined {
  const around = innermost(workspaces, location);
  if (workspaces.length === 0 || around?.root === location) return around;
  const worktree = worktreeHolding(location);
  if (!worktree || (around && isInside(worktree.folder, around.root))) return around;
  // A repository elsewhere does not open up a part of a read-only folder.
  if (around?.access === 'read' && !isInside(around.root, worktree.gitDirectory)) return around;
  return inheritedBy(worktree, location, workspaces) ?? around;
}

/** A workspace's root, and the same folder in each worktree of its repository. */
export function placesOf(root: string): string[] {
  const { top, gitDirectory } = checkoutAround(root);
  const worktrees = gitDirectory ? listedWorktrees(gitDirectory) : [];
  return [root, ...worktrees.map((folder) => join(folder, relative(top, root)))];
}

/** Adding a folder again keeps its settings. The first workspace becomes the default. */
export async function addWorkspace(path: string, access?: AccessLevel): Promise<WorkspaceSettings> {
  const root = workspaceFolder(path);
  return updateSettings((settings) => {
    let workspace = settings.workspaces.find((known) => known.root === root);
    if (!workspace) settings.workspaces.push((workspace = { root, access: 'ask', http: {} }));
    if (access) workspace.access = access;
    settings.defaultRoot ??= root;
    return workspace;
  });
}

export function changeWorkspace(path: string, changes: Partial<Omit<WorkspaceSettings, 'root'>>): Promise<void> {
  return updateSettings((settings) => {
    Object.assign(requireWorkspace(path, settings), changes);
  });
}

export function makeDefaultWorkspace(path: string): Promise<string> {
  return updateSettings((settings) => (settings.defaultRoot = requireWorkspace(path, settings).root));
}

/** Forgets the workspace and returns its root. The folder and its memory stay. */
export function removeWorkspace(path: string): Promise<string> {
  return updateSettings((settings) => {
    const { root } = requireWorkspace(path, settings);
    settings.workspaces = settings.workspaces.filter((workspace) => workspace.root !== root);
    if (settings.defaultRoot === root) settings.defaultRoot = settings.workspaces[0]?.root;
    return root;
  });
}
