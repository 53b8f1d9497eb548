import { basename, isAbsolute } from 'node:path';
import { DeckhandError, systemCodeOf } from '@shared/errors';
import type { Project } from '@shared/memory';
import { expandHome } from '@/platform/files/paths';
import { type Repository, repositoryAt } from '@/platform/git/repository';
import { enclosingProject, projectFolder } from '@/platform/project-files/project-roots';
import { knownCommits } from './git-state';
import {
  insertProject,
  mergeProject,
  projectByKey,
  rememberFormerKey,
  requireProject,
  selectProjects,
} from './projects';
import { type Lineage, traceLineage } from './repository';
import { statement, writing } from './store';

/** A folder that someone works in. */
export interface Place {
  /** The top of the worktree, or the plain folder itself. */
  root: string;
  repository: Repository | undefined;
}

export interface Checkout extends Place, Lineage {
  /** The key, name and root that a project starting here gets. */
  identity: Pick<Project, 'key' | 'name' | 'root'>;
  /** Undefined until something is stored for it. */
  project: Project | undefined;
}

/** Keeps the list of commits within the length of a Windows command line. */
const MAX_CANDIDATES = 400;

export function locate(path: string): Place {
  if (!isAbsolute(expandHome(path))) {
    throw new DeckhandError(
      'invalid_project_path',
      `project_path must be absolute, but is ${path}.`,
      "Pass the full path of the project's folder.",
    );
  }
  const folder = projectFolder(path);
  const root = enclosingProject(folder);
  return { root: root ?? folder, repository: root ? repositoryAt(root) : undefined };
}

const hasRemote = ({ key }: Project): boolean => key.startsWith('git:');

function recordedRepositories({ id }: Project): { stamp: string; folder: string }[] {
  return statement<Repository>('SELECT stamp, folder FROM repositories WHERE project_id = ?').all(id);
}

/** Where each repository of a project points now, of those that are still where they were last seen. */
async function currentRemotes(project: Project): Promise<(string | undefined)[]> {
  const present = recordedRepositories(project).flatMap(({ stamp, folder }) => {
    const repository = repositoryAt(folder);
    return repository?.stamp === stamp ? repository : [];
  });
  return Promise.all(present.map(async (repository) => (await traceLineage(repository)).remoteKey));
}

/** The project of a folder, unless that was a repository's: another may have taken its place. */
function plainFolderProject(folder: string): Project | undefined {
  const project = projectByKey(`path:${folder}`);
  return project && recordedRepositories(project).length === 0 ? project : undefined;
}

/** The projects that these very repositories were last part of. */
function linkedProjects({ repositories }: Lineage): Project[] {
  const stamps = JSON.stringify(repositories.map(({ stamp }) => stamp));
  return selectProjects(
    'WHERE id IN (SELECT project_id FROM repositories WHERE stamp IN (SELECT value FROM json_each(?))) ORDER BY key',
    stamps,
  );
}

/**
 * A project without a remote that this unknown repository continues: after a move to another disk, a restore,
 * an import, or a clone from a remote that was added since. It must hold the commit of the latest handoff.
 */
async function findPredecessor({ root, repository, remoteKey }: Checkout): Promise<Project | undefined> {
  if (!repository) return plainFolderProject(root);
  const atSamePath = projectByKey(`path:${repository.folder}`);
  const latest = statement<{ id: number; hash: string | null }>(
    `SELECT id, (SELECT git_commit FROM handoffs WHERE project_id = projects.id ORDER BY position DESC LIMIT 1) AS hash
     FROM projects WHERE key GLOB 'path:*' ORDER BY id = ? DESC, id DESC LIMIT ${MAX_CANDIDATES}`,
  ).all(atSamePath?.id ?? 0);
  // A plain folder that has become a repository.
  if (!latest[0]?.hash && plainFolderProject(repository.folder)) return atSamePath;

  const known = await knownCommits(
    root,
    latest.flatMap(({ hash }) => hash ?? []),
  );
  for (const { id } of latest.filter(({ hash }) => hash && known.includes(hash))) {
    const project = requireProject(id);
    const remotes = await currentRemotes(project);
    // While the original is still there, a common commit may only mean a common template.
    if (remotes.length === 0 || (remoteKey && remotes.includes(remoteKey))) return project;
  }
  return undefined;
}

/** The stored projects that are this checkout's. The first takes in the others. */
async function findProjects(checkout: Checkout): Promise<Project[]> {
  const linked = linkedProjects(checkout);
  const local = linked.filter((project) => !hasRemote(project));
  const byRemote = checkout.remoteKey ? projectByKey(checkout.remoteKey) : linked.find(hasRemote);
  if (byRemote) return [byRemote, ...local];
  if (local.length > 0) return local;
  const [renamed] = linked;
  // A new `origin` is a rename, unless a clone still uses the old one: then this is a fork going its own way.
  if (renamed) return (await currentRemotes(renamed)).includes(renamed.key) ? [] : [renamed];
  const predecessor = await findPredecessor(checkout);
  return predecessor ? [predecessor] : [];
}

/** Moves aside an unrelated project that used to be in the same folder. */
function freeKey(key: string): void {
  statement("UPDATE projects SET key = key || '#' || id WHERE key = ?").run(key);
}

function linkRepositories({ repositories }: Lineage, { id }: Project): void {
  for (const { stamp, folder } of repositories) {
    statement('REPLACE INTO repositories (stamp, project_id, folder) VALUES (?, ?, ?)').run(stamp, id, folder);
  }
}

/** Records a move, a new clone or a new remote. Writes nothing otherwise. */
function follow(checkout: Checkout, project: Project, others: Project[]): Project {
  const { identity, remoteKey, repositories } = checkout;
  const recorded = recordedRepositories(project);
  const isRecorded = ({ stamp, folder }: Repository): boolean =>
    recorded.some((known) => known.stamp === stamp && known.folder === folder);
  if (others.length === 0 && (remoteKey ?? project.key) === project.key && repositories.every(isRecorded)) {
    return project;
  }
  return writing(() => {
    for (const other of others) mergeProject(other, project);
    const hasLeftRoot = !recorded.some(
      ({ stamp, folder }) => folder === project.root && repositoryAt(folder)?.stamp === stamp,
    );
    const key = remoteKey ?? (hasLeftRoot && !hasRemote(project) ? identity.key : project.key);
    if (key !== requireProject(project.id).key) {
      freeKey(key);
      rememberFormerKey(project.key, project.id);
    }
    const { name, root } = hasLeftRoot ? identity : project;
    statement('UPDATE projects SET key = ?, name = ?, root = ? WHERE id = ?').run(key, name, root, project.id);
    linkRepositories(checkout, project);
    return requireProject(project.id);
  });
}

/** Without git there is no telling where a repository came from, but one that was seen before keeps its project. */
function asLastSeen(place: Place, cause: unknown): Checkout {
  const repositories = place.repository ? [place.repository] : [];
  const [project] = linkedProjects({ repositories, remoteKey: undefined });
  if (!project || systemCodeOf(cause) !== 'git_unavailable') throw cause;
  const { key, name, root } = project;
  return {
    ...place,
    repositories,
    remoteKey: hasRemote(project) ? key : undefined,
    identity: { key, name, root },
    project,
  };
}

/** Finds the project of a place. Its clones and worktrees have the same one, wherever they are moved. */
export async function identify(place: Place, { readOnly = false } = {}): Promise<Checkout> {
  let lineage: Lineage;
  try {
    lineage = await traceLineage(place.repository);
  } catch (error) {
    return asLastSeen(place, error);
  }
  const root = place.repository?.folder ?? place.root;
  const identity = { key: lineage.remoteKey ?? `path:${root}`, name: basename(root, '.git'), root };
  const checkout: Checkout = { ...place, ...lineage, identity, project: undefined };
  const [project, ...others] = await findProjects(checkout);
  return { ...checkout, project: project && (readOnly ? project : follow(checkout, project, others)) };
}

/** The checkout's project as it is now, created if there is none. Call it inside `writing`. */
export function ensureProject(checkout: Checkout): Project {
  const { identity, remoteKey, repository } = checkout;
  // Another process may have created, merged or purged it since `identify`.
  const existing =
    selectProjects('WHERE id = ?', checkout.project?.id ?? 0)[0] ??
    (remoteKey
      ? projectByKey(remoteKey)
      : repository
        ? linkedProjects(checkout)[0]
        : plainFolderProject(identity.root));
  if (existing) return existing;
  freeKey(identity.key);
  const project = insertProject(identity);
  linkRepositories(checkout, project);
  return project;
}
