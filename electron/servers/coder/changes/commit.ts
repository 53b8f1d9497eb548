import { join } from 'node:path';
import { DeckhandError, describeError, messageOf } from '@shared/errors';
import { withLock } from '@/platform/process-lock';
import { rootId } from '@/platform/project-roots';
import type { ToolContext } from '../../host/tool';
import { applySteps, rollBack } from './apply';
import { describeSteps } from './diff';
import { guardedSteps } from './guarded-paths';
import { beginChange, type ChangeOrigin, finishChange, forgetChange, stepsOf, unfinishedChanges } from './journal';
import { readOnlyWorkspacesIn, refuseReadOnlyWorkspaces } from './read-only-workspaces';
import { guardSecrets } from './secret-steps';
import {
  firstStale,
  isMove,
  MAX_CHANGE_BYTES,
  pathsOf,
  sameContent,
  sizeOf,
  type Step,
  tooLarge,
  withParents,
} from './steps';

export interface Plan {
  steps: Step[];
}

type Planner<Planned> = () => Planned | Promise<Planned>;
type Committed<Planned> = Planned & { changeId?: number };

/** Held by anything that changes files of this workspace, for as long as it needs. */
export function withWorkspaceLock<Result>(root: string, work: () => Promise<Result>, signal?: AbortSignal) {
  return withLock(`edits-${rootId(root)}`, work, signal);
}

/** Workspaces can lie inside one another, so the brief check-and-write takes a lock that is common to all. */
export const withWriteLock = <Result>(work: () => Promise<Result>, signal?: AbortSignal) =>
  withLock('edits', work, signal);

function takeBack(root: string, id: number): void {
  try {
    rollBack(root, id, stepsOf(id));
    forgetChange(id);
  } catch (error) {
    console.error(
      `Change ${id} could not be rolled back yet, and is tried again at the next call: ${messageOf(error)}`,
    );
  }
}

/** Rolls back what a killed process left half done. A live one holds the lock until it has finished. */
export async function recoverWorkspace(root: string, signal?: AbortSignal): Promise<void> {
  try {
    if (unfinishedChanges(root).length === 0) return;
  } catch (error) {
    // Reading must still work on a full disk. An edit reports the cause itself.
    return console.error(`The change journal cannot be read: ${messageOf(error)}`);
  }
  await withWriteLock(async () => unfinishedChanges(root).forEach((id) => takeBack(root, id)), signal);
}

export function isEffective(step: Step): boolean {
  return isMove(step) || !sameContent(step.before, step.after) || step.before?.mode !== step.after?.mode;
}

function write(origin: ChangeOrigin, planned: Step[]): number | undefined {
  const steps = withParents(origin.root, planned.filter(isEffective));
  if (steps.length === 0) return undefined;
  if (steps.reduce((sum, step) => sum + sizeOf(step), 0) > MAX_CHANGE_BYTES)
    throw tooLarge('The change', MAX_CHANGE_BYTES);
  const id = beginChange(origin, steps);
  try {
    applySteps(origin.root, id, steps);
    finishChange(id, origin.undoes);
    return id;
  } catch (error) {
    takeBack(origin.root, id);
    const { code, message, action } = describeError(error);
    throw new DeckhandError(code, `The change could not be written, and was rolled back: ${message}`, action);
  }
}

/**
 * Makes all of a plan's steps, or none. The plan is made outside the locks, so a slow one holds up nobody,
 * and is made again inside them if its files have changed in the meantime.
 */
export async function commitPlan<Planned extends Plan>(
  origin: ChangeOrigin,
  first: Planned,
  planAgain: Planner<Planned>,
  signal?: AbortSignal,
): Promise<Committed<Planned>> {
  const { root } = origin;
  async function commit(): Promise<Committed<Planned>> {
    for (const id of unfinishedChanges(root)) takeBack(root, id);
    let planned = first;
    for (let attempt = 0; firstStale(root, planned.steps); attempt += 1) {
      if (attempt === 3) throw changedMeanwhile();
      planned = await planAgain();
    }
    signal?.throwIfAborted();
    return { ...planned, changeId: write(origin, planned.steps) };
  }
  return withWorkspaceLock(root, () => withWriteLock(commit, signal), signal);
}

function changedMeanwhile(): DeckhandError {
  return new DeckhandError(
    'file_changed',
    'Another program changed the file during this call, so nothing was written.',
    'Read the file again, then repeat the call.',
  );
}

/** What the user must approve: guarded files in full, the others by name. */
function reviewOf(root: string, planned: Step[]): string | undefined {
  const steps = planned.filter(isEffective);
  const guarded = new Set(guardedSteps(root, steps));
  if (guarded.size === 0) return undefined;
  const others = steps.filter((step) => !guarded.has(step)).flatMap(pathsOf);
  return describeSteps([...guarded], Infinity) + (others.length > 0 ? `Also changes: ${others.join(', ')}\n` : '');
}

/** The places that `steps` change. A move takes along the workspaces inside it. */
function locationsOf(root: string, steps: Step[]): string[] {
  const moved = steps.filter(isMove).flatMap(({ from }) => readOnlyWorkspacesIn(join(root, from)));
  return [...steps.flatMap(pathsOf).map((path) => join(root, path)), ...moved];
}

/** The one way in which a tool changes files: planned, approved if need be, journalled, then written. */
export async function changeFiles<Planned extends Plan>(
  context: ToolContext,
  about: Omit<ChangeOrigin, 'root' | 'client'>,
  plan: Planner<Planned>,
): Promise<Committed<Planned>> {
  const { root, access } = await context.workspace();
  const review = ({ steps }: Plan) => (access === 'full' ? undefined : reviewOf(root, steps));
  const first = await plan();
  refuseReadOnlyWorkspaces(root, locationsOf(root, first.steps));
  await guardSecrets(context, first.steps);
  const approved = review(first);
  if (approved) await context.authorize({ effect: 'guarded', detail: approved });

  async function planAgain(): Promise<Planned> {
    const planned = await plan();
    if (review(planned) !== approved) throw changedMeanwhile();
    return planned;
  }
  const origin = { ...about, root, client: context.session.client.name() };
  const committed = await commitPlan(origin, first, planAgain, context.signal);
  if (committed.changeId) context.linkChange(committed.changeId);
  return committed;
}
