import { unlinkSync } from 'node:fs';
import { join } from 'node:path';
import { finishPartOf, forgetChange, type Witnesses } from '@/history/changes/journal';
import { isMove, type Step } from '@/history/changes/step';
import type { Holding } from '@/platform/files/holding';
import { identityOf } from '@/platform/files/open-file';
import { prepareStep, withHolding } from './apply';
import {
  entryStats,
  isDirect,
  isFolderStep,
  isReady,
  NO_BYTES,
  pathsOf,
  readEntry,
  reverse,
  withParents,
} from './steps';

/** Whether `bytes` is `under` with some or all of `over` written on top. */
function isOverlay(bytes: Buffer, over: Buffer, under: Buffer): boolean {
  let same = 0;
  while (same < bytes.length && bytes[same] === over[same]) same += 1;
  return bytes.equals(over) || bytes.subarray(same).equals(under.subarray(same));
}

/** The step that takes `step` back, if what is there now is the very file that was witnessed, and holds only our bytes. */
function provenReverse(root: string, step: Step, witness: string): Step | undefined {
  const back = reverse(step);
  if (!pathsOf(step).every((path) => isDirect(root, path))) return undefined;
  if (witness && !identityOf(join(root, step.path))?.startsWith(witness)) return undefined;
  if (isMove(step) || step.after?.kind !== 'file') return isReady(root, back) ? back : undefined;
  const now = readEntry(root, step.path);
  const isOurs = now && isOverlay(now.bytes, step.after.bytes, step.before?.bytes ?? NO_BYTES);
  return isOurs ? { ...back, before: now } : undefined;
}

/** A file is moved by giving it a second name and then removing the first. */
function dropSecondName(root: string, step: Step, witness: string): void {
  const locations = pathsOf(step).map((path) => join(root, path));
  const isHalfMoved = isMove(step) && locations.every((location) => identityOf(location)?.startsWith(witness));
  if (isHalfMoved && isDirect(root, step.path)) unlinkSync(join(root, step.path));
}

function isInForce(root: string, step: Step, isWitnessed: boolean): boolean {
  if (!isWitnessed) return isReady(root, reverse(step));
  return isMove(step) ? !entryStats(join(root, step.from)) : !isReady(root, step);
}

function undoStep(root: string, step: Step, witness: string, holding: Holding): boolean {
  const back = provenReverse(root, step, witness);
  return back !== undefined && withParents(root, [back]).every((each) => prepareStep(root, each, holding)());
}

/**
 * Takes back the steps of an unfinished change that it provably made, apart from those at `spared` paths.
 * Whatever stays in force stays in the journal, as a finished change. A live call knows that a step without a
 * witness is not its work; that cannot be said of one that was `cutOff`.
 */
export function takeBack(
  root: string,
  id: number,
  steps: Step[],
  witnesses: Witnesses,
  cutOff?: { spared: ReadonlySet<string> },
): { restored: Step[]; stayed: Step[] } {
  const [restored, stayed]: [Step[], number[]] = [[], []];
  const spared = cutOff?.spared ?? new Set<string>();
  const sparedPaths = [...spared];
  withHolding(root, id, (holding) => {
    for (const [position, step] of [...steps.entries()].toReversed()) {
      const witness = witnesses.get(position);
      if (witness === undefined && !cutOff) continue;
      if (isFolderStep(step)) {
        const isSpared = sparedPaths.some((path) => path.startsWith(`${step.path}/`));
        if (witness !== undefined && !isSpared) undoStep(root, step, witness, holding);
        continue;
      }
      if (witness) dropSecondName(root, step, witness);
      if (!isInForce(root, step, witness !== undefined)) continue;
      if (witness !== undefined && !spared.has(step.path) && undoStep(root, step, witness, holding))
        restored.unshift(step);
      else stayed.unshift(position);
    }
  });
  if (stayed.length > 0) finishPartOf(id, stayed);
  else forgetChange(id);
  return { restored, stayed: stayed.map((position) => steps[position] as Step) };
}
