import { DeckhandError, describeError } from '@shared/errors';
import { isInFlight } from '@shared/jobs';
import { maskSecrets } from '@shared/mask-secrets';
import { cancelJob, finishJob } from '../../host/jobs/job-store';
import { required } from '../../host/required';
import type { ToolContext } from '../../host/tool';
import { waitUntil } from '../../host/wait-until';
import { subagentModel } from './backend';
import { instructionsFor } from './loop';
import { ROLES } from './roles';
import type { SubagentInput } from './subagent-input';
import { recentTasks, requireTask, type Task } from './task-store';
import { acceptReport, type Assignment, COOPERATIVE, startCooperative, startWithModel } from './tasks';
import { toolsOfRole } from './toolbox';

const PAGE_CHARACTERS = 12_000;
const LISTED_TASKS = 20;
const NO_TOOL_USED =
  'The model called no tool, so its report rests on nothing in the project. It may be unable to use tools.';

type Action = (input: SubagentInput, root: string, context: ToolContext) => object | Promise<object>;

function statusOf({ job, details }: Task): string {
  if (isInFlight(job)) return details.backend === COOPERATIVE ? 'delegated_to_host' : 'running';
  return job.error?.code === 'JOB_CANCELLED' ? 'cancelled' : job.state;
}

function describeTask(task: Task): object {
  const { policy: _policy, ...details } = task.details;
  return {
    task_id: task.job.id,
    status: statusOf(task),
    ...details,
    failure: task.job.error ?? undefined,
    warning: task.result !== null && details.tool_calls === 0 ? NO_TOOL_USED : undefined,
  };
}

async function resultOf(
  root: string,
  id: string,
  { wait, offset }: SubagentInput,
  signal: AbortSignal,
): Promise<object> {
  const task = await waitUntil(
    () => requireTask(root, id),
    (now) => !wait || statusOf(now) !== 'running',
    signal,
  );
  const { job, result } = task;
  if (statusOf(task) === 'running')
    return { ...describeTask(task), next: 'Call action result with this task_id; it waits for the report.' };
  const end = offset + PAGE_CHARACTERS;
  const page = result !== null && {
    result: result.slice(offset, end),
    final_offset: offset,
    final_total_length: result.length,
    final_next_offset: end < result.length ? end : null,
  };
  if (job.error) throw DeckhandError.from({ ...job.error, ...describeTask(task), failure: undefined, ...page });
  return { ...describeTask(task), ...page };
}

const run: Action = async (input, root, context) => {
  const { session, catalog, signal } = context;
  const roleName = required(input, 'role');
  const role = ROLES[roleName];
  const brief = [
    required(input, 'task'),
    input.context && `Context: ${input.context}`,
    input.deliverable && `Deliver: ${input.deliverable}`,
  ]
    .filter(Boolean)
    .join('\n\n');
  const isStrict = input.strict_verification || input.verification_policy === 'strict';
  const policy = isStrict ? 'strict' : input.verify_workspace_claims ? 'report' : undefined;
  const assignment: Assignment = { root, session, catalog, role: roleName, brief, policy };
  if (role.writes) await context.authorize({ effect: 'edit' });

  const model = await subagentModel(root, session, input.model);
  if ('missing' in model) {
    return {
      ...describeTask(requireTask(root, startCooperative(assignment).id)),
      reason: model.missing,
      instructions: instructionsFor(role),
      allowed_tools: (await toolsOfRole(catalog, role)).map(({ name }) => name),
      budget: role.budget,
      next: 'Do the task yourself with those tools only, then call action complete with this task_id and your report as result.',
    };
  }
  const { id } = startWithModel(assignment, model);
  // A caller that gives up has not learnt the ID, and so could never stop the task.
  return resultOf(root, id, input, signal).finally(() => signal.aborted && cancelJob(id, session.client.name()));
};

const complete: Action = (input, root) => {
  const task = requireTask(root, required(input, 'task_id'));
  const { job, details } = task;
  if (statusOf(task) !== 'delegated_to_host') {
    throw new DeckhandError(
      'task_not_delegated',
      `The task is ${statusOf(task)}, and does not wait for a report.`,
      'Read it with action result.',
    );
  }
  const report = required(input, 'result');
  try {
    finishJob(job.id, { summary: acceptReport(job, details.policy, report) });
  } catch (error) {
    finishJob(job.id, { error: describeError(error) });
    throw error;
  }
  return describeTask(requireTask(root, job.id));
};

const cancel: Action = (input, root, { session }) => {
  const { id } = requireTask(root, required(input, 'task_id')).job;
  required(input, 'confirm');
  cancelJob(id, session.client.name() + (input.reason ? ` (${maskSecrets(input.reason).text})` : ''));
  return describeTask(requireTask(root, id));
};

export const ACTIONS: Record<SubagentInput['action'], Action> = {
  run,
  complete,
  cancel,
  status: ({ task_id }, root) =>
    task_id ? describeTask(requireTask(root, task_id)) : { tasks: recentTasks(root, LISTED_TASKS).map(describeTask) },
  result: (input, root, { signal }) => resultOf(root, required(input, 'task_id'), input, signal),
};
