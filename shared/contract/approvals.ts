import * as z from 'zod';
import { channel, noInput } from './channel';

export interface ApprovalRule {
  id: number;
  at: string;
  root: string;
  tool: string;
  /** The exact command or change. */
  detail: string;
}

export interface ApprovalRequest extends ApprovalRule {
  client: string;
  /** The id of the client's connection. */
  caller: string | null;
  /** The call changes nothing, but would show secrets to the agent. */
  reveals: boolean;
  expiresAt: string;
}

const idInput = z.strictObject({ id: z.int() });

export const approvalChannels = {
  /** Of every workspace, oldest first. */
  'approvals.waiting': channel<ApprovalRequest[]>()(noInput),
  'approvals.answer': channel()(idInput.extend({ answer: z.enum(['once', 'always', 'deny']) })),
  'approvals.rules': channel<ApprovalRule[]>()(noInput),
  'approvals.revoke': channel()(idInput),
};
