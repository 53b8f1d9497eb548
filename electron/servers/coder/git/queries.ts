import { join, resolve } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { realLocation } from '@/platform/files/confine';
import { expandHome, isInside, relativePosix } from '@/platform/files/paths';
import { readGitConfig } from '@/platform/git/read-only-git';
import { changedSubmodules } from '@/platform/git/submodules';
import { excerpt } from '@/platform/text/excerpt';
import { maskingOf } from '../../host/masked-answers';
import { requiredParameter } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { processFields } from '../commands/process-fields';
import { statIfPresent } from '../common/file-errors';
import { fitting } from '../common/reply-size';
import { fileNamer } from '../secrets/file-names';
import { compilePattern, matchInWorker } from '../text/regex';
import type { GitInput } from './input';
import { maskedPatch } from './masked-patch';
import { privateGit, type PrivateRun } from './private-git';
import { commitOf, gitPath, pathspecs, type Repository, requireCommits } from './repository';
import { requireSuccess, runGit } from './run-git';
import { ask, diffSummary, emptyTree } from './status';
import { QuotedVersion, TOO_LARGE, Versions } from './versions';

const PATCH_BUDGET_BYTES = 24_000;
const LIST_BUDGET = 24_000;
const BLAME_LINES = 200;
const MAX_BLAME_BYTES = 32 * 1024 * 1024;
/** Whatever the user's config says, a patch has the form that `git apply` takes. */
const PATCH_OPTIONS = ['--no-color', '--relative', '--src-prefix=a/', '--dst-prefix=b/'];

export type Query = (repository: Repository, input: GitInput, context: ToolContext) => Promise<object>;

const runOf = ({ folder }: Repository, input: GitInput, { signal }: ToolContext): PrivateRun => ({
  folder,
  timeoutMs: input.timeout_ms,
  signal,
});

/** A patch is the output of a command, so that process_manage can page through it. */
async function patchFields(
  repository: Repository,
  [name = '', ...args]: string[],
  selection: string[],
  input: GitInput,
  context: ToolContext,
) {
  const run = runOf(repository, input, context);
  const masking = maskingOf(context, 'stdout');
  const query = [name, ...args, ...PATCH_OPTIONS, ...selection];
  // Where the patch is masked, the command itself prints nothing, and is given the masked text as its output.
  const silent = [name, '--no-patch', '--format=', ...selection];
  const [command, masked] = await Promise.all([
    runGit(context, { folder: run.folder, timeoutMs: run.timeoutMs, args: masking ? silent : query, readOnly: true }),
    masking && maskedPatch(repository, query, run, masking),
  ]);
  if (masked) command.stdout.append(Buffer.from(masked));
  return processFields(requireSuccess(command, input.action), PATCH_BUDGET_BYTES);
}

/** Lines of values that `%00` separates, as objects. */
function records<Name extends string>(listing: string, names: Name[]): Record<Name, string>[] {
  return (listing ? listing.split('\n') : []).map((line) => {
    const values = line.split('\0');
    const entries = names.map((name, index) => [name, excerpt(values[index] ?? '', 500)]);
    return Object.fromEntries(entries) as Record<Name, string>;
  });
}

/** Git is not let into submodules, so a diff of the work tree has to name those whose changes it lacks. */
async function submodulesLeftOut(repository: Repository, { mode, ref, diff_paths }: GitInput): Promise<object> {
  if (mode === 'staged' || ref?.includes('..')) return {};
  const { folder, top } = repository;
  const wanted = diff_paths?.length ? diff_paths.map((path) => resolve(folder, gitPath(repository, path))) : [folder];
  const changed = [...(await changedSubmodules(folder, top)).keys()].filter((path) =>
    wanted.some((each) => isInside(each, join(folder, path)) || isInside(join(folder, path), each)),
  );
  if (changed.length === 0) return {};
  return {
    changed_submodules: fitting(changed.sort(), 4000),
    hint: 'The changes inside a submodule are not in this diff. Pass its path as repo_path to see them.',
  };
}

export const diff: Query = async (repository, input, context) => {
  const { mode, ref, diff_paths } = input;
  let base = await requireCommits(repository, [ref]);
  if (mode === 'both' && !ref) {
    // Before the first commit, everything is new.
    base = [(await commitOf(repository, 'HEAD')) ?? (await emptyTree(repository))];
  }
  const selection = [...(mode === 'staged' ? ['--cached'] : []), ...base, ...pathspecs(repository, diff_paths)];
  const [summary, leftOut, patch] = await Promise.all([
    diffSummary(repository, selection),
    submodulesLeftOut(repository, input),
    input.name_only || input.diff_stat ? {} : patchFields(repository, ['diff'], selection, input, context),
  ]);
  const names = input.name_only && { file_count: summary.file_count, files: summary.files.map(({ path }) => path) };
  return { ...(names || summary), ...leftOut, ...patch };
};

async function matchingPaths(repository: Repository, input: GitInput, signal: AbortSignal): Promise<string[]> {
  const { path_regex = '', max_candidates = 100 } = input;
  const files = (await ask(repository, ['ls-files', '-z', ...pathspecs(repository, input.diff_paths)])).split('\0');
  const text = files.join('\n');
  const regex = compilePattern(`(?m)^.*?(?:${path_regex}).*`, false);
  const matches = await matchInWorker({ regex, text, from: 0, limit: max_candidates + 1, withGroups: false }, signal);
  const paths = matches.map(({ start, end }) => text.slice(start, end)).filter(Boolean);
  if (paths.length > 0 && paths.length <= max_candidates) return paths;
  throw paths.length === 0
    ? new DeckhandError('no_match', 'path_regex matches no tracked file.', 'Widen it, or use diff_paths.')
    : new DeckhandError(
        'too_many_matches',
        `path_regex matches over ${max_candidates} files.`,
        'Narrow it, or raise max_candidates.',
      );
}

export const log: Query = async (repository, input, context) => {
  const { count = 20, skip = 0, ref, all_refs } = input;
  const paths = input.path_regex ? await matchingPaths(repository, input, context.signal) : input.diff_paths;
  const isWhole = !paths?.length && repository.folder === repository.top;
  const selection = [
    `--skip=${skip}`,
    ...(all_refs ? ['--all'] : []),
    // Before the first commit, HEAD is missing and the log is empty.
    ...(ref ? await requireCommits(repository, [ref]) : ['--ignore-missing', 'HEAD']),
    ...(isWhole ? ['--'] : pathspecs(repository, paths)),
  ];
  const format = '--format=%H%x00%h%x00%an%x00%aI%x00%s%x00%D';
  const listing = await ask(repository, ['log', '--no-color', format, `-${count + 1}`, ...selection]);
  const commits = records(listing, ['hash', 'short_hash', 'author', 'date', 'subject', 'refs']).map(
    ({ refs, ...commit }) => ({
      ...(input.oneline ? { short_hash: commit.short_hash, subject: commit.subject } : commit),
      ...(input.decorate && refs && { refs: refs.split(', ') }),
    }),
  );
  const shown = fitting(commits.slice(0, count), LIST_BUDGET);
  const result = { recent_commits: shown, ...(commits.length > shown.length && { next_skip: skip + shown.length }) };
  if (!input.per_file_diffs) return result;
  const patches = ['log', '--patch', '--format=commit %h %s'];
  return { ...result, ...(await patchFields(repository, patches, [`-${shown.length}`, ...selection], input, context)) };
};

/** Git gives up on a list that is missing, and quotes a line of any other file that the repository names as one. */
async function ignoredRevisions({ top }: Repository): Promise<string[]> {
  const lists = (await readGitConfig(top, '^blame\\.ignorerevsfile$')).flatMap(({ value, fromRepository }) => {
    const file = realLocation(resolve(top, expandHome(value)));
    return statIfPresent(file)?.isFile() && (!fromRepository || isInside(top, file)) ? file : [];
  });
  return ['--no-ignore-revs-file', ...lists.map((file) => `--ignore-revs-file=${file}`)];
}

/** The version of a file whose lines a blame quotes: that at the end of `ref`, else the one in the work tree. */
async function blamedVersion(repository: Repository, path: string, ref: string | undefined, run: PrivateRun) {
  const { root, folder, top } = repository;
  const location = join(folder, path);
  const versions = new Versions(run);
  const name =
    ref && `${await commitOf(repository, ref.split(/\.{2,3}/).at(-1) || 'HEAD')}:${relativePosix(top, location)}`;
  const bytes = name ? (await versions.stored([name])).get(name) : versions.onDisk(location);
  if (bytes !== TOO_LARGE) return new QuotedVersion(fileNamer(root)(relativePosix(root, location)), bytes);
  throw new DeckhandError(
    'file_too_large',
    `${path} is too large to be masked.`,
    'Use the action log, and read_files.',
  );
}

export const blame: Query = async (repository, input, context) => {
  const blame_path = requiredParameter(input, 'blame_path');
  const { start_line = 1, end_line = Infinity } = input;
  if (end_line < start_line) {
    throw new DeckhandError('invalid_range', 'end_line is before start_line.', 'Swap them.');
  }
  // One line more than is shown tells whether the file goes on.
  const range = `-L${start_line},${Math.min(end_line, start_line + BLAME_LINES)}`;
  const revision = await requireCommits(repository, [input.ref]);
  const options = ['--line-porcelain', range, ...(await ignoredRevisions(repository))];
  const [path, run] = [gitPath(repository, blame_path), runOf(repository, input, context)];
  const masking = maskingOf(context, 'text');
  const [{ output, isCut }, version] = await Promise.all([
    privateGit(run, ['blame', ...options, ...revision, '--', path], { maxBytes: MAX_BLAME_BYTES }),
    masking && blamedVersion(repository, path, input.ref, run),
  ]);
  const listing = output.toString();
  const commits: Record<string, object> = {};
  const lines = [...listing.matchAll(/^([0-9a-f]{40,}) \d+ (\d+).*\n([^]*?)\n\t([^\n]*)/gm)].map(
    ([, hash = '', line, headers = '', text = '']) => {
      const header = (name: string) => new RegExp(`^${name} (.*)`, 'm').exec(headers)?.[1] ?? '';
      const commit = hash.slice(0, 10);
      const date = new Date(Number(header('author-time')) * 1000).toJSON();
      commits[commit] ??= { author: excerpt(header('author'), 100), date, subject: excerpt(header('summary'), 100) };
      const masked = version?.line(Number(line), text) ?? text;
      if (masking && masked !== text) masking.found = true;
      return { line: Number(line), commit, text: excerpt(masked.replace(/\r$/, ''), 500) };
    },
  );
  const shown = fitting(lines.slice(0, BLAME_LINES), LIST_BUDGET);
  return {
    lines: shown,
    commits,
    ...((isCut || lines.length > shown.length) && { next_start_line: start_line + shown.length }),
  };
};

export const listBranches: Query = async (repository) => {
  const format =
    '--format=%(refname:lstrip=2)%00%(objectname:short)%00%(upstream:short)%00%(HEAD)%00%(refname:rstrip=-2)';
  const listing = await ask(repository, [
    'for-each-ref',
    '--sort=-committerdate',
    format,
    'refs/heads',
    'refs/remotes',
  ]);
  const all = records(listing, ['name', 'commit', 'upstream', 'head', 'kind']);
  const branches = all
    .filter(({ kind }) => kind === 'refs/heads')
    .map(({ name, commit, upstream, head }) => ({
      name,
      commit,
      current: head === '*',
      ...(upstream && { upstream }),
    }));
  const remote = all
    .filter(({ kind, name }) => kind === 'refs/remotes' && !name.endsWith('/HEAD'))
    .map(({ name }) => name);
  const shown = { branches: fitting(branches, LIST_BUDGET), remote_branches: fitting(remote, LIST_BUDGET / 4) };
  const isCut = shown.branches.length < branches.length || shown.remote_branches.length < remote.length;
  return { ...shown, ...(isCut && { hint: 'Only the newest are listed; run git branch --all for the rest.' }) };
};

export const listStashes: Query = async (repository) => {
  const listing = await ask(repository, ['stash', 'list', '--no-color', '--format=%gd%x00%gs%x00%aI']);
  return { stashes: fitting(records(listing, ['ref', 'message', 'date']), LIST_BUDGET) };
};
