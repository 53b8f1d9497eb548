import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { relativePosix } from '@/platform/files/paths';
import { defineTool, type Intent, type ToolContext } from '../../host/tool';
import { refuseReadOnlyWorkspaces } from '../changes/read-only-workspaces';
import { approvalDetail } from '../commands/approval-detail';
import { commandEnvironment } from '../commands/environment';
import { plannedOnce } from '../commands/planned';
import { processFields, succeeded } from '../commands/process-fields';
import { commandLine, findProgram } from '../commands/programs';
import { existingFolder } from '../common/locations';
import { fitting } from '../common/reply-size';
import { type Change, CHANGES } from './changes';
import { hazardsOf, refuseReadOnlyParts } from './hazards';
import { checkFields, type GitInput, gitInput } from './input';
import { blame, diff, listBranches, listStashes, log, type Query } from './queries';
import { findRepository, type Repository } from './repository';
import { requireSuccess, runGit } from './run-git';
import { previewAdd } from './staging';
import { describeStatus, readStatus } from './status';

const OUTPUT_BUDGET_BYTES = 4000;

interface Plan {
  intent(): Promise<Intent>;
  run(): Promise<object>;
}

const preview: Query = async (repository, input) => {
  const { paths, risks } = await previewAdd(repository, input);
  return { file_count: paths.length, would_stage: fitting(paths, 24_000), risks: fitting(risks, 8000) };
};

function queryFor({ action, preview_only, branch, stash_operation = 'list' }: GitInput): Query | undefined {
  const queries: Record<string, Query | false | undefined> = {
    status: describeStatus,
    diff,
    log,
    blame,
    add: preview_only && preview,
    branch: !branch && listBranches,
    stash: stash_operation === 'list' && listStashes,
  };
  return queries[action] || undefined;
}

function planInit(root: string, { repo_path, timeout_ms }: GitInput, context: ToolContext): Plan {
  const folder = existingFolder(root, repo_path);
  refuseReadOnlyWorkspaces(root, [folder]);
  if (existsSync(join(folder, '.git'))) {
    throw new DeckhandError('already_exists', `${folder} is a repository already.`, 'Use the action status.');
  }
  return {
    intent: async () => ({ effect: 'edit', detail: approvalDetail('git init', root, folder) }),
    run: async () =>
      processFields(requireSuccess(await runGit(context, { folder, args: ['init'], timeoutMs: timeout_ms }), 'init')),
  };
}

async function applyChange(repository: Repository, change: Change, input: GitInput, context: ToolContext) {
  const { args, stdin } = change;
  const command = await runGit(context, { folder: repository.folder, args, stdin, timeoutMs: input.timeout_ms });
  const { git_state } = await readStatus(repository);
  if (!succeeded(command) && git_state.conflicts) {
    const resume = `the action ${git_state.in_progress} with operation "continue", or "abort" to go back`;
    throw new DeckhandError(
      'git_conflict',
      `git ${input.action} stopped at conflicts.`,
      `Resolve the files and add them${git_state.in_progress ? `, then use ${resume}` : ''}.`,
      { git_state, ...processFields(command, OUTPUT_BUDGET_BYTES) },
    );
  }
  requireSuccess(command, input.action);
  // Git also exits with 0 when it could not put back what it stashed on its own.
  if (git_state.conflicts && input.action !== 'add' && input.action !== 'branch') {
    const message = `git ${input.action} left conflicts in ${git_state.conflicts.slice(0, 5).join(', ')}.`;
    context.reportShortfall({ code: 'git_conflict', message });
  }
  return {
    ...(await change.report?.(command.stdout.text())),
    git_state,
    ...processFields(command, OUTPUT_BUDGET_BYTES),
  };
}

const plan = plannedOnce(async (input: GitInput, context): Promise<Plan> => {
  checkFields(input);
  const { root } = await context.workspace();
  if (input.action === 'init') return planInit(root, input, context);
  const query = queryFor(input);
  const repository = await findRepository(root, input.repo_path);
  const where = repository.folder !== root && { repo_path: relativePosix(root, repository.folder) };
  if (query) {
    return {
      intent: async () => ({ effect: 'read' }),
      run: async () => ({ ...where, ...(await query(repository, input, context)) }),
    };
  }
  const change = await CHANGES[input.action as keyof typeof CHANGES](repository, input);
  await refuseReadOnlyParts(repository, change);
  return {
    async intent() {
      // At full access nobody is asked, so the search for hazards is spared.
      const hazards = (await context.workspace()).access === 'ask' ? await hazardsOf(repository, change) : [];
      const others = { stdin: change.stdin, involves: hazards.length > 0 ? hazards.slice(0, 50) : undefined };
      const detail = approvalDetail(commandLine(['git', ...change.args]), root, repository.folder, others);
      return { effect: change.guarded || hazards.length > 0 ? 'guarded' : 'edit', detail };
    },
    run: async () => ({ ...where, ...(await applyChange(repository, change, input, context)) }),
  };
});

export const gitManage = defineTool({
  name: 'git_manage',
  description:
    'Use git: status, diff, log, blame, add, commit, push, pull, merge, rebase, checkout, branch, stash and init. ' +
    'Results are parsed. Each field says which actions take it.',
  keywords: `history, staged, stage, unstage, uncommitted, remote, origin, upstream, author, shelve,
    conflict, vcs, master, main, github, tag, repository, version control, uncommitted changes,
    what changed, who wrote, who changed, when changed, switch branch, working tree, check in,
    last commit, undo commit, delete branch, rename branch, new branch, when added, when introduced,
    working copy, pull request, commit message,
    who touched, who last, who added`.split(/,\s+/),
  input: gitInput,
  example: { action: 'diff', mode: 'staged' },
  effect: 'guarded',
  runsPrograms: true,
  readOnlyUse: 'status, diff, log, blame and listing branches and stashes',
  intent: async (input, context) => (await plan(input, context)).intent(),
  async availability() {
    if (!findProgram('git', await commandEnvironment()))
      return { available: false, note: 'Install git and put it on PATH' };
    return {
      available: true,
      note: 'Git, with parsed results',
    };
  },
  run: async (input, context) => (await plan(input, context)).run(),
});
