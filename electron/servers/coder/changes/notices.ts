import { append } from '@shared/groups';
import { recordActivity } from '@/history/calls/activity';
import type { OnRescue } from '@/platform/files/late-writes';
import { isInside } from '@/platform/files/paths';

/** What Deckhand did to a workspace's files unasked. */
export interface Notice {
  summary: string;
  /** The part of a change that stays in force. */
  change_id?: number | undefined;
  rolled_back?: string[] | undefined;
  left_as_is?: string[] | undefined;
}

const untold = new Map<string, Notice[]>();

/** Shows it in Activity, and keeps it for the next answer that this process gives in that workspace. */
export function giveNotice(root: string, notice: Notice): void {
  append(untold, root, notice);
  const { change_id: changeId, ...rawArguments } = notice;
  recordActivity({ client: 'deckhand', root, tool: 'recovery', rawArguments, durationMs: 0, changeId });
}

export function takeNotices(root: string): Notice[] | undefined {
  const notices = untold.get(root);
  untold.delete(root);
  return notices;
}

export const noticeRescues =
  (root: string): OnRescue =>
  ({ location, copy }) => {
    const summary = `Another program's save of ${location} collided with a second one. It is kept in ${copy}.`;
    // A killed process's saves are found by whoever comes next, in any workspace.
    if (isInside(root, location)) giveNotice(root, { summary });
    else
      recordActivity({
        client: 'deckhand',
        root: undefined,
        tool: 'recovery',
        rawArguments: { summary },
        durationMs: 0,
      });
  };
