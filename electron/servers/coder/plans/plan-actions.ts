import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { confine } from '@/platform/files/confine';
import { relativePosix } from '@/platform/files/paths';
import { oneLine } from '@/platform/text/strings';
import { required } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { changeFiles } from '../changes/commit';
import { fileWrite } from '../changes/file-write';
import { NO_BYTES, readEntry } from '../changes/steps';
import { openText } from '../changes/text-file';
import { requireFile, statIfPresent } from '../common/file-errors';
import { fitting } from '../common/reply-size';
import type { PlanInput } from './plan-input';
import { STATUSES, type Task, TaskList } from './task-list';

const MAX_LIST_BYTES = 1024 * 1024;
const USUAL_TASKS = [
  'Read the code that the goal touches',
  'Make the change',
  'Test it',
  'Review the diff and update the docs',
];

const inWorkspace = (root: string, path: string): string => relativePosix(root, confine(root, path));

const tasksPath = (root: string, { tasks_path, output_dir }: PlanInput): string =>
  inWorkspace(root, tasks_path ?? `${output_dir}/tasks.md`);

function requireList(root: string, path: string): string {
  const location = join(root, path);
  if (!statIfPresent(location)) {
    throw new DeckhandError(
      'not_found',
      `${path} does not exist.`,
      'Start a plan with the action bootstrap, or pass tasks_path.',
    );
  }
  if (requireFile(root, location).size <= MAX_LIST_BYTES) return location;
  throw new DeckhandError('file_too_large', `${path} is over 1 MiB.`, 'Move finished tasks to another file.');
}

/** If another agent writes first, the journal has `change` made again on the new text, so neither change is lost. */
async function changeList<Result extends object>(
  input: PlanInput,
  context: ToolContext,
  change: (list: TaskList) => Result,
) {
  const { root } = await context.workspace();
  const path = tasksPath(root, input);
  const { result, changeId } = await changeFiles(context, { tool: 'orchestrator', summary: input.action }, async () => {
    requireList(root, path);
    const before = readEntry(root, path);
    const file = await openText(path, before?.bytes ?? NO_BYTES);
    const list = new TaskList(file.text);
    return { result: change(list), steps: [fileWrite(root, path, file.encode(list.text), before)] };
  });
  return { tasks_file: path, ...result, change_id: changeId };
}

function setStatus(list: TaskList, task: Task, change: Pick<Task, 'status' | 'owner'>) {
  const { line_number, text, status } = task;
  list.update({ ...task, ...change });
  return { updated: true, line_number, text, previous_status: status, ...change, line: list.line(line_number) };
}

function freeTask(list: TaskList, input: PlanInput): Task {
  if (!input.line_number && !input.task_contains) {
    const next = list.tasks.find(({ status }) => status === 'non_started' || status === 'interrupted');
    if (next) return next;
    throw new DeckhandError(
      'task_not_found',
      'No task is waiting.',
      'See how the others stand with the action list_tasks.',
    );
  }
  const task = list.select(input);
  if (task.status !== 'in_progress' && task.status !== 'complete') return task;
  throw new DeckhandError(
    'task_taken',
    `That task is ${task.status}${task.owner ? `, by ${task.owner}` : ''}.`,
    'Claim another, or set it to interrupted if its owner has gone.',
  );
}

export const PLAN_ACTIONS: Record<PlanInput['action'], (input: PlanInput, context: ToolContext) => Promise<object>> = {
  async bootstrap(input, context) {
    const { root } = await context.workspace();
    const goal = required(input, 'user_task');
    const [planFile, tasksFile] = [
      inWorkspace(root, `${input.output_dir}/implementation-plan.md`),
      tasksPath(root, input),
    ];
    if (planFile === tasksFile)
      throw new DeckhandError('invalid_arguments', 'tasks_path names the plan itself.', 'Give it another name.');
    const plan = `# Implementation plan\n\n## Goal\n\n${goal}\n${input.context ? `\n## Context\n\n${input.context.trim()}\n` : ''}`;
    const list = new TaskList('# Tasks\n\n');
    const tasks = list.add(input.tasks ?? USUAL_TASKS);

    const { overwritten, changeId } = await changeFiles(
      context,
      { tool: 'orchestrator', summary: oneLine(goal).slice(0, 200) },
      () => {
        const steps = [
          fileWrite(root, planFile, Buffer.from(plan)),
          fileWrite(root, tasksFile, Buffer.from(list.text)),
        ];
        const existing = steps.find((step) => step.before);
        if (!existing || input.overwrite) return { steps, overwritten: Boolean(existing) };
        throw new DeckhandError(
          'already_exists',
          `${existing.path} exists, and other agents may be using it.`,
          'Join in with list_tasks, choose another output_dir, or pass overwrite.',
        );
      },
    );
    return {
      created: true,
      overwritten,
      state_dir: inWorkspace(root, input.output_dir),
      implementation_plan: planFile,
      tasks_file: tasksFile,
      tasks: fitting(tasks),
      next_steps: ['Take a task with claim_task.', 'Report on it with update_task_status.'],
      change_id: changeId,
    };
  },

  async list_tasks(input, context) {
    const { root } = await context.workspace();
    const path = tasksPath(root, input);
    const { tasks: all } = new TaskList((await openText(path, readFileSync(requireList(root, path)))).text);
    const wanted = all.filter(({ status }) => status === (input.status ?? status));
    const tasks = fitting(wanted);
    const counts = STATUSES.map((name) => [name, all.filter(({ status }) => status === name).length]);
    return { tasks_file: path, counts: Object.fromEntries(counts), tasks, truncated: tasks.length < wanted.length };
  },

  add_tasks(input, context) {
    const texts = required(input, 'tasks');
    return changeList(input, context, (list) => ({ added: fitting(list.add(texts)) }));
  },

  claim_task(input, context) {
    const owner = oneLine(input.owner || context.session.client.name().replace(/[[\]]/g, ' '));
    return changeList(input, context, (list) =>
      setStatus(list, freeTask(list, input), { status: 'in_progress', owner }),
    );
  },

  update_task_status(input, context) {
    const status = required(input, 'status');
    return changeList(input, context, (list) => {
      const task = list.select(input);
      return setStatus(list, task, { status, owner: status === 'non_started' ? undefined : input.owner || task.owner });
    });
  },
};
