import * as z from 'zod';
import { ACCESS_LEVELS, type AccessLevel } from '../access';
import type { ErrorInfo } from '../errors';
import type { Job } from '../jobs';
import type { Briefing } from '../memory';
import { channel, noInput, rootInput } from './channel';

export interface WorkspaceView {
  root: string;
  name: string;
  access: AccessLevel;
  isDefault: boolean;
  recordsSessions: boolean;
  /** A missing folder or a broken config file. */
  problem?: ErrorInfo | undefined;
  /** About keys of its config file that have no effect. */
  warnings?: string[] | undefined;
}

export interface IndexStatus {
  files: number;
  indexedAt: string;
}

export const workspaceChannels = {
  'workspaces.list': channel<WorkspaceView[]>()(noInput),
  'workspaces.add': channel<{ root: string }>()(rootInput),
  /** The folders that complete a partly typed path. */
  'workspaces.complete': channel<string[]>()(z.strictObject({ path: z.string().max(4096) })),
  'workspaces.remove': channel()(rootInput),
  'workspaces.makeDefault': channel()(rootInput),
  'workspaces.setAccess': channel()(rootInput.extend({ access: z.enum(ACCESS_LEVELS) })),
  'workspaces.setRecording': channel()(rootInput.extend({ enabled: z.boolean() })),
  'workspaces.reindex': channel()(rootInput),
};

export const workspaceStoreChannels = {
  'index.status': channel<{ index: IndexStatus | null; job: Job | null }>()(rootInput),
  /** Deletes the index of a folder that is no longer a workspace. */
  'index.forget': channel()(rootInput),
  /** What an agent that starts there now would read. */
  'workspaces.briefing': channel<{ briefing: Briefing | null; paused: boolean }>()(rootInput),
};
