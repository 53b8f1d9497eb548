import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import { placesOf, workspaceHolding } from '@/platform/config/workspaces';
import { isInside, relativePosix } from '@/platform/files/paths';
import { enclosingProject, projectFolder } from '@/platform/project-files/project-roots';

/** Where a session works, and what the settings say of that place. */
export interface SessionPlace {
  root: string;
  /** False for a plain folder that nobody has added, which an agent may only be passing through. */
  isProject: boolean;
  isRecorded: boolean;
  /** A JSON list of the added folders in it. Null if there is none. */
  scope: string | null;
}

/** Undefined for a folder that cannot be a project, such as the home folder. */
export function placeOf(path: string): SessionPlace | undefined {
  let folder: string;
  try {
    folder = projectFolder(path);
  } catch (error) {
    if (error instanceof DeckhandError) return undefined;
    throw error;
  }
  const { workspaces } = readSettings();
  const top = enclosingProject(folder);
  const holders = workspaces.map(({ root }) => root).filter((root) => isInside(root, folder));
  const root = top ?? holders.toSorted((a, b) => a.length - b.length)[0] ?? folder;
  const inner = workspaces
    .filter(({ recordSessions }) => recordSessions !== false)
    .flatMap((workspace) => placesOf(workspace.root))
    .filter((place) => top && isInside(root, place));
  const around = workspaceHolding(root);
  const folders =
    around && around.recordSessions !== false ? ['.'] : inner.map((place) => relativePosix(root, place) || '.');
  return {
    root,
    isProject: top !== undefined || holders.length > 0,
    isRecorded: workspaceHolding(folder)?.recordSessions !== false,
    scope: folders.length > 0 ? JSON.stringify([...new Set(folders)].sort()) : null,
  };
}
