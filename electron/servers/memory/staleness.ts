import type { ChangedSince, Drift, Handoff } from '@shared/memory';
import { readHead } from '@/platform/git/head';
import { repositoryAt } from '@/platform/git/repository';
import { changedSince } from './changed-since';
import { measureDrift } from './git-state';
import { isRepositoryOf, localRoot } from './projects';
import { findSnapshot } from './snapshots';
import { requireHandoff } from './timeline';
import { readWorkingTree, type WorkingTree } from './working-tree';

// For views of a handoff that stand in no checkout. These start git, so ask per visible entry.

/** The checkout that it was saved in or, once that has gone, the project's own. */
export function checkoutFolderOf({ id, project_id }: Handoff): string | undefined {
  const root = findSnapshot(id)?.root;
  const repository = root === undefined ? undefined : repositoryAt(root);
  return repository && isRepositoryOf(project_id, repository.stamp) ? root : localRoot(project_id);
}

export async function driftOf(id: number): Promise<Drift | undefined> {
  const handoff = requireHandoff(id);
  const root = checkoutFolderOf(handoff);
  return root && handoff.git_commit ? measureDrift(root, handoff.git_commit, (await readHead(root)).commit) : undefined;
}

const readings = new Map<string, Promise<WorkingTree | undefined>>();

/** The rows of a list ask together, and mostly about one checkout. */
function sharedReading(root: string): Promise<WorkingTree | undefined> {
  const reading = readings.get(root) ?? readWorkingTree(root).finally(() => readings.delete(root));
  readings.set(root, reading);
  return reading;
}

export async function changedSinceOf(id: number): Promise<ChangedSince | undefined> {
  const handoff = requireHandoff(id);
  const root = checkoutFolderOf(handoff);
  const tree = root && repositoryAt(root) ? await sharedReading(root) : undefined;
  return tree && changedSince(handoff, tree);
}
