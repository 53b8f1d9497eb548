import { serveCalls } from '@/platform/processes/worker-pool';
import { memoryChanges } from './changes.child';
import { memoryQueries } from './queries.child';
import { memoryTransfers } from './transfers.child';

const handlers = { ...memoryQueries, ...memoryChanges, ...memoryTransfers };

export type MemoryThread = typeof handlers;

serveCalls(handlers);
