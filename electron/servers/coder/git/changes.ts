import { DeckhandError } from '@shared/errors';
import { ignoredPaths, queryGit } from '@/platform/git/read-only-git';
import { requiredParameter } from '../../host/required';
import { fitting } from '../common/reply-size';
import { filesWithMarkers, refuseConflictMarkers } from './conflict-markers';
import { type GitAction, type GitInput, notARef } from './input';
import { commitOf, gitPath, pathspecs, type Repository, requireCommits } from './repository';
import { previewAdd, refuseRisks, stagedKeyFiles } from './staging';
import { ask, diffSummary, emptyTree, readEntries } from './status';

/** A git command that changes something. */
export interface Change {
  args: string[];
  stdin?: string;
  /** Whether it reaches the network or can lose work. */
  guarded?: boolean;
  /** Selections for `git diff` that together cover the work-tree files it may write. */
  writes?: string[][];
  /** Whether it may write any tracked file. */
  writesAny?: boolean;
  /** Fields for the result, once it has succeeded. */
  report?(stdout: string): object | Promise<object>;
}

type Planner = (repository: Repository, input: GitInput) => Promise<Change>;

const option = (wanted: unknown, text: string): string[] => (wanted ? [text] : []);

/** A name, never a URL: a URL can send the code anywhere, and some kinds run a program. */
async function remoteOf(repository: Repository, { action, remote }: GitInput): Promise<string> {
  const remotes = (await ask(repository, ['remote'])).split('\n').filter(Boolean);
  const branch = await queryGit(repository.folder, ['symbolic-ref', '--quiet', '--short', 'HEAD']);
  const pushKeys = action === 'push' ? [`branch.${branch}.pushRemote`, 'remote.pushDefault'] : [];
  const settings = [...pushKeys, `branch.${branch}.remote`].map((key) =>
    queryGit(repository.folder, ['config', '--get', key]),
  );
  const configured = (await Promise.all(settings)).find(Boolean);
  const chosen = remote ?? configured ?? (remotes.length === 1 ? remotes[0] : 'origin');
  if (chosen && remotes.includes(chosen)) return chosen;
  throw new DeckhandError(
    'unknown_remote',
    `There is no remote named ${chosen}.`,
    remotes.length > 0 ? `Use one of: ${remotes.join(', ')}.` : 'Add one with `git remote add`.',
  );
}

const PUSH_OUTCOMES: Record<string, string> = { ' ': 'updated', '+': 'forced', '*': 'new', '=': 'up_to_date' };

/** `git add` fails if a path that it is to leave out is ignored anyway. */
async function withoutIgnored(repository: Repository, paths: string[] = []): Promise<string[]> {
  const given = paths.map((path) => `./${gitPath(repository, path)}`);
  const ignored = await ignoredPaths(repository.folder, given);
  return given.filter((path) => !ignored.has(path));
}

const add: Planner = async (repository, input) => {
  if (input.all && input.add_paths?.length) {
    throw new DeckhandError('invalid_arguments', 'add takes add_paths or all, not both.', 'Leave one out.');
  }
  const { risks, worktrees } = await previewAdd(repository, input);
  refuseRisks(risks, 'Put it in exclude_paths or .gitignore. To stage it, name it in add_paths or use allow_risky.');
  const excluded = await withoutIgnored(repository, input.exclude_paths);
  return {
    args: ['add', '--all', ...pathspecs(repository, input.add_paths, [...excluded, ...worktrees])],
    async report() {
      const [staged_diff_summary, marked] = await Promise.all([
        diffSummary(repository, ['--cached']),
        filesWithMarkers(repository),
      ]);
      return { staged_diff_summary, ...(marked.length > 0 && { conflict_markers_remain: fitting(marked, 8000) }) };
    },
  };
};

const commit: Planner = async (repository, { message, risk_policy }) => {
  if (!message?.trim()) {
    throw new DeckhandError('commit_message_required', 'commit needs a message.', 'Call it again with message.');
  }
  if (risk_policy === 'strict') refuseRisks(await stagedKeyFiles(repository), 'Unstage it, or leave risk_policy out.');
  const [staged_diff_summary] = await Promise.all([
    diffSummary(repository, ['--cached']),
    refuseConflictMarkers(repository),
  ]);
  return {
    args: ['commit', '--cleanup=whitespace', '--file=-'],
    stdin: message,
    report: async () => ({ hash: await commitOf(repository, 'HEAD'), staged_diff_summary }),
  };
};

const push: Planner = async (repository, input) => {
  const remote = await remoteOf(repository, input);
  // The branch is spelt out, so that the approval shows it and push.default cannot add others.
  const current = await queryGit(repository.folder, ['symbolic-ref', '--quiet', '--short', 'HEAD']);
  const ref = input.ref ?? current ?? requiredParameter(input, 'ref');
  await requireCommits(repository, [ref.split(':', 1)[0]]);
  const options = [
    ...option(input.set_upstream, '--set-upstream'),
    ...option(input.force_with_lease, '--force-with-lease'),
    ...option(input.tags, '--tags'),
    ...option(input.dry_run, '--dry-run'),
  ];
  return {
    args: ['push', '--porcelain', ...options, '--', remote, ref],
    guarded: true,
    report: (stdout) => ({
      pushed: [...stdout.matchAll(/^(.)\t[^:]*:(\S+)\t/gm)]
        .slice(0, 100)
        .map(([, mark = '', to]) => ({ ref: to, outcome: PUSH_OUTCOMES[mark] })),
    }),
  };
};

const pull: Planner = async (repository, input) => {
  // With a colon it would also overwrite a local branch.
  if (input.branch?.includes(':')) throw notARef(input.branch);
  const source = [await remoteOf(repository, input), ...(input.branch ? [input.branch] : [])];
  return { args: ['pull', '--no-edit', '--no-autostash', '--', ...source], guarded: true, writesAny: true };
};

const mergeOrRebase: Planner = async (repository, input) => {
  const { action, operation } = input;
  if (operation === 'continue') await refuseConflictMarkers(repository);
  if (operation) return { args: [action, `--${operation}`], guarded: true, writesAny: true };
  const refs = requiredParameter(input, 'refs');
  await requireCommits(repository, refs);
  if ((await readEntries(repository)).entries.some((entry) => !entry.untracked)) {
    throw new DeckhandError('dirty_worktree', `${action} needs a tree with no changes.`, 'Commit or stash them first.');
  }
  return action === 'rebase'
    ? { args: ['rebase', '--no-autostash', '--', ...refs], guarded: true, writesAny: true }
    : {
        args: ['merge', '--no-edit', '--no-autostash', '--no-overwrite-ignore', '--', ...refs],
        writes: refs.map((ref) => [`HEAD...${ref}`]),
      };
};

const checkout: Planner = async (repository, input) => {
  const ref = requiredParameter(input, 'ref');
  const onRemotes = ['for-each-ref', '--count=1', '--format=%(objectname)', `refs/remotes/*/${ref}`];
  const target = (await commitOf(repository, ref)) ?? (await ask(repository, onRemotes));
  if (!target) throw notARef(ref);
  // The last `--` keeps a file of the same name from being restored instead.
  return { args: ['checkout', '--no-overwrite-ignore', ref, '--'], writes: [['HEAD', target]] };
};

const branch: Planner = async (repository, { branch: name = '', ref }) => ({
  args: ['branch', '--', name, ...(await requireCommits(repository, [ref]))],
  report: () => ({ created: name }),
});

const stash: Planner = async (
  repository,
  { stash_operation: operation = 'push', stash_message, ref = 'stash@{0}' },
) => {
  if (operation === 'push') {
    return { args: ['stash', 'push', ...option(stash_message, `--message=${stash_message}`)], writes: [['HEAD']] };
  }
  if (!/^stash@\{\d+\}$/.test(ref) || !(await commitOf(repository, ref))) throw notARef(ref);
  const holdsUntracked = (await commitOf(repository, `${ref}^3`)) !== undefined;
  return {
    args: ['stash', operation, ref],
    guarded: operation === 'drop' || holdsUntracked,
    writes:
      operation === 'drop'
        ? []
        : [[`${ref}^`, ref], ...(holdsUntracked ? [[await emptyTree(repository), `${ref}^3`]] : [])],
  };
};

export const CHANGES = {
  add,
  commit,
  push,
  pull,
  merge: mergeOrRebase,
  rebase: mergeOrRebase,
  checkout,
  branch,
  stash,
} satisfies Partial<Record<GitAction, Planner>>;
