import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import type { Move, Step } from '@/history/changes/step';
import { confineEntry } from '@/platform/files/confine';
import { endsInSeparator, isInside, relativePosix } from '@/platform/files/paths';
import { defineTool } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { movableEntry } from '../changes/movable';
import { digestOf, entryStats, readEntry, requireFolderAbove } from '../changes/steps';
import { pathField, summaryField } from '../common/fields';

const inputSchema = z.object({
  source: pathField,
  destination: pathField.describe('The whole new path, name included'),
  overwrite: z.boolean().default(false).describe('Replace a file at the destination'),
  summary: summaryField,
});

/** NTFS numbers are too large for a double, which would make neighbouring files look like one. */
const inodeOf = (path: string): bigint => lstatSync(path, { bigint: true }).ino;

function planMove(root: string, input: z.output<typeof inputSchema>): { steps: Step[]; move: Move } {
  const from = movableEntry(root, input.source);
  const [source, target] = [join(root, from), confineEntry(root, input.destination)];
  const path = relativePosix(root, target);
  requireFolderAbove(root, target);
  const taken = entryStats(target);
  if (isInside(source, target) || (taken && inodeOf(target) === inodeOf(source))) {
    throw new DeckhandError(
      'invalid_path',
      `${path} is ${from} itself, or lies inside it.`,
      'Choose another destination. To change only the case or spelling of a name, move it by way of a third name.',
    );
  }
  if (taken?.isDirectory() || (endsInSeparator(input.destination) && !entryStats(source)?.isDirectory())) {
    throw new DeckhandError(
      'already_exists',
      `${input.destination} names a folder.`,
      'Add the new name to the destination.',
    );
  }
  if (taken && !input.overwrite) {
    throw new DeckhandError('already_exists', `${path} already exists.`, 'Choose another name, or pass overwrite.');
  }
  const move = { from, path, digest: digestOf(source) };
  return { steps: taken ? [{ path, before: readEntry(root, path) }, move] : [move], move };
}

export const moveFile = defineTool({
  name: 'move_file',
  description: 'Move or rename a file or folder. Missing folders are created; imports are not updated.',
  keywords: `mv, folder, reorganise, reorganize, rename file, rename folder, another folder, file name,
    change extension, folder name, call file, move file, move to, file rename, put in folder,
    files into folder, edit file name,
    put file under, put file into`.split(/,\s+/),
  input: inputSchema,
  example: { source: 'src/util.ts', destination: 'src/text/wrap.ts' },
  effect: 'edit',
  async run(input, context) {
    const { root } = await context.workspace();
    const about = { tool: 'move_file', summary: input.summary };
    const { move, steps, changeId } = await changeFiles(context, about, () => planMove(root, input));
    return { change_id: changeId, source: move.from, destination: move.path, overwritten: steps.length > 1 };
  },
});
