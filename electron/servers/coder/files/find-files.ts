import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod';
import { compareText } from '@/platform/text/strings';
import { defineTool } from '../../host/tool';
import { offsetField } from '../common/fields';
import { fileMetadata, statIfPresent } from '../common/file-errors';
import { fitting } from '../common/reply-size';
import { parseGlob, withGlobTimeLimit } from '../scan/glob';
import { dotted, globField, listFiles, scanErrors, scanFields, emptyHint } from '../scan/scope';

const MAX_FILES = 5000;
const BATCH = 2000;

const inputSchema = z.object({
  glob_pattern: globField.describe('A name such as *.ts, or a path from the root such as src/**/test_*.py'),
  exclude_pattern: globField.optional(),
  file_type: z.string().max(100).optional().describe('An extension such as .py'),
  min_size: z.int().min(0).optional().describe('In bytes'),
  max_size: z.int().min(0).optional().describe('In bytes'),
  sort_by: z.enum(['path', 'size', 'modified']).default('path'),
  descending: z.boolean().default(false).describe('With sort_by: largest or newest first'),
  include_metadata: z.boolean().default(false).describe('Give size and time with each path'),
  include_diagnostics: z.boolean().default(false).describe('Say how many files were looked at'),
  offset: offsetField,
  ...scanFields,
});

type Input = z.output<typeof inputSchema>;

/** As in `.gitignore`, a name with no slash also excludes folders of that name, at any depth. */
function exclusion(root: string, pattern: string | undefined): (path: string) => boolean {
  if (!pattern) return () => false;
  const patterns = /^!|\/./.test(pattern) ? [pattern] : [pattern, `**/${pattern.replace(/\/$/, '')}/**/*`];
  const globs = patterns.map((glob) => parseGlob(root, glob));
  return (path) => globs.some((glob) => glob.matches(path));
}

async function inBatches<Item>(items: Item[], work: (batch: Item[]) => void, signal: AbortSignal): Promise<void> {
  for (let start = 0; start < items.length; start += BATCH) {
    if (start > 0) await nextTurn(undefined, { signal });
    work(items.slice(start, start + BATCH));
  }
}

/** Filters and orders `paths`, which are sorted, by size and time. */
async function byStats(root: string, paths: string[], input: Input, signal: AbortSignal) {
  const { min_size = 0, max_size = Infinity, sort_by } = input;
  const files: ({ path: string } & ReturnType<typeof fileMetadata>)[] = [];
  const measure = (path: string): void => {
    const stats = statIfPresent(join(root, path));
    if (stats && stats.size >= min_size && stats.size <= max_size) files.push({ path, ...fileMetadata(stats) });
  };
  await inBatches(paths, (batch) => batch.forEach(measure), signal);
  if (sort_by === 'size') files.sort((a, b) => a.size_bytes - b.size_bytes);
  if (sort_by === 'modified') files.sort((a, b) => compareText(a.modified_time, b.modified_time));
  return input.include_metadata ? files : files.map(({ path }) => path);
}

export const findFiles = defineTool({
  name: 'find_files',
  description: 'Find files by name or glob pattern, size or time. Lists their paths.',
  keywords: `locate, filename, named, called, extension, suffix, wildcard, recursive, largest, smallest,
    newest, oldest, exist, megabytes, kilobytes, mb, kb, size, disk, touched, hour, day, week,
    recently modified, all files, where file, find files, file called, files ending, files starting,
    path of, how many files, large files, every file, which files, files matching, file named,
    list all files, find extension, where live, where located, all images, which folders, is there file,
    all images in, files changed in`.split(/,\s+/),
  input: inputSchema,
  example: { glob_pattern: '*.test.ts' },
  effect: 'read',
  async run(input, { workspace, signal }) {
    const { root } = await workspace();
    const glob = parseGlob(root, input.glob_pattern);
    const excluded = exclusion(root, input.exclude_pattern);
    const extension = input.file_type && input.file_type !== 'file' ? dotted(input.file_type) : '';
    const search = { scope: input, glob, args: ['--files'], signal };
    const { paths: candidates, cutShort, stderr } = await listFiles(root, search);

    const paths: string[] = [];
    const wanted = (path: string) => path.endsWith(extension) && glob.matches(path) && !excluded(path);
    await inBatches(candidates, (batch) => withGlobTimeLimit(() => paths.push(...batch.filter(wanted))), signal);
    paths.sort();
    const needsStats =
      input.include_metadata || input.sort_by !== 'path' || (input.min_size ?? input.max_size) !== undefined;
    const all: unknown[] = needsStats ? await byStats(root, paths, input, signal) : paths;
    if (input.descending) all.reverse();

    const files = fitting(all.slice(input.offset, input.offset + MAX_FILES));
    const next = input.offset + files.length < all.length ? input.offset + files.length : undefined;
    return {
      files,
      total: all.length,
      errors: scanErrors(stderr),
      incomplete: Boolean(cutShort ?? next),
      next_offset: next,
      hint: cutShort
        ? 'The scan ran out of time. Start the glob with a folder.'
        : all.length === 0
          ? emptyHint(input, input.glob_pattern, glob)
          : undefined,
      diagnostics: input.include_diagnostics ? { folder: glob.base || '.', candidates: candidates.length } : undefined,
    };
  },
});
