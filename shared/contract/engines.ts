import * as z from 'zod';
import type { EngineStatus } from '../engine-status';
import { channel, noInput } from './channel';

export const engineChannels = {
  /** Of every folder, whether or not it is a workspace. */
  'engines.list': channel<EngineStatus[]>()(noInput),
  'engines.stop': channel()(z.strictObject({ id: z.string().min(1).max(64) })),
};
