import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { sizeOf, type Write } from '@/history/changes/step';
import { defineTool } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { movableEntry } from '../changes/movable';
import { isFolderStep, MAX_CHANGE_BYTES, readEntry, tooLarge } from '../changes/steps';
import { pathField, summaryField } from '../common/fields';

const MAX_ENTRIES = 5000;

function planDeletion(root: string, requestedPath: string, recursive: boolean): { steps: Write[]; path: string } {
  const top = movableEntry(root, requestedPath);
  const steps: Write[] = [];
  let bytes = 0;
  function add(path: string): void {
    const step = { path, before: readEntry(root, path) };
    if (!step.before) {
      throw new DeckhandError(
        'invalid_path',
        `${path} has gone, or its name is not UTF-8.`,
        'Use terminal_exec for it.',
      );
    }
    const names = isFolderStep(step) ? readdirSync(join(root, path)) : [];
    if (names.length > 0 && !recursive) {
      throw new DeckhandError(
        'not_empty',
        `${path} is a folder with files in it.`,
        'Pass recursive to delete them too.',
      );
    }
    for (const name of names) add(`${path}/${name}`);
    if ((bytes += sizeOf(step)) > MAX_CHANGE_BYTES) throw tooLarge(top, MAX_CHANGE_BYTES);
    if (steps.push(step) <= MAX_ENTRIES) return;
    throw new DeckhandError(
      'too_many_files',
      `${top} holds over ${MAX_ENTRIES} entries, more than can be kept for undo.`,
      'Delete it with a command through terminal_exec.',
    );
  }
  add(top);
  return { steps, path: top };
}

export const deleteFile = defineTool({
  name: 'delete_file',
  description: 'Delete a file, link or folder. undo_edit brings it back.',
  keywords: `rm, folder, leftover, obsolete, unwanted, temp, stale, junk, delete file, delete folder`.split(/,\s+/),
  input: z.object({
    path: pathField,
    recursive: z.boolean().default(false).describe('Needed for a folder that is not empty'),
    summary: summaryField,
  }),
  example: { path: 'src/old.ts' },
  effect: 'edit',
  async run({ path: requestedPath, recursive, summary }, context) {
    const { root } = await context.workspace();
    const plan = () => planDeletion(root, requestedPath, recursive);
    const { path, steps, changeId } = await changeFiles(context, { tool: 'delete_file', summary }, plan);
    return { change_id: changeId, path, deleted_files: steps.filter((step) => !isFolderStep(step)).length };
  },
});
