import { DeckhandError, describeError, type Failure, failure } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { INTERRUPTED, type Shortfall } from '@shared/shortfall';
import { RunningCall } from '@/history/calls/running-call';
import { keepTidy } from '@/history/upkeep-timer';
import { readSettings, type Settings } from '@/platform/config/settings';
import { authorize, changesWorkspace, onlyReads, refuseUnlessReading } from './access';
import { chooseWorkspace } from './choose-workspace';
import { findTool } from './find-tool';
import { intentOf, withSecretsMasked } from './masked-answers';
import { NO_PROGRESS, type Progress } from './progress';
import type { Workspace } from './session';
import { checkpointed, turnFinder } from './session-link';
import type { Caller, Intent, Tool, ToolContext, ToolResult } from './tool';
import { parseArguments } from './tool-arguments';
import { isSwitchedOffAnywhere, switchedOff } from './tool-switches';
import { worktreeNote } from './worktree-note';

const WAITING = { panel: 'Waiting for approval in the Deckhand panel', client: 'Waiting for approval' };

/** The way back to whoever made a request. */
export interface Requester {
  progress: Progress;
  /** Aborts when an answer can no longer reach them, though they have not cancelled. */
  gone?: AbortSignal;
  onShortfall?(shortfall: Shortfall): void;
}

interface Route extends Caller, Requester {
  signal: AbortSignal;
  /** The tools that passed the call on. */
  through: Tool[];
  /** As a router has just read them. */
  settings?: Readonly<Settings>;
}

function recordable({ recordedArguments }: Tool, rawArguments: unknown): unknown {
  if (!recordedArguments) return rawArguments;
  return Object.fromEntries(Object.entries(rawArguments ?? {}).filter(([name]) => recordedArguments.includes(name)));
}

function requireSwitchedOn(tool: Tool, root: string | undefined): void {
  const refusal = switchedOff(tool.name, root);
  if (refusal) throw refusal;
}

/** An error about a command, such as git's, has its exit code and output as details. */
function shortfallOf(error: unknown): Shortfall {
  const { code, message, exit_code, stdout, stderr } = describeError(error);
  const output = [stdout, stderr].filter((text) => text && typeof text === 'string').join('\n');
  return { code, message, exitCode: typeof exit_code === 'number' ? exit_code : undefined, output };
}

/** The one path that every tool call takes: validate, check access, run, record. */
async function dispatch(route: Route, tool: Tool, rawArguments: unknown): Promise<ToolResult> {
  keepTidy();
  const { session, catalog, signal, progress, through } = route;
  const call = new RunningCall({
    client: session.client.name(),
    caller: session.id,
    root: undefined,
    tool: tool.name,
    rawArguments: recordable(tool, rawArguments),
    findTurn: turnFinder(session),
  });
  // A call that is passed on has the row of the tool that takes it.
  const delegates = tool.effect === 'delegate';
  if (!delegates) call.begin();
  let passedOn = false;
  let { settings } = route;
  let workspace: Promise<Workspace> | undefined;
  let ongoing: Promise<Shortfall | undefined> | undefined;
  let failed: Shortfall | undefined;
  let isWatched = false;

  async function findWorkspace(): Promise<Workspace> {
    const found = await chooseWorkspace(session, session.client.roots, settings);
    if (call.root === undefined) call.note({ root: found.root });
    return found;
  }

  function onWait(place: keyof typeof WAITING | undefined): void {
    progress.waitFor(place && WAITING[place]);
    call.setWaiting(place !== undefined);
  }

  async function allow(intent: Intent): Promise<void> {
    if (context.onlyReads) refuseUnlessReading(tool, intent);
    const approval = await authorize(tool, intent, context, { gone: route.gone, onWait });
    if (approval) {
      // The user may have flipped a switch while the question was open.
      for (const each of [...through, tool]) requireSwitchedOn(each, call.root);
      call.note({ approval });
    }
    if (!delegates && !onlyReads(tool, intent)) call.beforeChanging({ required: changesWorkspace(intent) });
  }

  const context: ToolContext = {
    session,
    catalog,
    signal,
    progress: progress.report,
    workspace: () => (workspace ??= findWorkspace()),
    attributeTo(root) {
      call.note({ root });
      requireSwitchedOn(tool, root);
    },
    authorize: allow,
    onlyReads: through.some((router) => router.onlyReads),
    async checkpointed(work, locations) {
      if (isWatched) return work();
      isWatched = true;
      return checkpointed(session, call, work, locations).finally(() => (isWatched = false));
    },
    linkChange: (changeId) => call.note({ changeId }),
    reportShortfall: (error) => call.note({ error }),
    continuesAs: (work) => void (ongoing = work),
    dispatch(inner, innerArguments) {
      passedOn = delegates;
      const handedOn = delegates ? { settings } : { settings: undefined, onShortfall: undefined };
      return dispatch({ ...route, ...handedOn, through: [...through, tool] }, inner, innerArguments);
    },
  };
  const rootIfAny = async () => (await context.workspace().catch(() => undefined))?.root;

  try {
    settings ??= readSettings();
    if (isSwitchedOffAnywhere(tool.name, settings)) requireSwitchedOn(tool, await rootIfAny());
    const input = parseArguments(tool, rawArguments);
    const { effect, detail } = await intentOf(tool, input, context);
    const isAsked = effect === 'guarded' || effect === 'reveal';
    await allow({ effect, detail: isAsked ? (detail ?? JSON.stringify(input)) : undefined });
    const run = () => withSecretsMasked({ tool, effect, context }, () => tool.run(input, context));
    const result = await (tool.runsPrograms && changesWorkspace({ effect }) ? context.checkpointed(run) : run());
    if (call.shortfall)
      route.onShortfall?.({ code: call.shortfall.code, message: maskSecrets(call.shortfall.message).text });
    return passedOn ? result : { ...result, ...(await worktreeNote(input, rootIfAny)) };
  } catch (thrown) {
    const error = signal.aborted ? new DeckhandError('cancelled', 'The call was cancelled.', 'Call it again.') : thrown;
    failed = signal.aborted && session.closed.aborted ? INTERRUPTED : shortfallOf(error);
    if (failed.code === 'internal_error') console.error(error);
    throw error;
  } finally {
    if (!passedOn) {
      if (ongoing && !failed) void ongoing.then((shortfall) => call.end(shortfall));
      else call.end(failed);
      if (call.root === undefined) void rootIfAny();
    }
  }
}

/** Calls a tool by name. Never throws: a failure is an answer too. */
export async function callTool(
  { session, catalog }: Caller,
  name: string,
  rawArguments: unknown,
  signal: AbortSignal,
  requester: Requester = { progress: NO_PROGRESS },
): Promise<{ ok: true } | Failure> {
  try {
    const tool = await findTool(catalog, name);
    return {
      ok: true,
      ...(await dispatch({ ...requester, session, catalog, signal, through: [] }, tool, rawArguments)),
    };
  } catch (error) {
    return failure(error);
  }
}
