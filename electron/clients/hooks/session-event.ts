import type { Happening, SessionEvent } from '@shared/session-events';
import type { Payload } from '../common/hooks-description';
import type { HookEvent } from '../common/launch';
import type { HookCall } from './hook-call';

/** A subagent's tools and questions are its parent's. Its request, words, plan and end are not. */
function concernsParent(happening: Happening): boolean {
  if (happening.kind === 'progress') return !happening.words && !happening.plan;
  return ['before-tool', 'after-tool', 'question'].includes(happening.kind);
}

/** What the record should learn from a hook, if anything. */
export function sessionEvent(call: HookCall, event: HookEvent, payload: Payload): SessionEvent | undefined {
  const { runner, conversation, folders, transcriptPath: path } = call;
  // Handoff's hooks tell too little, and a payload without an id would mix all of a client's sessions.
  if (call.isFromHandoff || conversation === call.client || folders.length === 0) return undefined;
  const happening = runner.hooks?.readers?.[event]?.(payload);
  if (!happening || (call.isSubagent && !concernsParent(happening))) return undefined;
  const format = runner.hooks?.transcriptFormat;
  const transcript = format && path && !call.isSubagent ? { format, path } : undefined;
  return { ...happening, client: runner.id, conversation, folders, transcript };
}
