import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DeckhandError, messageOf } from '@shared/errors';
import { plural } from '@shared/plural';
import { type Change, finishChange, stepsOf, unfinishedChanges, witnessesOf } from '@/history/changes/journal';
import { isMove, type Step } from '@/history/changes/step';
import { clearAbandonedHoldings } from '@/platform/files/holding-notes';
import { fitting } from '../common/reply-size';
import { holdingLabel } from './apply';
import { committedSince } from './committed-since';
import { withWriteLock } from './locks';
import { giveNotice, noticeRescues } from './notices';
import { takeBack } from './roll-back';
import { changedPaths, entryStats, firstStale, isDirect, isFolderStep, reverse } from './steps';

const LIST_LENGTH = 4000;

/** A change that cannot be recovered is tried again at each call, and told of once. */
const reported = new Set<number>();

/** Version 0.1.0 staged each file beside its target, and may have been killed before the upgrade. */
function removeStagedBeside(root: string, id: number, steps: Step[]): void {
  for (const [index, { path }] of steps.entries()) {
    if (isDirect(root, path)) rmSync(join(root, dirname(path), `.deckhand-${id}-${index}.tmp`), { force: true });
  }
}

function isWhollyInForce(root: string, steps: Step[]): boolean {
  const isLeftOver = (step: Step) => !isMove(step) && !step.after && entryStats(join(root, step.path));
  return !steps.filter(isFolderStep).some(isLeftOver) && !firstStale(root, steps.toReversed().map(reverse));
}

async function recover({ id, root, at, client, tool, undoes }: Change): Promise<void> {
  clearAbandonedHoldings(noticeRescues(root), holdingLabel(id));
  const steps = stepsOf(id);
  removeStagedBeside(root, id, steps);
  const call = `A call of ${tool} by ${client} was cut off at ${at}.`;
  if (isWhollyInForce(root, steps)) {
    finishChange(id, undoes);
    return giveNotice(root, { summary: `${call} All of its change is in place, and stays.`, change_id: id });
  }
  const witnesses = witnessesOf(id);
  const begun = changedPaths(steps.filter((_, position) => witnesses.has(position)));
  const outcome = takeBack(root, id, steps, witnesses, { spared: await committedSince(root, begun, at) });
  const [restored, stayed] = [changedPaths(outcome.restored), changedPaths(outcome.stayed)];
  const sentences = [
    call,
    restored.length > 0 ? `Rolled back: ${plural(restored.length, 'file')}.` : 'Nothing was rolled back.',
    stayed.length > 0 && `Left as they are, having been saved or committed since: ${plural(stayed.length, 'file')}.`,
  ];
  giveNotice(root, {
    summary: sentences.filter(Boolean).join(' '),
    change_id: stayed.length > 0 ? id : undefined,
    rolled_back: fitting(restored, LIST_LENGTH),
    left_as_is: fitting(stayed, LIST_LENGTH),
  });
}

/** A live process holds the lock until it has finished, so any change that is unfinished now is a dead one's. */
export async function recoverHoldingLock(root: string): Promise<void> {
  for (const change of unfinishedChanges(root)) {
    await recover(change).catch((error: unknown) => {
      // A power cut can take the copies that it would need, and no later try brings them back.
      const isLost = error instanceof DeckhandError && error.code === 'change_not_found';
      if (isLost) finishChange(change.id, undefined);
      const summary = `A call of ${change.tool} was cut off at ${change.at}, and cannot be rolled back${isLost ? '' : ' yet'}: ${messageOf(error)}`;
      if (!reported.has(change.id)) giveNotice(root, { summary });
      reported.add(change.id);
    });
  }
}

/** Settles what a killed process left half done. */
export async function recoverWorkspace(root: string, signal?: AbortSignal): Promise<void> {
  try {
    clearAbandonedHoldings(noticeRescues(root));
    if (unfinishedChanges(root).length === 0) return;
  } catch (error) {
    // Reading must still work on a full disk. An edit reports the cause itself.
    return console.error(`The change journal cannot be read: ${messageOf(error)}`);
  }
  await withWriteLock(() => recoverHoldingLock(root), signal);
}
