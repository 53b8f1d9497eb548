import * as z from 'zod';
import { ROLE_NAMES } from './roles';

const text = (max: number) => z.string().trim().max(max).optional();

export const subagentInput = z.object({
  action: z.enum(['run', 'status', 'result', 'cancel', 'complete']),
  role: z
    .enum(ROLE_NAMES)
    .optional()
    .describe(
      'generalist and explorer read; reviewer also runs checks; planner writes files; coder does both; committer uses git',
    ),
  task: text(50_000).describe('run: what to do. The subagent knows nothing of your conversation'),
  context: text(100_000).describe('run: what it should know'),
  deliverable: text(10_000).describe('run: what the report should hold'),
  model: text(200).describe("run: another model of the user's provider"),
  wait: z.boolean().default(true).describe('run, result: wait up to 50 s for the report'),
  verify_workspace_claims: z.boolean().default(false).describe('run: check the files and lines that the report cites'),
  verification_policy: z
    .enum(['report', 'strict'])
    .default('report')
    .describe('strict fails the task on a wrong citation'),
  strict_verification: z.boolean().default(false).describe('The same as verification_policy strict'),
  task_id: text(100).describe('From run. Without it, status lists the recent tasks'),
  offset: z.int().min(0).default(0).describe('result: the final_next_offset of the previous answer'),
  result: text(100_000).describe('complete: your report on a task that was delegated_to_host'),
  confirm: z.boolean().default(false).describe('cancel: must be true'),
  reason: text(2000).describe('cancel: why'),
});

export type SubagentInput = z.output<typeof subagentInput>;
