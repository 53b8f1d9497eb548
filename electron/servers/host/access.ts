import type { Approval } from '@shared/access';
import { DeckhandError } from '@shared/errors';
import { chooseWorkspace } from './choose-workspace';
import type { Asking } from './request-approval';
import type { Workspace } from './session';
import type { Intent, Tool, ToolContext } from './tool';

function readOnly({ name }: Tool, { root, added }: Workspace): DeckhandError {
  const state = added ? 'has access level read' : 'was never added to Deckhand, so it is read-only';
  return new DeckhandError(
    'access_denied',
    `This call of ${name} is not allowed: ${root} ${state}.`,
    `Ask the user to allow it in the Deckhand panel, or with \`deckhand workspace add "${root}" --access ask\`.`,
  );
}

export const changesWorkspace = ({ effect }: Intent): boolean => effect === 'edit' || effect === 'guarded';

/** A tool's declared read-only use may still bring our own index up to date. */
export const onlyReads = ({ readOnlyUse }: Tool, { effect }: Intent): boolean =>
  effect === 'read' || effect === 'reveal' || (effect === 'record' && readOnlyUse !== undefined);

export function refuseUnlessReading(tool: Tool, intent: Intent): void {
  if (onlyReads(tool, intent)) return;
  throw new DeckhandError(
    'not_read_only',
    `This call of ${tool.name} does more than read, so it was not run.`,
    'Call it with invoke_tool.',
  );
}

/** Returns if the access level or the user allows the call, and throws the way to allow it if not. */
export async function authorize(
  tool: Tool,
  intent: Intent,
  context: ToolContext,
  asking: Pick<Asking, 'gone' | 'onWait'>,
): Promise<Approval | undefined> {
  const { effect, detail = '', isAlwaysAsked } = intent;
  const changes = changesWorkspace(intent);
  if (!changes && effect !== 'reveal') return undefined;
  const workspace = await context.workspace();
  if (changes && workspace.access === 'read') throw readOnly(tool, workspace);
  if ((workspace.access === 'full' && !isAlwaysAsked) || effect === 'edit') return undefined;

  const { session, signal } = context;
  const { root } = workspace;
  const { requestApproval } = await import('./request-approval');
  const action = { root, tool: tool.name, detail, reveals: !changes, isAlwaysAsked };
  const approval = await requestApproval(action, { ...asking, session, signal });
  // The user may have lowered the level, or removed the workspace, while the question was open.
  const now = await chooseWorkspace({ ...session, options: { root } }, session.client.roots);
  if (changes && now.access === 'read') throw readOnly(tool, now);
  return approval;
}
