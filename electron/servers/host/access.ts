import { DeckhandError } from '@shared/errors';
import type { Approval, OnWait } from './approvals/request';
import { chooseWorkspace } from './choose-workspace';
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

/** Throws unless the call changes nothing. A tool's declared read-only use may still bring our own index up to date. */
export function requireReading(tool: Tool, { effect }: Intent): void {
  if (effect === 'read' || effect === 'reveal' || (effect === 'record' && tool.readOnlyUse)) return;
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
  onWait: OnWait,
): Promise<Approval | undefined> {
  const { effect, detail = '' } = intent;
  const changes = effect === 'edit' || effect === 'guarded';
  if (!changes && effect !== 'reveal') return undefined;
  const workspace = await context.workspace();
  if (changes && workspace.access === 'read') throw readOnly(tool, workspace);
  if (workspace.access === 'full' || effect === 'edit') return undefined;

  const { session, signal } = context;
  const { requestApproval } = await import('./approvals/request');
  const approval = await requestApproval(
    { root: workspace.root, tool: tool.name, detail },
    session.client,
    signal,
    onWait,
  );
  // The user may have lowered the level while the question was open.
  const now = await chooseWorkspace(session, session.client.roots);
  if (changes && now.access === 'read') throw readOnly(tool, now);
  return approval;
}
