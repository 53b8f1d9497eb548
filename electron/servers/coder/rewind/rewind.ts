import { existsSync } from 'node:fs';
import { DeckhandError } from '@shared/errors';
import { changesFile, type RewindFile, type RewindPreview, type RewindRequest } from '@shared/sessions';
import { recordActivity } from '@/history/calls/activity';
import type { ChangeOrigin, Step } from '@/history/changes/step';
import { disown } from '@/history/checkpoints/disown';
import { pathsChangedBy } from '@/history/checkpoints/session-changes';
import { snapshot } from '@/history/checkpoints/snapshot';
import { existingStore, type Store } from '@/history/checkpoints/store';
import { watchesOf } from '@/history/checkpoints/watches';
import { isStillRecorded } from '@/history/sessions/open';
import { noteRewind } from '@/history/sessions/rewinds';
import { requireSession, requireTurn, type SessionRow, turnsOf } from '@/history/sessions/rows';
import { sweepSessions } from '@/history/sessions/sweep';
import { realFolder } from '@/platform/project-files/project-roots';
import { sha256 } from '@/platform/text/sha256';
import { byPath } from '@/platform/text/strings';
import { commitPlan } from '../changes/commit';
import { recoverWorkspace } from '../changes/recovery';
import { changedPaths } from '../changes/steps';
import { arrange } from './arrange';
import { DiffBudget } from './contents';
import { decide, type Decision, spareIgnored } from './decide';
import { latestRewind, sessionTargets, undoTargets } from './targets';
import { warningsFor } from './warnings';

const REWIND_TOOL = 'rewind_session';

/** The folders that a rewind made are at most this much older than its record. */
const MAX_REWIND_MS = 60_000;

interface Plan {
  session: SessionRow;
  decisions: Decision[];
  steps: Step[];
  /** The entry of the journal that it takes back. */
  undoes?: number;
}

function requireStore(session: SessionRow): Store {
  const store = existingStore(realFolder(session.root));
  if (store) return store;
  throw new DeckhandError(
    'no_checkpoints',
    `Session ${session.id} has no checkpoints. ${turnsOf(session).find(({ gap }) => gap)?.gap ?? ''}`.trim(),
    `They are taken in added workspaces: run \`deckhand workspace add "${session.root}"\` for later sessions.`,
  );
}

async function planUndo(session: SessionRow, store: Store, { overwrite = false }: RewindRequest): Promise<Plan> {
  const rewind = latestRewind(session);
  const decided = await decide(store, undoTargets(rewind), overwrite);
  const plan = arrange(session.root, decided, Date.parse(rewind.at) - MAX_REWIND_MS);
  const left = plan.decisions.find(({ action }) => action === 'conflict' || action === 'not_kept');
  if (!left) return { ...plan, session, undoes: rewind.change_id };
  // Half an undo would put the rest of what the rewind replaced out of reach.
  throw new DeckhandError(
    'file_changed',
    `The rewind cannot be undone in ${left.path}, so nothing was. ${left.note}`,
    'Move that file aside, or overwrite the later work with --overwrite.',
  );
}

async function plan(request: RewindRequest): Promise<Plan> {
  const session = requireSession(request.session);
  requireTurn(session, request.turn);
  const store = requireStore(session);
  if (request.undo) return planUndo(session, store, request);
  const decided = await decide(store, await sessionTargets(session, store, request), request.overwrite ?? false);
  const since = turnsOf(session)[(request.turn ?? 1) - 1]?.started_at ?? session.started_at;
  return { ...arrange(session.root, await spareIgnored(store, decided), Date.parse(since)), session };
}

function fingerprintOf({ decisions }: Plan): string {
  const states = decisions.map(({ path, before, after }) => [
    path,
    ...[before, after].map((entry) => entry && [entry.mode, sha256(entry.bytes)]),
  ]);
  return sha256(JSON.stringify(states));
}

async function present(planned: Plan, request: RewindRequest, maxDiffLength: number): Promise<RewindPreview> {
  const { session, decisions } = planned;
  const budget = new DiffBudget(maxDiffLength);
  const files = decisions.toSorted(byPath).flatMap(({ path, action, note, before, after }): RewindFile[] => {
    const file = action && { path, action, note, diff: '' };
    if (!file) return [];
    return [maxDiffLength > 0 && changesFile(file) ? { ...file, diff: budget.diff(path, { before, after }) } : file];
  });
  const turns = request.undo ? [] : turnsOf(session).slice((request.turn ?? 1) - 1);
  const warnings = [...(await warningsFor(session, turns)), ...budget.notes];
  return { session: session.id, root: session.root, files, warnings, fingerprint: fingerprintOf(planned) };
}

/** Sees what dead sessions left, and what running tools have done so far. */
export async function catchUpWith(sessionId: string): Promise<void> {
  const session = requireSession(sessionId);
  await sweepSessions({ root: session.root });
  const store = existingStore(session.root);
  if (!store?.looked_ms || store.problem || !existsSync(store.root) || !(await isStillRecorded(session))) return;
  // With nobody at work, all that can be new is a formatter's run after the session's last hook.
  await snapshot(store, { paths: watchesOf(store).length > 0 ? undefined : pathsChangedBy(session.id) });
}

/** It changes no file of the workspace. */
export async function previewRewind(request: RewindRequest, maxDiffLength: number): Promise<RewindPreview> {
  await catchUpWith(request.session);
  return present(await plan(request), request, maxDiffLength);
}

export interface Rewound extends RewindPreview {
  /** Its entry in the journal. Absent if no file had to change. */
  change_id?: number | undefined;
}

/** Makes all of the changes or none, and only those that `fingerprint` stands for. */
export async function applyRewind(
  request: RewindRequest,
  fingerprint: string | undefined,
  by: Pick<ChangeOrigin, 'client' | 'caller'>,
): Promise<Rewound> {
  async function planAsShown(): Promise<Plan> {
    const planned = await plan(request);
    if (fingerprint === undefined || fingerprintOf(planned) === fingerprint) return planned;
    throw new DeckhandError(
      'file_changed',
      'Files have changed since the preview, so nothing was done.',
      'Preview it again.',
    );
  }
  // Files that a killed rewind had reached would seem done, and then be rolled back.
  await recoverWorkspace(requireSession(request.session).root);
  await catchUpWith(request.session);
  const first = await planAsShown();
  const { session, undoes } = first;
  const summary = `${undoes ? 'Undo of a rewind' : 'Rewind'} of session ${session.id}`;
  const done = await commitPlan({ ...by, root: session.root, tool: REWIND_TOOL, summary, undoes }, first, planAsShown);
  const { changeId, steps, decisions } = done;
  if (changeId !== undefined) {
    const paths = changedPaths(steps);
    const takenBack = decisions.flatMap(({ changes }) => changes);
    if (!undoes) noteRewind(session, { fromTurn: request.turn ?? 1, fileCount: paths.length, changeId, takenBack });
    await disown(session.root, paths);
  }
  return { ...(await present(done, request, 0)), change_id: changeId };
}

/** The user's own rewind, which needs no approval. Its row in the activity record can undo it too. */
export async function rewindAsUser(
  request: RewindRequest,
  fingerprint: string | undefined,
  client: string,
): Promise<Rewound> {
  const startedAt = performance.now();
  const done = await applyRewind(request, fingerprint, { client });
  const { root, change_id: changeId } = done;
  const rawArguments = { target: done.session, ...request, session: undefined };
  if (changeId)
    recordActivity({
      client,
      root,
      tool: REWIND_TOOL,
      rawArguments,
      durationMs: performance.now() - startedAt,
      changeId,
    });
  return done;
}
