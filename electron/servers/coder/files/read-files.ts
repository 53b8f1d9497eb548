import * as z from 'zod';
import type { ErrorCode } from '@shared/error-codes';
import { DeckhandError, describeError } from '@shared/errors';
import { confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import { excerpt } from '@/platform/text/excerpt';
import { maskingOf } from '../../host/masked-answers';
import { defineTool, type Intent, type ToolContext } from '../../host/tool';
import { encodingField, pathField } from '../common/fields';
import { fileMetadata, requireFile } from '../common/file-errors';
import { MAX_REPLY_LENGTH } from '../common/reply-size';
import { fileNamer } from '../secrets/file-names';
import { countLines } from '../text/lines';
import { isIso2022 } from '../text/unknown-encoding';
import { readPage } from './read-page';

/** Counting the lines of a larger file would cost more than reading a page of it. */
const MAX_COUNTED_BYTES = 64 * 1024 * 1024;

const line = z.int().min(1).optional();
const span = {
  start_line: line.describe('First line, counted from 1'),
  end_line: line.describe('Last line, included'),
  start_column: line.describe('To go on inside a very long line'),
};
const rangeSchema = z.object({ path: pathField, ...span, start: line, end: line });

const inputSchema = z.object({
  paths: z.array(pathField).max(100).default([]),
  line_ranges: z
    .array(rangeSchema)
    .max(100)
    .default([])
    .describe('Ranges by file; start and end are short for start_line and end_line'),
  ...span,
  line_numbers: z
    .boolean()
    .default(false)
    .describe('Start each line with its number and a tab, which are not in the file'),
  encoding: encodingField,
  include_metadata: z.boolean().default(false).describe('Also give size and time, and count the lines of a huge file'),
  reveal_secrets: z.boolean().default(false).describe('Show the values of masked secrets. The user is asked first'),
});

type Input = z.output<typeof inputSchema>;
type Range = z.output<typeof rangeSchema>;

function rangesOf({ paths, line_ranges, start_line, end_line, start_column }: Input): Range[] {
  const plain = (path: string): string => path.replace(/^\.\//, '');
  const ranges = paths.flatMap((path): Range[] => {
    const own = line_ranges.filter((range) => plain(range.path) === plain(path));
    return own.length > 0 ? own : [{ path, start_line, end_line, start_column }];
  });
  if (ranges.length + line_ranges.length > 0) return [...new Set([...ranges, ...line_ranges])];
  throw new DeckhandError('invalid_arguments', 'No file was named.', 'Pass paths, such as ["src/index.ts"].');
}

/** The person is shown where each path really leads. */
async function revealing(input: Input, context: ToolContext): Promise<Intent> {
  const { root } = await context.workspace();
  const paths = new Set(rangesOf(input).map(({ path }) => relativePosix(root, confine(root, path))));
  return {
    effect: 'reveal',
    detail: `Show the agent these files with their secrets:\n${[...paths].sort().join('\n')}`,
  };
}

async function readRange(range: Range, input: Input, maxLength: number, context: ToolContext) {
  const { root } = await context.workspace();
  const masking = maskingOf(context, 'content');
  const location = confine(root, range.path);
  const path = relativePosix(root, location);
  const stats = requireFile(root, location);
  const [start, end] = [range.start_line ?? range.start, range.end_line ?? range.end];
  const [startLine, endLine, startColumn] = [start ?? 1, end ?? Infinity, range.start_column ?? 1];
  if (startLine > endLine) throw new DeckhandError('invalid_range', 'start_line is after end_line.', 'Swap them.');

  const countAll = input.include_metadata || stats.size <= MAX_COUNTED_BYTES;
  const request = { path, location, encoding: input.encoding, startLine, startColumn, endLine, maxLength, countAll };
  const names = masking && fileNamer(root)(path, range.path);
  const { content, totalLines, next, hasSecrets } = await readPage(
    { ...request, names, isNumbered: input.line_numbers },
    context.signal,
  );
  if (masking && hasSecrets) masking.found = true;
  if (startLine > Math.max(1, totalLines ?? Infinity)) {
    throw new DeckhandError('out_of_range', `${path} has ${totalLines} lines.`, 'Ask for a range inside it.');
  }
  return {
    path,
    total_lines: totalLines,
    content,
    ...((start ?? end ?? next) && { applied_start: startLine, applied_end: startLine + countLines(content) - 1 }),
    ...(next && {
      content_truncated: true,
      next: { path, start_line: next.line, start_column: next.column > 1 ? next.column : undefined, end_line: end },
    }),
    metadata: input.include_metadata ? fileMetadata(stats) : undefined,
    warning: content.includes('\uFFFD')
      ? 'If \uFFFD stands for other characters, pass the encoding of the file.'
      : isIso2022(content)
        ? 'This looks like iso-2022-jp. If it is, pass that as the encoding.'
        : undefined,
  };
}

export const readFiles = defineTool({
  name: 'read_files',
  description: 'Read one or more text files of any size, whole or by ranges of lines. A long answer comes in pages.',
  keywords: `open, view, show, cat, head, tail, look, see, content, load, excerpt, print, section,
    line numbers, file contents, whole file, text of file, what file says, what in file, show lines,
    first lines, last lines, read file, open file, show file, inspect file, end of file, start of file,
    code in file, contents of file, line of file, lines of file, read log, read section,
    file looks like, top of file, log file, read source, read code,
    what does file contain`.split(/,\s+/),
  input: inputSchema,
  example: { paths: ['src/index.ts'], start_line: 1, end_line: 80 },
  effect: 'read',
  intent: (input, context) => (input.reveal_secrets ? revealing(input, context) : { effect: 'read' }),
  async run(input, context) {
    // Without a workspace the call fails as a whole.
    await context.workspace();
    const files = [];
    const errors: { path: string; error_code: ErrorCode; message: string; action: string }[] = [];
    let room = MAX_REPLY_LENGTH;
    for (const range of rangesOf(input)) {
      try {
        // A scrap of a line would be of no use, so a nearly full answer leaves the next file whole.
        const file = await readRange(range, input, room < 2000 ? 0 : room, context);
        room -= file.next ? room : file.content.length;
        files.push(file);
      } catch (error) {
        context.signal.throwIfAborted();
        const { code, message, action } = describeError(error);
        errors.push({ path: excerpt(range.path, 300), error_code: code, message: excerpt(message, 400), action });
      }
    }
    const [missed] = errors;
    if (missed) {
      const share = `${errors.length} of ${errors.length + files.length} could not be read. `;
      const message = (errors.length + files.length > 1 ? share : '') + missed.message;
      context.reportShortfall({ code: missed.error_code, message });
    }
    const paged = files.some(({ next }) => next);
    return { files, errors, hint: paged ? 'For the rest, pass each `next` in line_ranges.' : undefined };
  },
});
