import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Briefing, describeChangedSince, describeDrift, type Handoff, listIds } from '@shared/memory';
import type { Head } from '@/platform/git/head';
import { changedSince } from './changed-since';
import { measureDrift } from './git-state';
import { findHandoff, missedBy, newestHandoff, statement } from './store';
import { readWorkingTree, type WorkingTree } from './working-tree';

const MAX_OTHERS = 3;
const FILES_UNKNOWN = 'Git could not list the files, so any of them may have changed since this handoff.';

function newerOnOtherBranches({ id, project_id }: Handoff): number[] {
  const newer = statement<{ id: number; git_branch: string | null }>(
    `SELECT id, git_branch FROM handoffs
     WHERE project_id = ? AND position > (SELECT position FROM handoffs WHERE id = ?) ORDER BY position DESC LIMIT 100`,
  ).all(project_id, id);
  return newer
    .filter((entry) => entry === newer.find(({ git_branch }) => git_branch === entry.git_branch))
    .map((entry) => entry.id);
}

function currentHandoff(projectId: number, { branch }: Head): Handoff | undefined {
  return (branch !== null && newestHandoff(projectId, branch)) || newestHandoff(projectId);
}

async function briefOn(handoff: Handoff, root: string, head: Head): Promise<Briefing> {
  const isOnBranch = head.branch !== null && head.branch === handoff.git_branch;
  const missed = missedBy(handoff);
  const elsewhere = isOnBranch ? newerOnOtherBranches(handoff) : [];
  const drift = await measureDrift(root, handoff.git_commit, head.commit);
  const notes = [
    !isOnBranch && head.branch && handoff.git_branch && 'This branch has no handoff yet; this one is from another.',
    drift && describeDrift(drift),
    missed.length > 0 && `Its writer had not read ${listIds(missed)}, saved meanwhile. Take both into account.`,
    elsewhere.length > 0 && `Other branches have newer handoffs: ${listIds(elsewhere)}.`,
  ];
  const load = (ids: number[]): Handoff[] => ids.slice(0, MAX_OTHERS).flatMap((id) => findHandoff(id) ?? []);
  return {
    handoff,
    drift,
    missed: load(missed),
    elsewhere: load(elsewhere),
    notes: notes.filter((note) => typeof note === 'string'),
    based_on: elsewhere[0] ?? handoff.id,
  };
}

/** For a reader who comes later, when the files will have changed again. */
export async function briefWithoutFiles(projectId: number, root: string, head: Head): Promise<Briefing | undefined> {
  const handoff = currentHandoff(projectId, head);
  return handoff && briefOn(handoff, root, head);
}

/** Undefined if the project has no handoff. A caller that has read the working tree gives it through `readTree`. */
export async function brief(
  projectId: number,
  root: string,
  head: Head,
  readTree: (root: string) => Promise<WorkingTree | undefined> = readWorkingTree,
): Promise<Briefing | undefined> {
  const handoff = currentHandoff(projectId, head);
  if (!handoff) return undefined;
  if (!existsSync(join(root, '.git'))) return briefOn(handoff, root, head);
  // A tree too large for git to list in time costs the list of files, not the handoff.
  const comparing = readTree(root)
    .then((tree) => (tree ? changedSince(handoff, tree) : null))
    .catch(() => null);
  const [briefing, changed] = await Promise.all([briefOn(handoff, root, head), comparing]);
  const note = changed === null ? FILES_UNKNOWN : changed && describeChangedSince(changed);
  return { ...briefing, changed_since: changed ?? undefined, notes: briefing.notes.concat(note ?? []) };
}
