import type * as z from 'zod';
import type { Reply } from '../reply';
import type { PageCommand } from '../screens';
import { activityChannels } from './activity';
import { approvalChannels } from './approvals';
import type { Results } from './channel';
import { clientChannels } from './clients';
import { desktopChannels } from './desktop';
import { docsChannels, questionChannels } from './docs';
import { engineChannels } from './engines';
import { jobChannels } from './jobs';
import { memoryChannels } from './memory';
import { serverChannels } from './servers';
import { sessionChannels } from './sessions';
import { settingsChannels, settingsStoreChannels } from './settings';
import { toolChannels, toolStoreChannels } from './tools';
import type { ChangeTopic } from './topics';
import { workspaceChannels, workspaceStoreChannels } from './workspaces';

/** Answered by the panel core itself. */
export const coreChannels = {
  ...workspaceChannels,
  ...serverChannels,
  ...clientChannels,
  ...toolChannels,
  ...settingsChannels,
  ...questionChannels,
  ...desktopChannels,
};

/** Passed on to the store child, because they need SQLite or code that is too heavy for the window's process. */
export const storeChannels = {
  ...workspaceStoreChannels,
  ...sessionChannels,
  ...memoryChannels,
  ...docsChannels,
  ...jobChannels,
  ...engineChannels,
  ...activityChannels,
  ...approvalChannels,
  ...toolStoreChannels,
  ...settingsStoreChannels,
};

export const channels = { ...coreChannels, ...storeChannels };

export type ChannelName = keyof typeof channels;
export type ChannelInput<Name extends ChannelName> = z.input<(typeof channels)[Name]['input']>;
export type ChannelResult<Name extends ChannelName> = Results<typeof channels>[Name];

/** The renderer's whole view of the outside, over Electron IPC or loopback HTTP. */
export interface Bridge {
  request(channel: string, input: unknown): Promise<Reply<unknown>>;
  /** Returns the way to unsubscribe. */
  subscribe(listener: (topic: ChangeTopic) => void): () => void;
}

/** What the desktop app's preload puts on the page. */
export interface DesktopBridge extends Bridge {
  onCommand(listener: (command: PageCommand) => void): void;
  /** The path of a dropped file or folder. */
  pathOf(file: File): string;
}
