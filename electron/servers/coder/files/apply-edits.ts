import { statSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import * as z from 'zod';
import { DeckhandError, describeError } from '@shared/errors';
import { confine } from '@/platform/files/confine';
import { type Masking, maskingOf } from '../../host/masked-answers';
import { defineTool } from '../../host/tool';
import { changeFiles, isEffective } from '../changes/commit';
import { openFile, type OpenFile } from '../changes/open-file';
import { reportFiles } from '../changes/report';
import { guardSecrets } from '../changes/secret-steps';
import { MAX_CHANGE_BYTES, tooLarge } from '../changes/steps';
import { encodingField, includeDiffField, pathField, summaryField } from '../common/fields';
import { requireFile } from '../common/file-errors';
import { fitting } from '../common/reply-size';
import { newErrors } from '../intel/new-errors';
import { editText, type TextEdit } from './edit-text';

const editSchema = z.object({
  path: pathField,
  old_text: z.string().min(1).optional().describe('The exact text to replace; must match once'),
  new_text: z.string().optional().describe('Inserted exactly as given'),
  pattern: z.string().min(1).max(100_000).optional().describe('A regular expression, in place of old_text'),
  replacement: z.string().optional().describe('Goes with pattern'),
  occurrence: z.int().min(1).max(100_000).optional().describe('Take the nth match'),
  position: z
    .object({ line: z.int().min(1), col: z.int().min(1) })
    .optional()
    .describe('Take the first match from here on'),
  replace_all: z.boolean().optional().describe('Take every match of this edit'),
});

const inputSchema = z.object({
  edits: z.array(editSchema).min(1).max(500).describe('Applied in order, each to the result of the last'),
  summary: summaryField,
  replace_all: z.boolean().default(false),
  max_replacements: z.int().min(1).max(100_000).optional().describe('With replace_all: stop after this many per edit'),
  case_insensitive: z.boolean().default(false),
  expand_groups: z.boolean().default(false).describe('Fill in \\1 and \\g<name> in replacement'),
  dry_run: z.boolean().default(false).describe('Return the diff and write nothing'),
  include_diff: includeDiffField,
  encoding: encodingField,
});

type Input = z.output<typeof inputSchema>;

function invalid(problem: string): DeckhandError {
  const action = 'Give each edit a path, and either old_text with new_text or pattern with replacement.';
  return new DeckhandError('invalid_arguments', problem, action);
}

function textEdit(edit: z.output<typeof editSchema>, input: Input): TextEdit {
  const { path, old_text, new_text, pattern, replacement, occurrence, position } = edit;
  const [search, inserted] = pattern === undefined ? [old_text, new_text] : [pattern, replacement];
  const given = [old_text, new_text, pattern, replacement].filter((text) => text !== undefined);
  if (search === undefined || inserted === undefined || given.length > 2) {
    throw invalid('The edit does not have exactly one pair of texts. To delete text, pass an empty new_text.');
  }
  if (occurrence && position) throw invalid('The edit has both occurrence and position.');
  const all = !occurrence && !position && (edit.replace_all ?? input.replace_all);
  const isPattern = pattern !== undefined;
  return {
    path,
    search,
    replacement: inserted,
    isPattern,
    ignoreCase: input.case_insensitive,
    expand: isPattern && input.expand_groups,
    occurrence,
    position,
    all,
    maxReplacements: all ? input.max_replacements : undefined,
  };
}

/** Two hard links are one file, whose edits must build on each other. */
function identityOf(root: string, path: string): string {
  const location = confine(root, path);
  if (requireFile(root, location).nlink === 1) return location;
  const { dev, ino } = statSync(location, { bigint: true });
  return `${dev}:${ino}`;
}

async function planEdits(root: string, input: Input, masking: Masking | undefined, signal: AbortSignal) {
  const files = new Map<string, OpenFile>();
  const edits: { path: string; matches: number; note?: string }[] = [];
  let length = 0;
  for (const [index, edit] of input.edits.entries()) {
    if (index > 0) await nextTurn(undefined, { signal });
    try {
      const identity = identityOf(root, edit.path);
      const file = files.get(identity) ?? (await openFile(root, edit.path, { encoding: input.encoding, masking }));
      const wanted = textEdit(edit, input);
      const { text, matches } = await editText(file, wanted, signal);
      length += text.length + (files.has(identity) ? -file.text.length : file.text.length);
      if (length > MAX_CHANGE_BYTES) throw tooLarge('The change', MAX_CHANGE_BYTES);
      files.set(identity, Object.assign(file, { text }));
      const note = wanted.all && file.hasSecrets ? 'Masked values were not searched.' : undefined;
      edits.push({ path: file.path, matches, note });
    } catch (error) {
      const info = describeError(error);
      throw DeckhandError.from({ ...info, message: `${info.message} No file was changed.`, edit_index: index });
    }
  }
  return { steps: [...files.values()].map((file) => file.save()), edits };
}

export const applyEdits = defineTool({
  name: 'apply_edits',
  description:
    'Edit existing files by replacing exact text or a regular expression. All edits land or none does, ' +
    'the rest of each file stays byte for byte, and new syntax errors are reported.',
  keywords: `edit, fix, typo, replace, sed, rewrite, code, string, line, insert, append, prepend, bump,
    set, value, refactor, statement, wording, flag, setting, sentence, limit, option, field, entry,
    block, paragraph, replace text, add line, add import, add to file, insert line, delete line,
    delete from file, comment out, find and replace, apply diff, apply patch, edit file, edit to,
    edit from to, edit everywhere, delete statement, delete comment, delete import, add before,
    add after, put before, put after, delete unused, edit message, edit text, add to config,
    delete code, delete block`.split(/,\s+/),
  input: inputSchema,
  example: { edits: [{ path: 'src/cart.ts', old_text: 'const tax = 0.2;', new_text: 'const tax = 0.21;' }] },
  effect: 'edit',
  readOnlyUse: 'dry_run',
  intent: ({ dry_run }) => ({ effect: dry_run ? 'read' : 'edit' }),
  async run(input, context) {
    const { root } = await context.workspace();
    const { dry_run, summary } = input;
    if (input.max_replacements && !input.replace_all && !input.edits.some((edit) => edit.replace_all)) {
      throw new DeckhandError(
        'invalid_arguments',
        'max_replacements only limits replace_all.',
        'Pass replace_all too.',
      );
    }
    // The fields of `closest`.
    const masking = maskingOf(context, 'text', 'found', 'expected');
    const plan = () => planEdits(root, input, masking, context.signal);
    const { steps, edits, changeId } = dry_run
      ? { ...(await plan()), changeId: undefined }
      : await changeFiles(context, { tool: 'apply_edits', summary }, plan);
    if (dry_run) await guardSecrets(context, steps);
    return {
      change_id: changeId,
      edits: fitting(edits, 8000),
      ...(await reportFiles(steps, dry_run || input.include_diff, masking)),
      ...(changeId && (await newErrors(context, steps))),
      written_files: fitting(dry_run ? [] : steps.filter(isEffective).map(({ path }) => path), 8000),
      dry_run,
    };
  },
});
