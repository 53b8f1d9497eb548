import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { relativePosix } from '@/platform/files/paths';
import { isOtherWorktree } from '@/platform/project-files/other-worktrees';
import { compareText } from '@/platform/text/strings';
import { defineTool } from '../../host/tool';
import { offsetField, pathField } from '../common/fields';
import { existingLocation } from '../common/locations';
import { fitting, MAX_REPLY_LENGTH } from '../common/reply-size';

export const listDir = defineTool({
  name: 'list_dir',
  description: 'List the files and folders directly inside a folder, hidden and ignored ones included.',
  keywords: `ls, folder, browse, explore, tree, entries, subfolders, children, root, under, inside,
    top level, folder contents, what in folder, list folder, show folder, files in folder, files are in,
    inside folder, into folder, under folder, folder contains, folder holds`.split(/,\s+/),
  input: z.object({ path: pathField.default('.'), offset: offsetField }),
  example: { path: 'src' },
  effect: 'read',
  async run({ path, offset }, context) {
    const { root } = await context.workspace();
    const { location, isFolder } = existingLocation(root, path);
    if (!isFolder) throw new DeckhandError('not_a_directory', `${path} is not a folder.`, 'Use read_files.');

    const entries = (await readdir(location, { withFileTypes: true })).sort((a, b) => compareText(a.name, b.name));
    const { length } = fitting(
      entries.slice(offset).map(({ name }) => name),
      MAX_REPLY_LENGTH / 2,
    );
    const [files, directories, links]: [string[], string[], string[]] = [[], [], []];
    for (const entry of entries.slice(offset, offset + length)) {
      (entry.isSymbolicLink() ? links : entry.isDirectory() ? directories : files).push(entry.name);
    }
    const worktrees = directories.filter((name) => isOtherWorktree(root, join(location, name)));
    return {
      path: relativePosix(root, location) || '.',
      files,
      directories,
      links: links.length > 0 ? links : undefined,
      other_worktrees: worktrees.length > 0 ? worktrees : undefined,
      errors: [],
      next_offset: offset + length < entries.length ? offset + length : undefined,
    };
  },
});
