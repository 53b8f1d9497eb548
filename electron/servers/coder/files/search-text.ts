import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { excerpt } from '@/platform/text/excerpt';
import { type Masking, maskingOf } from '../../host/masked-answers';
import { defineTool } from '../../host/tool';
import { encodingField } from '../common/fields';
import { fitting } from '../common/reply-size';
import { FirstMatches, type Match } from '../scan/first-matches';
import { type Glob, parseGlob, withGlobTimeLimit } from '../scan/glob';
import { encodingHint } from '../scan/other-encodings';
import { MAX_LINE_BYTES, queryArguments } from '../scan/query';
import { dotted, globField, scanErrors, scanFields, searchFiles, emptyHint } from '../scan/scope';
import { maskedMatches, seesThroughFiller } from '../secrets/masked-matches';
import { codecFor } from '../text/encodings';

const MAX_OFFSET = 10_000;
/** More than this never fit in one answer. */
const MAX_PAGE = 2000;
/** Where answers are masked, every counted match costs a look at its file. */
const MIN_COUNTED = 100;
/** How many matches may lie inside secrets before the search is run again for more, and before it gives up. */
const SPARE_MATCHES = [500, 50_000];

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
  encoding: encodingField.describe('Read the files as this, such as windows-1252 or shift_jis, and not as UTF-8'),
  ...scanFields,
});

type Input = z.output<typeof inputSchema>;

function searchArguments(input: Input, wanted: number): string[] {
  return [
    '--heading',
    '--null',
    '--line-number',
    '--no-context-separator',
    `--context=${input.context_lines}`,
    // One more shows that there are more, and keeps the count of a huge log from costing memory.
    `--max-count=${Math.max(wanted + 1, 1000)}`,
    `--max-columns=${MAX_LINE_BYTES}`,
    '--max-columns-preview',
    ...(input.encoding ? [`--encoding=${input.encoding}`] : []),
    ...queryArguments(input),
  ];
}

function invalidQuery(query: string, stderr: string): DeckhandError {
  const cause = /^error: (.*)/m.exec(stderr)?.[1] ?? stderr.replace(/^rg: /, '').split('\n', 1)[0];
  const action = /\n|\\n/.test(query)
    ? 'Search for one line, and pass context_lines to see the next.'
    : 'Correct the pattern, or pass is_regex: false to search for the text as it is.';
  return new DeckhandError('invalid_regex', `The query cannot be used: ${excerpt(cause ?? '', 300)}.`, action);
}

const unknownEncoding = (name = ''): DeckhandError =>
  new DeckhandError(
    'invalid_encoding',
    `Files cannot be searched as ${name}.`,
    'Use a name such as windows-1252, shift_jis, gbk, big5, euc-kr or utf-16le.',
  );

interface Outcome {
  /** From the input's offset on. */
  matches: Iterable<Match>;
  total: number;
  /** Whether the counting stopped before the matches did. */
  isPartlyCounted?: boolean;
  cutShort?: string;
  stderr: string;
}

interface Search {
  root: string;
  input: Input;
  glob: Glob | undefined;
  inScope(path: string): boolean;
  signal: AbortSignal;
}

async function scan({ root, input, glob, inScope, signal }: Search, wanted: number, offset: number): Promise<Outcome> {
  const found = new FirstMatches(wanted, input.context_lines, inScope);
  const take = (text: string): void => (glob ? withGlobTimeLimit(() => found.add(text)) : found.add(text));
  const args = searchArguments(input, wanted);
  const { cutShort, stderr, exitCode } = await searchFiles(root, { scope: input, glob, args, signal }, take);
  if (exitCode === 2 && /^rg: (regex |the literal|compiled regex|PCRE2|pattern)/.test(stderr)) {
    throw invalidQuery(input.query, stderr);
  }
  if (exitCode === 2 && stderr.startsWith('rg: error parsing flag --encoding')) throw unknownEncoding(input.encoding);
  // The last file has no empty line after it.
  take('\n');
  return { matches: found.from(offset), total: found.total, cutShort, stderr };
}

/** Counts only what it has checked, since a count of the rest would change with the secrets in it. */
async function maskedScan(search: Search, wanted: number, masking: Masking): Promise<Outcome> {
  const { root, input, signal } = search;
  // The lines are read again, by a library that knows other names than ripgrep.
  await codecFor('', Buffer.alloc(0), input.encoding).catch(() => Promise.reject(unknownEncoding(input.encoding)));
  const counted = Math.max(wanted, MIN_COUNTED) + 1;
  for (const spare of SPARE_MATCHES) {
    const outcome = await scan(search, counted + spare, 0);
    const matches = await maskedMatches(outcome.matches, counted, { root, query: input, masking, signal });
    const isPartlyCounted = matches.length === counted;
    if (!isPartlyCounted && !outcome.cutShort && outcome.total > counted + spare) continue;
    return { ...outcome, matches: matches.slice(input.offset, wanted), total: matches.length, isPartlyCounted };
  }
  throw new DeckhandError(
    'too_many_matches',
    'Nearly all matches are inside masked values, which are not searched.',
    'Narrow the search with path_glob.',
  );
}

export const searchText = defineTool({
  name: 'search_text',
  description:
    'Search the contents of files for text or a regular expression. Returns matching lines, ordered by path.',
  keywords: `grep, ripgrep, rg, regex, find, string, word, phrase, literal, contain, mention,
    occurrence, todo, codebase, appear, says, hardcoded, place, find text, find string, find word,
    find comments, find pattern, files contain, which lines, how often, find message, find where,
    find all, where appear, lines matching, lines contain, text anywhere, where string, string used,
    still mention, inside files, within files,
    occur, string occur`.split(/,\s+/),
  input: inputSchema,
  example: { query: 'TODO|FIXME', path_glob: '*.ts' },
  effect: 'read',
  async run(input, context) {
    const { root } = await context.workspace();
    const { signal } = context;
    const { offset, max_results, path_glob } = input;
    const glob = path_glob === undefined ? undefined : parseGlob(root, path_glob, true);
    const extensions = input.extensions?.length ? input.extensions.map(dotted) : [''];
    const inScope = (path: string) =>
      extensions.some((ending) => path.endsWith(ending)) && glob?.matches(path) !== false;
    const wanted = offset + Math.min(max_results, MAX_PAGE);
    const search = { root, input, glob, inScope, signal };
    const masking = maskingOf(context, 'text', 'context_before', 'context_after');
    const found = await (masking ? maskedScan(search, wanted, masking) : scan(search, wanted, offset));
    const { total, cutShort } = found;

    const matches = fitting(found.matches);
    const end = offset + matches.length;
    const omitted = Math.max(0, total - end);
    const truncated = Boolean(cutShort) || omitted > 0;
    const reason = matches.length < max_results ? 'reply_size' : 'max_results';
    const mayMiss = !truncated && !input.encoding;
    const hints = [
      (cutShort || end > MAX_OFFSET) && 'Narrow the search with path_glob.',
      mayMiss && (await encodingHint(root, { scope: input, glob, signal }, { ...input, foundAny: total > 0, inScope })),
      !cutShort && total === 0 && emptyHint(input, path_glob, glob),
      masking && seesThroughFiller(input) && 'This kind of pattern is not tried on lines that hold a secret.',
      masking && total === 0 && 'The values of secrets are masked, and are not searched.',
    ];
    return {
      matches,
      truncated,
      truncation_reason: cutShort ?? (omitted > 0 ? reason : undefined),
      total_matches_seen: total,
      omitted_count: omitted,
      counting_stopped: found.isPartlyCounted || undefined,
      next_offset: omitted > 0 && end <= MAX_OFFSET ? end : undefined,
      errors: scanErrors(found.stderr),
      hint: hints.filter(Boolean).join(' ') || undefined,
    };
  },
});
