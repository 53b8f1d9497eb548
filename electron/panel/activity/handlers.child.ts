import type { activityChannels } from '@shared/contract/activity';
import type { Handlers } from '@shared/contract/channel';
import { recordActivity } from '@/history/calls/activity';
import { namesInCalls, pageOfCalls, requireCall } from '@/history/calls/queries';

export const activityHandlers: Handlers<typeof activityChannels> = {
  'activity.page': pageOfCalls,
  'activity.names': namesInCalls,
  'activity.get': ({ id }) => requireCall(id),
  async 'changes.get'({ id }) {
    const { paths, diff, undoneBy } = (await import('@/servers/coder/changes/undo')).describeChange(id);
    return { paths, diff, undoneBy };
  },
  async 'changes.undo'({ id }) {
    const { describeChange, undoChange } = await import('@/servers/coder/changes/undo');
    const { root, paths } = describeChange(id);
    const startedAt = performance.now();
    const changeId = await undoChange(id);
    const [rawArguments, durationMs] = [{ change_id: id, paths }, performance.now() - startedAt];
    recordActivity({ client: 'panel', root, tool: 'undo_edit', rawArguments, durationMs, changeId });
  },
};
