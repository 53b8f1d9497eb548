import type { SessionFilter } from '@/history/sessions/queries';
import { selectSessions, type SessionRow } from '@/history/sessions/rows';
import type { Checkout } from './checkout';
import { requireProject } from './projects';
import { statement } from './store';

type Places = NonNullable<SessionFilter['places']>;

function placesOfProject(projectId: number | undefined): Places {
  if (projectId === undefined) return { roots: [], repositories: [] };
  const repositories = statement<string>('SELECT stamp FROM repositories WHERE project_id = ?').pluck().all(projectId);
  return { roots: repositories.length > 0 ? [] : [requireProject(projectId).root], repositories };
}

/** Where the sessions of a checkout's project are: in it, and in its clones and worktrees. */
export function placesOfCheckout({ project, root, repository }: Checkout): Places {
  const { roots, repositories } = placesOfProject(project?.id);
  return repository
    ? { roots, repositories: [...repositories, repository.stamp] }
    : { roots: [...roots, root], repositories };
}

export const isAmong = ({ roots, repositories }: Places, { root, repository }: SessionRow): boolean =>
  roots.includes(root) || repositories.includes(repository ?? '');

export function sessionsOfProject(projectId: number): SessionRow[] {
  const places = placesOfProject(projectId);
  return selectSessions('').filter((session) => isAmong(places, session));
}
