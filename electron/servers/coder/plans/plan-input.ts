import * as z from 'zod';
import { pathField } from '../common/fields';
import { STATUSES } from './task-list';

export const planInput = z.object({
  action: z.enum(['bootstrap', 'list_tasks', 'add_tasks', 'claim_task', 'update_task_status']),
  user_task: z.string().trim().min(3).max(20_000).optional().describe('bootstrap: the goal'),
  context: z.string().max(100_000).optional().describe('bootstrap: background and approach, in Markdown'),
  tasks: z.array(z.string().trim().min(1).max(1000)).min(1).max(200).optional().describe('bootstrap, add_tasks'),
  overwrite: z.boolean().default(false).describe('bootstrap: replace an existing plan'),
  output_dir: pathField.default('.handy-coder'),
  tasks_path: pathField.optional().describe('Any Markdown checklist; tasks.md in output_dir if omitted'),
  status: z.enum(STATUSES).optional().describe('The new status, or a filter for list_tasks'),
  line_number: z.number().int().min(1).optional(),
  task_contains: z.string().trim().max(1000).optional().describe('In place of line_number'),
  owner: z
    .string()
    .regex(/^[^[\]\p{Cc}]{0,64}$/u)
    .optional()
    .describe("claim_task: your name; the client's if omitted"),
});

export type PlanInput = z.output<typeof planInput>;
