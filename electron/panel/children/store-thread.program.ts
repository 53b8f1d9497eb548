import { answerRequests } from '@/platform/processes/worker-thread';
import { documentQueries } from './threaded/documents';
import { memoryChanges } from './threaded/memory-changes';
import { memoryQueries } from './threaded/memory-queries';
import { memoryTransfers } from './threaded/memory-transfers';

const handlers = { ...memoryQueries, ...memoryChanges, ...memoryTransfers, ...documentQueries };

export type ThreadedHandlers = typeof handlers;

export interface ThreadRequest {
  channel: keyof ThreadedHandlers;
  input: unknown;
}

answerRequests(async ({ channel, input }: ThreadRequest) => handlers[channel](input as never));
