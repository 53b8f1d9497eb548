import { serveCalls } from '@/platform/processes/worker-pool';
import { sessionActions } from './actions.child';
import { sessionDetails } from './detail.child';
import { sessionLists } from './list.child';

const handlers = { ...sessionLists, ...sessionDetails, ...sessionActions };

export type SessionsThread = typeof handlers;

serveCalls(handlers);
