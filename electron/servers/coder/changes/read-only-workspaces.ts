import { DeckhandError } from '@shared/errors';
import { readSettings } from '@/platform/config/settings';
import { placesOf, workspaceHolding } from '@/platform/config/workspaces';
import { isInside } from '@/platform/files/paths';

/** The roots of the `read` workspaces, and of their worktrees, at or under `folder`. */
export function readOnlyWorkspacesIn(folder: string): string[] {
  const readOnly = readSettings().workspaces.filter(({ access }) => access === 'read');
  return readOnly.flatMap(({ root }) => placesOf(root)).filter((place) => isInside(folder, place));
}

/** A workspace that is set to `read` stays so for the agents of a workspace around it. The caller's own has its own check. */
export function refuseReadOnlyWorkspaces(ownRoot: string, locations: string[]): void {
  const settings = readSettings();
  if (!settings.workspaces.some(({ access }) => access === 'read')) return;
  const own = workspaceHolding(ownRoot, settings);
  for (const location of locations) {
    const holder = workspaceHolding(location, settings);
    if (holder?.access !== 'read' || holder === own) continue;
    const cause = isInside(holder.root, location)
      ? `${holder.root} is a workspace of its own with`
      : `${location} is in a worktree of ${holder.root}, which has`;
    throw new DeckhandError(
      'access_denied',
      `${cause} access level read, so nothing was changed.`,
      'Ask the user to raise its level in the Deckhand panel.',
    );
  }
}
