import { resolve } from 'node:path';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { defineTool } from '../../host/tool';
import { plannedOnce } from '../commands/planned';
import { timeoutField } from '../commands/process-fields';
import { pathField, summaryField } from '../common/fields';
import { existingLocation } from '../common/locations';
import { codeFormatLint } from './code-format-lint';
import { intentOf } from './step';
import { planStyle } from './style-plan';
import { runStyle } from './style-run';

const input = z.object({
  path: pathField.describe('A file, or a folder together with specific_file or all_files'),
  specific_file: pathField.optional().describe('Relative to the folder'),
  all_files: z.boolean().default(false),
  summary: summaryField,
  timeout_ms: timeoutField(120_000),
});

const plan = plannedOnce(async ({ path, specific_file, all_files }: z.output<typeof input>, context) => {
  const { location, isFolder } = existingLocation((await context.workspace()).root, path);
  if (isFolder && !specific_file && !all_files) {
    throw new DeckhandError('missing_scope', `${path} is a folder.`, 'Add specific_file, or all_files for all of it.');
  }
  return planStyle(
    { paths: [isFolder && specific_file ? resolve(location, specific_file) : location], fix: true },
    context,
  );
});

export const codePolish = defineTool({
  name: 'code_polish',
  description:
    "Format code and apply safe lint fixes with the project's own tools. " +
    'Returns the diffs and the findings that remain; undo_edit takes it back.',
  keywords: `format, formatter, reformat, tidy, beautify, prettify, prettier, indentation, whitespace,
    neat, black, gofmt, rustfmt, consistent, autoformat, automatically, pretty, spacing, clean up,
    format code, format file, sort imports, fix formatting, apply formatter, apply style, make style,
    auto format`.split(/,\s+/),
  input,
  example: { path: 'src/cart.ts' },
  effect: 'guarded',
  runsPrograms: true,
  intent: async (given, context) => intentOf((await plan(given, context)).steps),
  availability: codeFormatLint.availability,
  run: async (given, context) =>
    runStyle(context, await plan(given, context), { ...given, fix: true, tool: 'code_polish' }),
});
