import { DeckhandError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { type Change, requireChange, stepsOf } from '@/history/changes/journal';
import { disown } from '@/history/checkpoints/disown';
import { commitPlan, type Plan } from './commit';
import { describeSteps } from './diff';
import { changedPaths, firstStale, pathsOf, reverse } from './steps';

const MAX_SHOWN_DIFF_LENGTH = 200_000;

export function planUndo(id: number, root: string): Plan {
  const { undoneBy } = requireChange(id, root);
  if (undoneBy) {
    throw new DeckhandError(
      'already_undone',
      `Change ${id} is already undone.`,
      `To redo it, undo change ${undoneBy}.`,
    );
  }
  const steps = stepsOf(id).toReversed().map(reverse);
  const stale = firstStale(root, steps);
  if (!stale) return { steps };
  throw new DeckhandError(
    'file_changed',
    `${pathsOf(stale).join(' or ')} has changed since change ${id}, so nothing was undone.`,
    'Undo the later changes first, or edit the file back.',
  );
}

/** A change as the panel shows it, with secrets masked. */
export function describeChange(id: number): Change & { paths: string[]; diff: string } {
  const change = requireChange(id);
  const steps = stepsOf(id);
  return { ...change, paths: changedPaths(steps), diff: maskSecrets(describeSteps(steps, MAX_SHOWN_DIFF_LENGTH)).text };
}

/** The user's own undo, which needs no approval. Returns the id of the change that it makes. */
export async function undoChange(id: number): Promise<number | undefined> {
  const { root } = requireChange(id);
  const plan = (): Plan => planUndo(id, root);
  const { steps, changeId } = await commitPlan({ root, client: 'panel', tool: 'undo_edit', undoes: id }, plan(), plan);
  await disown(root, changedPaths(steps));
  return changeId;
}
