import type { approvalChannels } from '@shared/contract/approvals';
import type { Handlers } from '@shared/contract/channel';
import { answerApproval, listPendingApprovals } from '@/servers/host/approvals/inbox';
import { listRules, revokeRule } from '@/servers/host/approvals/rules';

export const approvalHandlers: Handlers<typeof approvalChannels> = {
  'approvals.waiting': listPendingApprovals,
  'approvals.answer': ({ id, answer }) => answerApproval(id, answer),
  'approvals.rules': () => listRules(),
  'approvals.revoke': ({ id }) => revokeRule(id),
};
