import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { defineTool } from '../../host/tool';
import { excerpt, fitting } from '../reply-size';
import { FirstMatches } from '../scan/first-matches';
import { parseGlob, withGlobTimeLimit } from '../scan/glob';
import { dotted, globField, scanErrors, scanFields, searchFiles, emptyHint } from '../scan/scope';

const MAX_LINE_BYTES = 500;
const MAX_OFFSET = 10_000;
/** More than this never fit in one answer. */
const MAX_PAGE = 2000;

/** Look-around and back-references. As a general fallback, PCRE2 would take a line break and silently find nothing. */
const NEEDS_PCRE2 = /\(\?(<?[=!]|P=)|\\[1-9]/;

const inputSchema = z.object({
  query: z
    .string()
    .min(1)
    .max(10_000)
    .regex(/^[^\0]*$/, 'must not hold a NUL')
    .describe('Matched against one line at a time'),
  is_regex: z.boolean().default(true),
  path_glob: globField
    .optional()
    .describe('Only files that match, such as *.ts or src/**; here * also crosses folders'),
  extensions: z.array(z.string().min(1).max(100)).max(100).optional().describe('Such as ["ts", "tsx"]'),
  max_results: z.int().min(1).max(10_000).default(100),
  context_lines: z.int().min(0).max(10).default(0),
  case_insensitive: z.boolean().default(false),
  offset: z.int().min(0).max(MAX_OFFSET).default(0).describe('The next_offset of the previous answer'),
  ...scanFields,
});

function searchArguments(input: z.output<typeof inputSchema>, wanted: number): string[] {
  return [
    '--heading',
    '--null',
    '--line-number',
    '--crlf',
    '--no-context-separator',
    `--context=${input.context_lines}`,
    // One more shows that there are more, and keeps the count of a huge log from costing memory.
    `--max-count=${Math.max(wanted + 1, 1000)}`,
    `--max-columns=${MAX_LINE_BYTES}`,
    '--max-columns-preview',
    ...(input.is_regex ? (NEEDS_PCRE2.test(input.query) ? ['--pcre2'] : []) : ['--fixed-strings']),
    ...(input.case_insensitive ? ['--ignore-case'] : []),
    `--regexp=${input.query}`,
  ];
}

function invalidQuery(query: string, stderr: string): DeckhandError {
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, '').split('\n', 1)[0];
  const action = /\n|\\n/.test(query)
    ? 'Search for one line, and pass context_lines to see the next.'
    : 'Correct the pattern, or pass is_regex: false to search for the text as it is.';
  return new DeckhandError('invalid_regex', `The query cannot be used: ${excerpt(cause ?? '', 300)}.`, action);
}

export const searchText = defineTool({
  name: 'search_text',
  description:
    'Search the contents of files for text or a regular expression. Returns matching lines, ordered by path.',
  keywords: [
    'grep',
    'ripgrep',
    'rg',
    'regex',
    'find',
    'string',
    'word',
    'phrase',
    'contain',
    'mention',
    'occurrence',
    'todo',
    'codebase',
    'look for',
    'find text',
    'appear',
  ],
  input: inputSchema,
  example: { query: 'TODO|FIXME', path_glob: '*.ts' },
  effect: 'read',
  async run(input, { workspace, signal }) {
    const { root } = await workspace();
    const { offset, max_results, path_glob } = input;
    const glob = path_glob === undefined ? undefined : parseGlob(root, path_glob, true);
    const extensions = input.extensions?.length ? input.extensions.map(dotted) : [''];
    const inScope = (path: string) =>
      extensions.some((ending) => path.endsWith(ending)) && glob?.matches(path) !== false;
    const wanted = offset + Math.min(max_results, MAX_PAGE);
    const found = new FirstMatches(wanted, input.context_lines, inScope);
    const take = (text: string): void => (glob ? withGlobTimeLimit(() => found.add(text)) : found.add(text));

    const args = searchArguments(input, wanted);
    const { cutShort, stderr, exitCode } = await searchFiles(root, { scope: input, glob, args, signal }, take);
    if (exitCode === 2 && /^rg: (regex |the literal|compiled regex|PCRE2|pattern)/.test(stderr)) {
      throw invalidQuery(input.query, stderr);
    }
    // The last file has no empty line after it.
    take('\n');
    const matches = fitting(found.from(offset));
    const end = offset + matches.length;
    const omitted = Math.max(0, found.total - end);
    const reason = matches.length < max_results ? 'reply_size' : 'max_results';
    return {
      matches,
      truncated: Boolean(cutShort) || omitted > 0,
      truncation_reason: cutShort ?? (omitted > 0 ? reason : undefined),
      total_matches_seen: found.total,
      omitted_count: omitted,
      next_offset: omitted > 0 && end <= MAX_OFFSET ? end : undefined,
      errors: scanErrors(stderr),
      hint:
        cutShort || end > MAX_OFFSET
          ? 'Narrow the search with path_glob.'
          : found.total === 0
            ? emptyHint(input, path_glob, glob)
            : undefined,
    };
  },
});
