import { dirname } from 'node:path';
import * as z from 'zod';
import { DeckhandError, failure } from '@shared/errors';
import type { Entry } from '@/history/changes/step';
import { confine } from '@/platform/files/confine';
import { endsInSeparator, relativePosix } from '@/platform/files/paths';
import { findTool } from '../../host/find-tool';
import { maskingOf } from '../../host/masked-answers';
import { defineTool, type ToolContext } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { displayText } from '../changes/diff';
import type { TextWrite } from '../changes/open-file';
import { reportFiles } from '../changes/report';
import { NO_BYTES, readEntry, requireFolderAbove } from '../changes/steps';
import { openText } from '../changes/text-file';
import { encodingField, includeDiffField, pathField, summaryField } from '../common/fields';
import { notAFile, statIfPresent } from '../common/file-errors';
import { newErrors } from '../intel/new-errors';
import { fileNamer } from '../secrets/file-names';
import { bomEncoding } from '../text/encodings';
import { spliceKeepingLineEnds, withLf } from '../text/lines';

const inputSchema = z.object({
  path: pathField,
  content: z.string().default(''),
  summary: summaryField,
  overwrite: z.boolean().default(false).describe('Replace an existing file, which keeps its BOM, line ends and mode'),
  create_parents: z.boolean().default(true),
  permissions: z
    .union([z.string(), z.int()])
    .optional()
    .describe('Octal text such as "0755", or the number it stands for'),
  backup: z.boolean().default(false).describe('Keep the old content in PATH.bak'),
  format_content: z.boolean().default(false).describe('Then run code_polish on the file'),
  post_process_python: z.boolean().default(false).describe('The same, for a Python file only'),
  include_diff: includeDiffField,
  encoding: encodingField,
});

type Input = z.output<typeof inputSchema>;

function parseMode(permissions: string | number): number {
  const mode = typeof permissions === 'number' ? permissions : Number(`0o${permissions.replace(/^0o/, '')}`);
  if (mode >= 0 && mode <= 0o777) return mode;
  throw new DeckhandError(
    'invalid_permissions',
    'permissions is not a mode from 0 to 0777.',
    'Pass text such as "0644".',
  );
}

/** `read_files` shows neither BOM nor CR, so content written back would lose them unless they are kept here. */
async function encodeLike(path: string, old: Buffer, { content, encoding }: Input): Promise<Buffer> {
  const oldText = displayText(old);
  const keepsEncoding = oldText !== undefined && (!encoding || bomEncoding(old));
  const { encode } = await openText(path, keepsEncoding ? old : NO_BYTES, encoding);
  if (!oldText || content.includes('\r\n')) return encode(content);
  return encode(spliceKeepingLineEnds(oldText, [{ start: 0, end: withLf(oldText).length, text: content }]));
}

function readRegularFile(root: string, path: string): Entry | undefined {
  const entry = readEntry(root, path);
  if (entry && entry.kind !== 'file') throw notAFile(path);
  return entry;
}

async function planFile(
  root: string,
  input: Input,
  isMasked: boolean,
): Promise<{ steps: TextWrite[]; written: TextWrite }> {
  const location = confine(root, input.path);
  const path = relativePosix(root, location);
  if (endsInSeparator(input.path)) throw notAFile(input.path);
  requireFolderAbove(root, location);
  const before = readRegularFile(root, path);
  if (before && !input.overwrite) {
    throw new DeckhandError(
      'already_exists',
      `${path} already exists.`,
      'Change it with apply_edits, or pass overwrite.',
    );
  }
  if (!input.create_parents && !statIfPresent(dirname(location))) {
    throw new DeckhandError('parent_missing', `The folder of ${path} does not exist.`, 'Pass create_parents: true.');
  }
  const mode = input.permissions === undefined ? before?.mode : parseMode(input.permissions);
  const bytes = await encodeLike(path, before?.bytes ?? NO_BYTES, input);
  const names = isMasked ? fileNamer(root)(path, input.path) : undefined;
  const written: TextWrite = { path, before, after: { kind: 'file', bytes, mode }, names };
  if (!before || !input.backup) return { steps: [written], written };
  const backup = { path: `${path}.bak`, before: readRegularFile(root, `${path}.bak`), after: before };
  return { steps: [backup, written], written };
}

/** A formatter is project code with an access check of its own. The file is written whatever becomes of it. */
async function polish(path: string, context: ToolContext): Promise<object> {
  try {
    return await context.dispatch(await findTool(context.catalog, 'code_polish'), { path });
  } catch (error) {
    return failure(error);
  }
}

export const createFile = defineTool({
  name: 'create_file',
  description: 'Create a file with the given content, or overwrite one. Missing folders are created.',
  keywords: `write, new, save, add, make, touch, script, mkdir, empty, stub, dump, blank, placeholder,
    new folder, create folder, make folder, new file, create file, write file, save to, save as,
    from scratch, save in file, create module, create component, create class, new module, new test,
    new component`.split(/,\s+/),
  input: inputSchema,
  example: { path: 'src/tax.ts', content: 'export const tax = 0.2;\n' },
  effect: 'edit',
  async run(input, context) {
    const { root } = await context.workspace();
    const about = { tool: 'create_file', summary: input.summary };
    const masking = maskingOf(context);
    const { written, changeId } = await changeFiles(context, about, () => planFile(root, input, Boolean(masking)));
    const { files, warning } = await reportFiles([written], input.include_diff, masking);
    const formats = input.format_content || (input.post_process_python && written.path.endsWith('.py'));
    return {
      change_id: changeId,
      ...files[0],
      created: !written.before,
      overwritten: Boolean(written.before),
      warning,
      polish: formats ? await polish(written.path, context) : undefined,
      ...(changeId && (await newErrors(context, [written]))),
    };
  },
});
