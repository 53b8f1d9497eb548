import { forgetOldConversations, noteReminder, wasRemindedLately } from './conversation';
import type { HookCall } from './hook-call';
import { reminderFor } from './reminder';

/** Each reminder costs a call of the model, and the session's record covers the time between two. */
export async function stop(call: HookCall): Promise<string | undefined> {
  if (wasRemindedLately(call.conversation)) return undefined;
  const roots = await (await import('./unsaved')).unsavedRoots(call);
  if (roots.length === 0) return undefined;
  noteReminder(call.conversation);
  forgetOldConversations();
  return reminderFor(roots);
}
