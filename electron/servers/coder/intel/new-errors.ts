import { messageOf } from '@shared/errors';
import { runningServers } from '@/engine/running-servers';
import type { Write } from '@/history/changes/step';
import type { ToolContext } from '../../host/tool';

/** What a running language server says about an edit that has been written. With none, this is one look for a file. */
export async function newErrors(context: ToolContext, steps: Write[]): Promise<object | undefined> {
  const { root } = await context.workspace();
  try {
    const running = runningServers(root);
    if (running.length === 0) return undefined;
    return await (await import('./edit-errors')).editErrors(context, running, steps);
  } catch (error) {
    // The edit has been made, so its answer must not be an error.
    return { new_errors_note: `The language server could not check this edit: ${messageOf(error)}` };
  }
}
