import * as fs from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { addWitness, type Witnesses } from '@/history/changes/journal';
import { type Entry, isMove, type Move, type Step, type Write } from '@/history/changes/step';
import { Holding } from '@/platform/files/holding';
import { moveToFreeName, unless } from '@/platform/files/in-place';
import { identityOf, withOpenFile } from '@/platform/files/open-file';
import { prepareUpdate, type Publish } from '@/platform/files/replace-file';
import { giveTraits } from '@/platform/files/traits';
import { noticeRescues } from './notices';
import { firstStale, isReady } from './steps';

/** Windows lets only privileged users make a symbolic link, and anyone a junction. */
function windowsLinkType(target: string): 'junction' | undefined {
  return process.platform === 'win32' &&
    isAbsolute(target) &&
    fs.statSync(target, { throwIfNoEntry: false })?.isDirectory()
    ? 'junction'
    : undefined;
}

function makeFolder(location: string, { mode, traits }: Entry): void {
  const isNew = fs.mkdirSync(location, { recursive: true, mode }) !== undefined;
  if (isNew && traits) withOpenFile(location, 'r', (folder) => giveTraits(folder, traits, mode));
}

function changeLinkOrFolder(location: string, { before, after }: Write): boolean {
  if (after?.kind === 'link') {
    return unless(['EEXIST'], () => fs.symlinkSync(after.bytes, location, windowsLinkType(String(after.bytes))));
  }
  if (after) makeFolder(location, after);
  else if (before?.kind === 'link') fs.unlinkSync(location);
  // A folder that has gained other files since stays.
  else unless(['ENOENT', 'ENOTEMPTY', 'EEXIST'], () => fs.rmdirSync(location));
  return true;
}

function prepareMove(root: string, { from, path }: Move, holding: Holding): Publish {
  const [source, target] = [join(root, from), join(root, path)];
  return (witness) => {
    witness?.(identityOf(source, { withTime: false }));
    return unless(['ENOENT'], () => moveToFreeName(source, target, holding.newSlot()));
  };
}

/** Does the part of a step that is slow or needs disk space, and returns the part that makes it visible. */
export function prepareStep(root: string, step: Step, holding: Holding): Publish {
  if (isMove(step)) return prepareMove(root, step, holding);
  const location = join(root, step.path);
  const { before, after } = step;
  if ((before ?? after)?.kind !== 'file') {
    return (witness) => {
      witness?.(undefined);
      return isReady(root, step) && changeLinkOrFolder(location, step);
    };
  }
  // A mode that the step does not change is not its to set: someone may have changed it since.
  const next = after && { ...after, mode: before?.mode === after.mode ? undefined : after.mode };
  return prepareUpdate(holding, { location, expected: before?.bytes, next });
}

export const holdingLabel = (changeId: number): string => `change-${changeId}`;

export function withHolding<Result>(root: string, changeId: number, work: (holding: Holding) => Result): Result {
  const holding = new Holding(root, noticeRescues(root), holdingLabel(changeId));
  try {
    return work(holding);
  } finally {
    holding.release();
  }
}

/**
 * Makes the steps in order, and stops with false at one whose file another program has changed.
 * `witnesses` gains each step that was begun, and so does the journal, before the step can be seen.
 */
export function applySteps(root: string, changeId: number, steps: Step[], witnesses: Witnesses): boolean {
  return withHolding(root, changeId, (holding) => {
    const prepared = steps.map((step) => prepareStep(root, step, holding));
    // Preparing takes most of the time, so most saves that cross a change are seen here, before any file is touched.
    if (firstStale(root, steps)) return false;
    return prepared.every((publish, position) => {
      const isMade = publish((identity = '') => {
        addWitness(changeId, position, identity);
        witnesses.set(position, identity);
      });
      if (!isMade) witnesses.delete(position);
      return isMade;
    });
  });
}
