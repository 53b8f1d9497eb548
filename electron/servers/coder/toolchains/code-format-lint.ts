import * as z from 'zod';
import { defineTool } from '../../host/tool';
import { plannedOnce } from '../commands/planned';
import { timeoutField } from '../commands/process-fields';
import { pathField, summaryField } from '../common/fields';
import { availabilityOf } from './choose';
import { STYLERS } from './recipes/stylers';
import { intentOf } from './step';
import { planStyle } from './style-plan';
import { runStyle } from './style-run';

const LANGUAGE_FILES = {
  auto: undefined,
  python: /\.pyi?$/,
  javascript: /\.[cm]?[jt]sx?$/,
  text: /\.(json[c5]?|s?css|less|mdx?|html?|ya?ml)$/,
};

const input = z.object({
  paths: z.array(pathField).min(1).max(1000).describe('Files or folders'),
  fix: z.boolean().default(false).describe('Rewrite the files; undo_edit takes it back'),
  language: z.enum(['auto', 'python', 'javascript', 'text']).default('auto').describe('Only the files of this kind'),
  config_file: pathField.optional().describe("In place of the project's, for the tool whose name it bears"),
  ignore: z
    .array(z.string().regex(/^[\w-]+$/))
    .max(100)
    .optional()
    .describe('Ruff rules'),
  severity: z.enum(['all', 'error', 'warning']).default('all').describe('The findings to list'),
  summary: summaryField,
  timeout_ms: timeoutField(120_000),
});

const plan = plannedOnce((given: z.output<typeof input>, context) =>
  planStyle({ ...given, only: LANGUAGE_FILES[given.language] }, context),
);

export const codeFormatLint = defineTool({
  name: 'code_format_lint',
  description:
    "Lint files and check their formatting with the project's own tools, and fix them if asked. " +
    'Knows ESLint, Biome, Prettier, Ruff, Black, gofmt, rustfmt and dotnet format.',
  keywords: `linter, style, violations, rules, pep8, flake8, autofix, eslint, ruff, code style,
    check formatting, unused imports, style guide, fix lint, lint errors, lint warnings, is formatting,
    is formatted, formatting issues, style problems, check style, coding standards`.split(/,\s+/),
  input,
  example: { paths: ['src'] },
  effect: 'guarded',
  runsPrograms: true,
  intent: async (given, context) => intentOf((await plan(given, context)).steps),
  availability: ({ root }) => availabilityOf(root, STYLERS, { files: [], fix: false }),
  run: async (given, context) => runStyle(context, await plan(given, context), { ...given, tool: 'code_format_lint' }),
});
