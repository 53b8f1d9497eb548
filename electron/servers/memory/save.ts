import { PERSON, UNKNOWN_AGENT } from '@shared/agent-names';
import { DeckhandError } from '@shared/errors';
import { type Handoff, listIds, type SaveResult } from '@shared/memory';
import { type Checkout, ensureProject } from './checkout';
import { cleanContent, cleanPath } from './clean';
import { refreshContextFiles } from './context-file';
import { insertHandoff } from './insert';
import { requireProject } from './projects';
import { findSnapshot, storeSnapshot, takeSnapshot } from './snapshots';
import { findHandoff, missedBy, newestHandoff, writing } from './store';
import { requireHandoff } from './timeline';
import { fingerprintOf, readWorkingTree } from './working-tree';

export interface HandoffInput {
  summary: string;
  next_actions: string;
  /** Absent or null carries the previous one over; empty clears it. */
  stack?: string | null | undefined;
  agent: string;
  based_on?: number | null | undefined;
  /** For a project that has no checkout here to tell it. */
  branch?: string | null | undefined;
}

const MIN_SUMMARY_LENGTH = 20;
const LONG_FIELD_BYTES = 4096;
const FILLER =
  /^(?:\W|\b(?:todo|tbd|wip|done|ok|test|none|nothing|n\/a|placeholder|summary|here|updated?|work|in progress|(?:made )?some changes)\b)*$/i;
const isFiller = (text: string): boolean => !/(?![a-z])\p{L}/iu.test(text) && FILLER.test(text);

function reviewContent({ summary, next_actions, agent }: Pick<Handoff, 'summary' | 'next_actions' | 'agent'>) {
  return [
    (summary.length < MIN_SUMMARY_LENGTH || isFiller(summary)) &&
      'The summary looks like a placeholder. Save again with what changed and where the work stands.',
    isFiller(next_actions) &&
      'There are no next actions. Save again with what to do next, or say that nothing is left.',
    [summary, next_actions].some((text) => Buffer.byteLength(text) > LONG_FIELD_BYTES) &&
      'The handoff is long, and every session starts by reading it. Keep each field under 4,096 bytes.',
    agent === UNKNOWN_AGENT && 'The agent is unknown. Pass your name as agent.',
  ];
}

/** Call it inside `writing`. */
function append(handoff: Omit<Handoff, 'id' | 'created_at'>, fingerprint?: string): number {
  const { id, name, paused } = requireProject(handoff.project_id);
  if (paused) {
    throw new DeckhandError(
      'project_paused',
      `Memory is paused for ${name}, so nothing was saved.`,
      'Carry on without it. The user can turn it back on in the panel or with `handoff resume`.',
    );
  }
  // A clock that was set back must not bury the newest handoff.
  const time = Math.max(Date.now(), Date.parse(newestHandoff(id)?.created_at ?? '') || 0);
  return insertHandoff({ ...handoff, created_at: new Date(time).toISOString() }, fingerprint);
}

/** `lastSeen` gives the newest handoff of a project that the writer is known to have read or saved. */
export async function saveHandoff(
  checkout: Checkout,
  input: HandoffInput,
  lastSeen: (projectId: number) => number | undefined = () => undefined,
): Promise<SaveResult & { projectId: number }> {
  const tree = checkout.repository && (await readWorkingTree(checkout.root));
  const { branch = input.branch ?? null, commit = null } = tree ?? {};
  const changed = [...(tree?.changed.keys() ?? [])].sort();
  const content = cleanContent({ ...input, stack: input.stack ?? '', git_branch: branch, changed_files: changed });
  const snapshot = tree && (await takeSnapshot(tree));
  // A person's note does not excuse an agent from describing its own work.
  const fingerprint = tree && content.agent !== PERSON ? fingerprintOf(tree) : undefined;

  const { id, projectId, claimed, isKnown, missed } = writing(() => {
    const project_id = ensureProject(checkout).id;
    const claimed = input.based_on ?? undefined;
    const isKnown = !claimed || findHandoff(claimed)?.project_id === project_id;
    const bases = [isKnown ? claimed : undefined, lastSeen(project_id)].filter((base) => base !== undefined);
    const based_on = bases.length > 0 ? Math.max(...bases) : null;
    const previous = (branch && newestHandoff(project_id, branch)) || newestHandoff(project_id);
    const stack = typeof input.stack === 'string' ? content.stack : (previous?.stack ?? '');
    const id = append(
      { ...content, project_id, stack, based_on, git_commit: commit, changed_count: changed.length },
      fingerprint,
    );
    if (snapshot) storeSnapshot(id, snapshot);
    return { id, projectId: project_id, claimed, isKnown, missed: missedBy({ id, project_id, based_on }) };
  });

  const warnings = [
    ...reviewContent(content),
    !isKnown && `based_on ${claimed} is not a handoff of this project, so it was ignored.`,
    missed.length > 0 &&
      `You had not read ${listIds(missed)}, saved while you worked. See memory_history, and save again if that changes anything.`,
    ...(await refreshContextFiles(projectId)),
  ].filter((warning) => typeof warning === 'string');
  return { id, projectId, redactions: content.redactions, warnings, missed };
}

/**
 * Appends a copy on `branch`, since agents start from the newest handoff of theirs; with none, on the original's.
 * It keeps the commit and the files that its text describes.
 */
export async function restoreHandoff(
  originalId: number,
  { projectId, branch }: { projectId?: number; branch: string | null },
): Promise<SaveResult & { branch: string | null }> {
  const { id, project_id, redactions, git_branch } = writing(() => {
    const original = requireHandoff(originalId, projectId);
    const based_on = newestHandoff(original.project_id)?.id ?? null;
    const git_branch = branch ? cleanPath(branch) : original.git_branch;
    const id = append({ ...original, agent: `restore:${originalId}`, based_on, git_branch });
    const snapshot = findSnapshot(originalId);
    if (snapshot) storeSnapshot(id, snapshot);
    return { ...original, id, git_branch };
  });
  return { id, branch: git_branch, redactions, warnings: await refreshContextFiles(project_id), missed: [] };
}
