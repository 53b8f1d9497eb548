import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { type Change, latestChange } from '@/history/changes/journal';
import { confineEntry, confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import { defineTool } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { changedPaths } from '../changes/steps';
import { planUndo } from '../changes/undo';
import { pathField } from '../common/fields';
import { fitting } from '../common/reply-size';

function latestOf(root: string, caller: string | undefined, path: string | undefined): Change | undefined {
  if (!path) return latestChange(root, { caller });
  const touching = (location: string) => latestChange(root, { caller, path: relativePosix(root, location) });
  return touching(confineEntry(root, path)) ?? touching(confine(root, path));
}

/** Only this connection's changes count: another agent, or another window of the same client, may be at work here. */
function ownLatestChange(root: string, caller: string, path: string | undefined): number {
  const own = latestOf(root, caller, path);
  if (own) return own.id;
  const other = latestOf(root, undefined, path);
  const latest = other ? ` The latest is ${other.id}: ${other.tool} by ${other.client}, at ${other.at}.` : '';
  throw new DeckhandError(
    'nothing_to_undo',
    `This connection has made no change ${path ? `to ${path}` : 'in this workspace'} that can be undone.${latest}`,
    'To undo a change from before a reconnection, or one that the user names, pass its change_id.',
  );
}

export const undoEdit = defineTool({
  name: 'undo_edit',
  description:
    'Undo a whole change made by these tools: an edit, a new file, a move or a deletion. ' +
    'Refuses if a file has changed since. Undoing an undo redoes.',
  keywords: `redo, mistake, accidentally, oops, undelete, back, wrong, original, reapply, undo edit,
    undo last, undo just, undo delete, last change, previous version, as it was, how it was, never mind,
    didn't mean, undo that, undo it,
    previous call, last call, broke file`.split(/,\s+/),
  input: z.object({
    change_id: z
      .int()
      .min(1)
      .optional()
      .describe('From the answer of the change; by default the latest of this connection'),
    path: pathField.optional().describe('Without change_id: your latest change that touched this file'),
  }),
  example: { change_id: 12 },
  effect: 'edit',
  async run({ change_id, path }, context) {
    const { root } = await context.workspace();
    const id = change_id ?? ownLatestChange(root, context.session.id, path);
    const { steps, changeId } = await changeFiles(context, { tool: 'undo_edit', undoes: id }, () => planUndo(id, root));
    const paths = changedPaths(steps);
    return {
      change_id: changeId,
      undone_change_id: id,
      restored_files: fitting(paths, 8000),
      restored_count: paths.length,
    };
  },
});
