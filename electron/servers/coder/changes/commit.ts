import { join } from 'node:path';
import { DeckhandError, describeError, type ErrorInfo } from '@shared/errors';
import { beginChange, finishChange, type Witnesses } from '@/history/changes/journal';
import { type ChangeOrigin, isMove, sizeOf, type Step } from '@/history/changes/step';
import type { ToolContext } from '../../host/tool';
import { fitting } from '../common/reply-size';
import { applySteps } from './apply';
import { describeSteps } from './diff';
import { guardedSteps } from './guarded-paths';
import { withWorkspaceLock, withWriteLock } from './locks';
import { readOnlyWorkspacesIn, refuseReadOnlyWorkspaces } from './read-only-workspaces';
import { recoverHoldingLock } from './recovery';
import { takeBack } from './roll-back';
import { guardSecrets } from './secret-steps';
import { changedPaths, firstStale, MAX_CHANGE_BYTES, pathsOf, sameContent, tooLarge, withParents } from './steps';

export interface Plan {
  steps: Step[];
}

type Planner<Planned> = () => Planned | Promise<Planned>;
type Committed<Planned> = Planned & { changeId?: number };

export function isEffective(step: Step): boolean {
  return isMove(step) || !sameContent(step.before, step.after) || step.before?.mode !== step.after?.mode;
}

/** Plans that meet another program's save are made again this often. */
const MAX_ATTEMPTS = 5;

function partlyMade(id: number, cause: ErrorInfo | undefined, stayed: Step[]): DeckhandError {
  const paths = fitting(changedPaths(stayed), 2000).join(', ');
  return new DeckhandError(
    'partly_written',
    `The change stopped half-way (${cause?.message ?? 'another program saved one of its files'}). It was rolled back, except in ${paths}, which another program has saved since.`,
    'Read the files again, and make the part that is missing.',
    { change_id: id },
  );
}

/** Gives the id of the change, or `stale` if another program's save stood in the way and nothing was changed. */
function write(origin: ChangeOrigin, planned: Step[]): number | 'stale' | undefined {
  const { root } = origin;
  const steps = withParents(root, planned.filter(isEffective));
  if (steps.length === 0) return undefined;
  if (steps.reduce((sum, step) => sum + sizeOf(step), 0) > MAX_CHANGE_BYTES)
    throw tooLarge('The change', MAX_CHANGE_BYTES);
  const id = beginChange(origin, steps);
  const witnesses: Witnesses = new Map();
  let cause: ErrorInfo | undefined;
  try {
    if (applySteps(root, id, steps, witnesses)) {
      finishChange(id, origin.undoes);
      return id;
    }
  } catch (error) {
    cause = describeError(error);
  }
  const stayed = abandon(root, id, steps, witnesses);
  if (stayed.length > 0) throw partlyMade(id, cause, stayed);
  if (!cause) return 'stale';
  throw new DeckhandError(
    cause.code,
    `The change could not be written, and was rolled back: ${cause.message}`,
    cause.action,
  );
}

function abandon(root: string, id: number, steps: Step[], witnesses: Witnesses): Step[] {
  try {
    return takeBack(root, id, steps, witnesses).stayed;
  } catch (error) {
    const { code, message, action } = describeError(error);
    const state = 'The change could not be written, nor rolled back yet. That is tried again at the next call';
    throw new DeckhandError(code, `${state}: ${message}`, action);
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
    await recoverHoldingLock(root);
    for (let [attempt, planned] = [1, first]; ; [attempt, planned] = [attempt + 1, await planAgain()]) {
      signal?.throwIfAborted();
      const changeId = firstStale(root, planned.steps) ? 'stale' : write(origin, planned.steps);
      if (changeId !== 'stale') return { ...planned, changeId };
      if (attempt === MAX_ATTEMPTS) throw changedMeanwhile();
    }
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
  const guarded = guardedSteps(root, steps);
  if (guarded.size === 0) return undefined;
  const others = steps.filter((step) => !guarded.has(step)).flatMap(pathsOf);
  const described = describeSteps([...guarded.keys()], Infinity) + [...guarded.values()].join('');
  return described + (others.length > 0 ? `Also changes: ${others.join(', ')}\n` : '');
}

/** The places that `steps` change. A move takes along the workspaces inside it. */
function locationsOf(root: string, steps: Step[]): string[] {
  const moved = steps.filter(isMove).flatMap(({ from }) => readOnlyWorkspacesIn(join(root, from)));
  return [...steps.flatMap(pathsOf).map((path) => join(root, path)), ...moved];
}

type About = Pick<ChangeOrigin, 'tool' | 'summary' | 'undoes'>;

export function originOf({ session }: ToolContext, root: string, about: About): ChangeOrigin {
  return { ...about, root, client: session.client.name(), caller: session.id };
}

/** The one way in which a tool changes files: planned, approved if need be, journalled, then written. */
export async function changeFiles<Planned extends Plan>(
  context: ToolContext,
  about: About,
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
    await guardSecrets(context, planned.steps);
    return planned;
  }
  const commit = () => commitPlan(originOf(context, root, about), first, planAgain, context.signal);
  // A folder that is moved takes along files that no step names.
  const named = first.steps.some(isMove) ? undefined : changedPaths(first.steps).map((path) => join(root, path));
  const committed = await (first.steps.some(isEffective) ? context.checkpointed(commit, named) : commit());
  if (committed.changeId) context.linkChange(committed.changeId);
  return committed;
}
