import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { timeoutField } from '../commands/process-fields';
import { pathField } from '../common/fields';

const name = z.string().min(1).max(500);
const paths = z.array(pathField).max(1000).optional();
const flag = (description: string) => z.boolean().optional().describe(description);

const fields = {
  mode: z.enum(['unstaged', 'staged', 'both']).optional().describe('diff: unstaged if omitted'),
  diff_paths: paths.describe('diff, log: only these files or folders'),
  diff_stat: flag('diff: counts without the patch'),
  name_only: flag('diff: paths alone'),
  ref: name
    .optional()
    .describe('checkout, push: the branch. diff, log, blame: a revision or range. branch: the start. stash: stash@{n}'),
  count: z.number().int().min(1).max(200).optional().describe('log: 20 if omitted'),
  skip: z.number().int().min(0).optional().describe('log: commits to leave out first'),
  oneline: flag('log: only short hash and subject'),
  decorate: flag('log: with the branches and tags at each commit'),
  all_refs: flag('log: of all branches'),
  path_regex: z.string().max(1000).optional().describe('log: only tracked files whose path matches'),
  max_candidates: z.number().int().min(1).max(1000).optional().describe('log: files path_regex may match; 100'),
  per_file_diffs: flag('log: with the patches'),
  add_paths: paths.describe('add: literal paths; everything if omitted'),
  all: flag('add: everything'),
  exclude_paths: paths.describe('add'),
  preview_only: flag('add: list what would be staged'),
  risk_policy: z
    .enum(['balanced', 'strict'])
    .optional()
    .describe('strict: add refuses new files that add_paths does not name, and commit refuses new key files'),
  allow_risky: z
    .array(z.enum(['large-binary', 'unknown']))
    .optional()
    .describe('add: let new files over 10 MB, or unnamed new files, through'),
  message: z.string().max(100_000).optional().describe('commit'),
  remote: name.optional().describe('push, pull: a configured remote'),
  set_upstream: flag('push'),
  force_with_lease: flag('push'),
  tags: flag('push'),
  dry_run: flag('push'),
  branch: name.optional().describe('pull: the branch to pull. branch: the one to create; omit it to list'),
  refs: z.array(name).max(20).optional().describe('merge: what to merge. rebase: the upstream, then a branch'),
  operation: z.enum(['continue', 'abort']).optional().describe('merge, rebase: after a conflict'),
  stash_operation: z.enum(['list', 'push', 'pop', 'apply', 'drop']).optional().describe('stash: list if omitted'),
  stash_message: z.string().max(1000).optional().describe('stash push'),
  blame_path: pathField.optional().describe('blame'),
  start_line: z.number().int().min(1).optional().describe('blame'),
  end_line: z.number().int().min(1).optional().describe('blame'),
};

const FIELDS_BY_ACTION = {
  status: [],
  diff: ['mode', 'diff_paths', 'diff_stat', 'name_only', 'ref'],
  log: [
    'count',
    'skip',
    'oneline',
    'decorate',
    'all_refs',
    'path_regex',
    'max_candidates',
    'per_file_diffs',
    'diff_paths',
    'ref',
  ],
  add: ['add_paths', 'all', 'preview_only', 'risk_policy', 'exclude_paths', 'allow_risky'],
  commit: ['message', 'risk_policy'],
  push: ['remote', 'ref', 'set_upstream', 'force_with_lease', 'tags', 'dry_run'],
  pull: ['remote', 'branch'],
  merge: ['refs', 'operation'],
  rebase: ['refs', 'operation'],
  checkout: ['ref'],
  branch: ['branch', 'ref'],
  stash: ['stash_operation', 'stash_message', 'ref'],
  blame: ['blame_path', 'start_line', 'end_line', 'ref'],
  init: [],
} satisfies Record<string, (keyof typeof fields)[]>;

export type GitAction = keyof typeof FIELDS_BY_ACTION;

export const gitInput = z.object({
  action: z.enum(Object.keys(FIELDS_BY_ACTION) as GitAction[]),
  repo_path: z.string().optional().describe('The folder of the repository. Other paths are then relative to it'),
  ...fields,
  timeout_ms: timeoutField(120_000),
});

export type GitInput = z.output<typeof gitInput>;

export function checkFields(input: GitInput): void {
  const allowed: string[] = FIELDS_BY_ACTION[input.action];
  for (const field of Object.keys(fields) as (keyof typeof fields)[]) {
    // Some models fill in every field, with false or nothing.
    if (allowed.includes(field) || !input[field] || String(input[field]) === '') continue;
    throw new DeckhandError(
      'invalid_arguments',
      `${field} does not belong to the action ${input.action}.`,
      `Leave it out. That action takes ${[...allowed, 'repo_path'].join(', ')}.`,
    );
  }
  const names = [input.ref, input.remote, input.branch, ...(input.refs ?? [])];
  // A dash would start an option, a colon reach a file or delete a branch, and a plus force a push.
  const bad = names.find((given) => given && /^[-+:]|\p{Cc}/u.test(given));
  if (bad) throw notARef(bad);
}

export function notARef(ref: string): DeckhandError {
  return new DeckhandError(
    'not_a_ref',
    `${JSON.stringify(ref)} is not a branch, tag or commit.`,
    'Use the action branch or log to see what there is.',
  );
}
