import { defineTool } from '../../host/tool';
import { planInput } from './plan-input';

export const orchestrator = defineTool({
  name: 'orchestrator',
  description:
    'Keep a plan and a task list that several agents can share. ' +
    'claim_task hands each waiting task to one agent only: the next, unless you name one.',
  keywords: `todo, checklist, steps, coordinate, backlog, roadmap, milestone, subtasks, progress,
    assign, queue, remaining, item, tick, plan, task, track progress, break down, split into tasks,
    mark done, mark finished, next task, work on next, left to do, to do list, check off, task done,
    task status, task list, create plan, make plan, share tasks, show plan, edit plan`.split(/,\s+/),
  input: planInput,
  example: { action: 'bootstrap', user_task: 'Add CSV export', tasks: ['Write the exporter', 'Add the button'] },
  effect: 'edit',
  readOnlyUse: 'list_tasks',
  intent: ({ action }) => ({ effect: action === 'list_tasks' ? 'read' : 'edit' }),
  run: async (input, context) => (await import('./plan-actions')).PLAN_ACTIONS[input.action](input, context),
});
