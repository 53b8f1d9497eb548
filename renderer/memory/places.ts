import type { MemoryPlace } from '@shared/contract/memory';

/** Tells places apart, and names their drafts. */
export const keyOf = ({ folder, projectId }: MemoryPlace): string => folder ?? `project:${projectId}`;

/** The place of the project on screen, else the sidebar's. Of a project's checkouts, the sidebar's comes first. */
export function preferredPlace(
  places: MemoryPlace[],
  sidebarRoot: string,
  shownProjectId: number | undefined,
): MemoryPlace | undefined {
  const inSidebar = places.find(({ folder }) => folder === sidebarRoot);
  const shown = places.filter(({ projectId }) => projectId !== undefined && projectId === shownProjectId);
  return shown.find((place) => place === inSidebar) ?? shown[0] ?? inSidebar;
}
