import { posix } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { groupBy } from '@shared/groups';
import type { PastRewind, RewindFile, RewindRequest } from '@shared/sessions';
import { longCommand } from '@/history/calls/queries';
import { stepsOf } from '@/history/changes/journal';
import { isMove } from '@/history/changes/step';
import type { Edit } from '@/history/checkpoints/revert';
import { type Run, runsOf } from '@/history/checkpoints/session-changes';
import type { Store } from '@/history/checkpoints/store';
import { rewindsOf, type TracedChange, tracedChanges } from '@/history/sessions/rewinds';
import type { SessionRow } from '@/history/sessions/rows';
import { excerpt } from '@/platform/text/excerpt';
import { oneLine } from '@/platform/text/strings';
import { isFolderStep } from '../changes/steps';
import { editReader } from './contents';
import { selectFiles } from './select';

/** One file, and the work that is to be taken out of it. */
export interface Target {
  path: string;
  edits: Edit[];
  /** The ids of the changes that those stand for. */
  changes: number[];
  note: string | null;
  /** Set if it must be left whatever it holds now. */
  action?: Extract<RewindFile['action'], 'doubtful' | 'not_kept'> | undefined;
}

const LONG_COMMAND_MS = 10_000;
const FOUND = 'It was there before, ignored or in another place, so this may be its only copy and it is not deleted.';

/** A person may have saved the file meanwhile, and only they can know. */
function longCommandNote(path: string, changes: TracedChange[]): string | null {
  const commands = changes.flatMap(({ callId }) =>
    callId === null ? [] : (longCommand(callId, LONG_COMMAND_MS) ?? []),
  );
  const unnamed = commands.find((command) => !command.includes(posix.basename(path)));
  return unnamed
    ? `It changed during a long command, as would a save by you just then: ${excerpt(oneLine(unnamed), 80)}`
    : null;
}

function split(path: string, all: TracedChange[], includesDoubtful: boolean): Omit<Target, 'edits'> & { runs: Run[] } {
  const made = all.filter(({ isFound }) => !isFound);
  const taken = made.filter(({ doubt }) => includesDoubtful || !doubt);
  const doubt = made.find((change) => change.doubt)?.doubt;
  const isLeftInDoubt = !includesDoubtful && runsOf(made.filter((change) => change.doubt)).length > 0;
  const isFound = made.length < all.length;
  const runs = runsOf(taken);
  const action = runs.length > 0 ? undefined : isLeftInDoubt ? 'doubtful' : isFound ? 'not_kept' : undefined;
  const partly = runs.length > 0 && isLeftInDoubt ? 'One change of it stays. ' : '';
  const note =
    doubt && (includesDoubtful || isLeftInDoubt) ? partly + doubt : isFound ? FOUND : longCommandNote(path, taken);
  return { path, runs, changes: taken.map(({ id }) => id), note, action };
}

export async function sessionTargets(session: SessionRow, store: Store, request: RewindRequest): Promise<Target[]> {
  const { turn = 1, files, doubtful = false } = request;
  const changes = selectFiles(
    session,
    tracedChanges(session).filter((change) => change.turn >= turn),
    files,
  );
  const byFile = groupBy(
    changes.filter(({ isRewound }) => !isRewound),
    ({ path }) => path,
  );
  const targets = [...byFile].map(([path, all]) => split(path, all, doubtful));
  const editsOf = await editReader(
    store,
    targets.flatMap(({ runs }) => runs),
  );
  return targets.map(({ runs, ...target }) => {
    const edits = editsOf(runs);
    return typeof edits === 'string' ? { ...target, edits: [], action: 'not_kept', note: edits } : { ...target, edits };
  });
}

export function latestRewind(session: SessionRow): PastRewind {
  const rewind = rewindsOf(session).find(({ undone }) => !undone);
  if (rewind) return rewind;
  throw new DeckhandError('nothing_to_undo', `Session ${session.id} has no rewind to undo.`, 'Check the id.');
}

export function undoTargets({ change_id }: PastRewind): Target[] {
  const writes = stepsOf(change_id).flatMap((step) => (isMove(step) || isFolderStep(step) ? [] : step));
  return [...groupBy(writes, ({ path }) => path)].map(([path, steps]) => ({
    path,
    edits: [{ before: steps[0].before, after: steps.at(-1)?.after }],
    changes: [],
    note: null,
  }));
}
