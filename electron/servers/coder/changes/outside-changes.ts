import { setImmediate as nextTurn } from 'node:timers/promises';
import { beginChange, finishChange } from '@/history/changes/journal';
import { sizeOf, type Write } from '@/history/changes/step';
import { relativePosix } from '@/platform/files/paths';
import type { ToolContext } from '../../host/tool';
import { isEffective, originOf } from './commit';
import { withWorkspaceLock, withWriteLock } from './locks';
import { MAX_CHANGE_BYTES, NO_BYTES, readEntry, tooLarge } from './steps';

interface Recorded<Result> {
  result: Result;
  changeId: number | undefined;
  changedFiles: { path: string; before: Buffer; after: Buffer }[];
}

async function snapshot(root: string, locations: string[]): Promise<Write[]> {
  const steps: Write[] = [];
  let bytes = 0;
  for (const location of new Set(locations)) {
    const path = relativePosix(root, location);
    const step = { path, before: readEntry(root, path) };
    if ((bytes += sizeOf(step)) > MAX_CHANGE_BYTES) throw tooLarge('The set of files', MAX_CHANGE_BYTES);
    if (steps.push(step) % 200 === 0) await nextTurn();
  }
  return steps;
}

/**
 * Journals what `work`, such as a formatter, does to the files at `locations`, even if it fails half-way.
 * Other edits of the workspace wait for it, so that it cannot write over them.
 */
export async function recordingChanges<Result>(
  context: ToolContext,
  { locations, ...about }: { tool: string; summary?: string; locations: string[] },
  work: () => Promise<Result>,
): Promise<Recorded<Result>> {
  const { root } = await context.workspace();

  async function record(steps: Write[]): Promise<number> {
    const id = beginChange(originOf(context, root, about), steps);
    finishChange(id, undefined);
    context.linkChange(id);
    return id;
  }

  async function run(): Promise<Recorded<Result>> {
    const original = await snapshot(root, locations);
    const [outcome] = await Promise.allSettled([work()]);
    const steps = original.map((step) => ({ ...step, after: readEntry(root, step.path) })).filter(isEffective);
    const changeId = steps.length > 0 ? await withWriteLock(() => record(steps)) : undefined;
    if (outcome.status === 'rejected') throw outcome.reason;
    const changedFiles = steps.map(({ path, before, after }) => {
      return { path, before: before?.bytes ?? NO_BYTES, after: after?.bytes ?? NO_BYTES };
    });
    return { result: outcome.value, changeId, changedFiles };
  }
  return withWorkspaceLock(root, run, context.signal);
}
