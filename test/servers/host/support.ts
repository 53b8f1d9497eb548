import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import { sweepAbandonedCalls } from '@/history/calls/activity';
import { activityHandlers } from '@/panel/activity/handlers.child';
import { addWorkspace } from '@/platform/config/workspaces';
import { dataFolder } from '@/platform/files/paths';
import { listPendingApprovals } from '@/servers/host/approvals/inbox';
import { connectStdio } from '../../support/mcp';
import { sandbox } from '../../support/sandbox';

/** A real server. This process plays the panel, on the same data folder. */
export async function watched(access: 'read' | 'ask' | 'full', files = {}) {
  const box = sandbox();
  const root = box.repository({ 'a.txt': 'old\n', ...files });
  await addWorkspace(root, access);
  const options = { cwd: root, env: { DECKHAND_HOME: dataFolder() } };
  const connect = () => connectStdio(box, ['deckhand', 'serve'], options);
  /** As Activity shows them, oldest first. */
  function calls(filter = {}): any[] {
    sweepAbandonedCalls();
    const panel: any = activityHandlers;
    const { rows } = panel['activity.page']({ root, offset: 0, limit: 100, ...filter });
    return rows.toReversed().map(({ id }: any) => panel['activity.get']({ id }));
  }
  return { ...(await connect()), box, root, options, connect, calls };
}

export async function nextRequest() {
  await expect.poll(listPendingApprovals).toHaveLength(1);
  return listPendingApprovals()[0];
}

/** Another process reads them: closing a file would drop this one's locks on it. */
export const storedBytes = (name: string) =>
  execFileSync('cat', [name, `${name}-wal`], { cwd: dataFolder(), encoding: 'latin1', maxBuffer: Infinity });
