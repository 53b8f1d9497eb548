import * as z from 'zod';
import { encodingField, includeDiffField, offsetField, pathField, summaryField } from '../common/fields';

const NAVIGATION = [
  'search_code',
  'get_symbol',
  'find_references',
  'find_definition',
  'find_implementations',
  'find_callers',
  'diagnostics',
  'outline',
  'repo_map',
] as const;
export const SYMBOL_EDITS = ['replace_symbol', 'insert_before_symbol', 'insert_after_symbol'] as const;

export const intelInput = z.object({
  action: z.enum(['index', 'navigate', ...NAVIGATION, ...SYMBOL_EDITS, 'rename_symbol']),
  navigate_action: z.enum(NAVIGATION).optional().describe('With navigate; the same as giving it as the action'),
  query: z.string().max(1000).optional().describe('For search_code, or to focus repo_map'),
  symbol: z.string().max(1000).optional().describe('A name, or a dotted one such as Cart.total'),
  file_path: pathField
    .optional()
    .describe("The file for outline or diagnostics, the symbol's file, or a folder to keep to"),
  line: z
    .int()
    .min(1)
    .optional()
    .describe('A line of the symbol, to choose among overloads, or of a use of it in file_path'),
  body: z.string().optional().describe('The whole new source, indented as in the file'),
  new_name: z.string().max(200).optional().describe('For rename_symbol'),
  dry_run: z.boolean().default(false).describe('Show what rename_symbol would change'),
  force: z.boolean().default(false).describe('Rename even if some uses cannot be resolved, or errors come of it'),
  limit: z
    .int()
    .min(1)
    .max(500)
    .optional()
    .describe('By default 10 for search_code, which gives at most 50, otherwise 100'),
  offset: offsetField,
  max_tokens: z.int().min(100).max(15_000).default(2000).describe('The size of repo_map'),
  auto_index: z.boolean().default(true).describe('Bring the index up to date first'),
  exclude_dirs: z.array(pathField).max(100).default([]).describe('Folders to leave out of the answer'),
  summary: summaryField,
  include_diff: includeDiffField,
  encoding: encodingField,
});

export type IntelInput = z.output<typeof intelInput>;
