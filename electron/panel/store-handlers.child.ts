import type { storeChannels } from '@shared/contract';
import type { Handlers } from '@shared/contract/channel';
import { activityHandlers } from './activity/handlers.child';
import { approvalHandlers } from './approvals/handlers.child';
import { docsHandlers } from './docs/handlers.child';
import { jobHandlers } from './jobs/handlers.child';
import { memoryHandlers } from './memory/handlers.child';
import { engineHandlers } from './servers/handlers.child';
import { sessionHandlers } from './sessions/handlers.child';
import { settingsHandlers } from './settings/handlers.child';
import { toolHandlers } from './tools/handlers.child';
import { workspaceHandlers } from './workspaces/handlers.child';

export const storeHandlers: Handlers<typeof storeChannels> = {
  ...workspaceHandlers,
  ...sessionHandlers,
  ...memoryHandlers,
  ...docsHandlers,
  ...jobHandlers,
  ...engineHandlers,
  ...activityHandlers,
  ...approvalHandlers,
  ...toolHandlers,
  ...settingsHandlers,
};
