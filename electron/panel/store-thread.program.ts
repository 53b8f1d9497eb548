import { answerRequests } from '@/platform/processes/worker-thread';
import { documentQueries } from './docs/documents.child';
import { memoryChanges } from './memory/changes.child';
import { memoryQueries } from './memory/queries.child';
import { memoryTransfers } from './memory/transfers.child';

const handlers = { ...memoryQueries, ...memoryChanges, ...memoryTransfers, ...documentQueries };

export type ThreadedHandlers = typeof handlers;

export interface ThreadRequest {
  channel: keyof ThreadedHandlers;
  input: unknown;
}

answerRequests(async ({ channel, input }: ThreadRequest) => handlers[channel](input as never));
