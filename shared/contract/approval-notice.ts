import { folderName } from '../folder-name';
import type { ApprovalRequest } from './approvals';

/** It leaves out the command, which may hold a secret, and markup, which some Linux desktops would render. */
export function noticeOf({ client, tool, root }: ApprovalRequest): { title: string; body: string } {
  const body = `${client} wants to use ${tool} in ${folderName(root)}.`;
  return { title: 'Approval needed', body: body.replace(/[<>&]/g, ' ') };
}
