import type { MemoryPlace, MemoryTarget } from '@shared/contract/memory';
import { DeckhandError } from '@shared/errors';
import type { Project } from '@shared/memory';
import { readSettings } from '@/platform/config/settings';
import { requireWorkspace } from '@/platform/config/workspaces';
import { type Head, NO_HEAD, readHead } from '@/platform/git/head';
import { type Checkout, identify, locate } from '@/servers/memory/checkout';
import { listProjects, localRoot, requireProject } from '@/servers/memory/projects';
import { newestHandoff } from '@/servers/memory/store';

interface Resolved {
  checkout: Checkout;
  head: Head;
  isHere: boolean;
}

async function resolveFolder(folder: string, readOnly: boolean): Promise<Resolved> {
  const checkout = await identify(locate(folder), { readOnly });
  return { checkout, head: checkout.repository ? await readHead(checkout.root) : NO_HEAD, isHere: true };
}

function unlessGone(error: unknown): undefined {
  if (error instanceof DeckhandError) return undefined;
  throw error;
}

async function resolveProject(project: Project): Promise<Resolved> {
  const folder = localRoot(project.id) ?? (project.key === `path:${project.root}` ? project.root : undefined);
  const found = folder === undefined ? undefined : await resolveFolder(folder, true).catch(unlessGone);
  if (found?.checkout.project?.id === project.id) return found;
  // With no checkout to ask, a note carries on where the project's last handoff left off.
  const head = { branch: newestHandoff(project.id)?.git_branch ?? null, commit: null };
  const nowhere = { root: project.root, repository: undefined, repositories: [], remoteKey: undefined };
  return { checkout: { ...nowhere, identity: project, project }, head, isHere: false };
}

export async function resolveTarget(target: MemoryTarget, { readOnly = false } = {}): Promise<Resolved> {
  if ('root' in target) return resolveFolder(requireWorkspace(target.root).root, readOnly);
  return resolveProject(requireProject(target.projectId));
}

/** Each workspace, then each project whose folder is not among them. */
export async function listPlaces(): Promise<MemoryPlace[]> {
  const targets: MemoryTarget[] = [
    ...readSettings().workspaces.map(({ root }) => ({ root })),
    ...listProjects().map(({ id }) => ({ projectId: id })),
  ];
  const places: MemoryPlace[] = [];
  for (const target of targets) {
    const resolved = await resolveTarget(target, { readOnly: true }).catch(unlessGone);
    if (!resolved) continue;
    const { checkout, head, isHere } = resolved;
    const { project, identity } = checkout;
    const folder = 'root' in target ? target.root : isHere ? checkout.root : undefined;
    const isListed = places.some((place) => (folder ? place.folder === folder : place.projectId === project?.id));
    const { name } = project ?? identity;
    if (!isListed) places.push({ target, name, folder, projectId: project?.id, branch: head.branch });
  }
  return places;
}
