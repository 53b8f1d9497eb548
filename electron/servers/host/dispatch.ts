import { DeckhandError, describeError, type Failure, failure } from '@shared/errors';
import { authorize, requireReading } from './access';
import { recordActivity, type ToolCall } from './activity';
import { chooseWorkspace } from './choose-workspace';
import { findTool } from './find-tool';
import { withSecretsMasked } from './masked-answers';
import { NO_PROGRESS, type Progress } from './progress';
import type { Session, Workspace } from './session';
import type { Tool, ToolContext, ToolResult } from './tool';
import { parseArguments } from './tool-arguments';
import { isSwitchedOffAnywhere, switchedOff } from './tool-switches';

const WAITING = { panel: 'Waiting for approval in the Deckhand panel', client: 'Waiting for approval' };

function recordable({ recordedArguments }: Tool, rawArguments: unknown): unknown {
  if (!recordedArguments) return rawArguments;
  return Object.fromEntries(Object.entries(rawArguments ?? {}).filter(([name]) => recordedArguments.includes(name)));
}

/** The one path that every tool call takes: validate, check access, run, record. */
async function dispatch(
  session: Session,
  tool: Tool,
  rawArguments: unknown,
  signal: AbortSignal,
  progress: Progress,
  onlyReads = false,
): Promise<ToolResult> {
  const startedAt = performance.now();
  const call: Omit<ToolCall, 'durationMs'> = {
    client: session.client.name(),
    root: undefined,
    tool: tool.name,
    rawArguments: recordable(tool, rawArguments),
  };
  let workspace: Promise<Workspace> | undefined;
  let passedOn = false;

  const context: ToolContext = {
    session,
    signal,
    progress: progress.report,
    workspace: () => (workspace ??= chooseWorkspace(session, session.client.roots)),
    attributeTo(project) {
      call.root = project;
      requireSwitchedOn(project);
    },
    async authorize(intent) {
      if (onlyReads) requireReading(tool, intent);
      const approval = await authorize(tool, intent, context, (place) => progress.waitFor(place && WAITING[place]));
      call.approval = approval ?? call.approval;
    },
    linkChange: (changeId) => void (call.changeId = changeId),
    reportShortfall: ({ code, message }) => void (call.error = { code, message, action: '' }),
    dispatch(inner, innerArguments) {
      passedOn = tool.effect === 'delegate';
      return dispatch(session, inner, innerArguments, signal, progress, onlyReads || tool.onlyReads);
    },
  };

  function requireSwitchedOn(root: string | undefined): void {
    const refusal = switchedOff(tool.name, root);
    if (refusal) throw refusal;
  }

  async function record(durationMs: number): Promise<void> {
    call.root ??= (await context.workspace().catch(() => undefined))?.root;
    recordActivity({ ...call, durationMs });
  }

  try {
    if (isSwitchedOffAnywhere(tool.name)) requireSwitchedOn((await context.workspace().catch(() => undefined))?.root);
    const input = parseArguments(tool, rawArguments);
    const { effect, detail } = (await tool.intent?.(input, context)) ?? { effect: tool.effect };
    const isAsked = effect === 'guarded' || effect === 'reveal';
    await context.authorize({ effect, detail: isAsked ? (detail ?? JSON.stringify(input)) : undefined });
    return await withSecretsMasked({ tool, effect, context }, () => tool.run(input, context));
  } catch (thrown) {
    const error = signal.aborted ? new DeckhandError('cancelled', 'The call was cancelled.', 'Call it again.') : thrown;
    call.error = describeError(error);
    if (call.error.code === 'internal_error') console.error(error);
    throw error;
  } finally {
    if (!passedOn) void record(performance.now() - startedAt);
  }
}

/** Calls a tool by name. Never throws: a failure is an answer too. */
export async function callTool(
  session: Session,
  name: string,
  rawArguments: unknown,
  signal: AbortSignal,
  progress = NO_PROGRESS,
): Promise<{ ok: true } | Failure> {
  try {
    const tool = await findTool(session.definition, name);
    return { ok: true, ...(await dispatch(session, tool, rawArguments, signal, progress)) };
  } catch (error) {
    return failure(error);
  }
}
