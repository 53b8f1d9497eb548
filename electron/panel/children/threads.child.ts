import type { Program } from '@/platform/processes/runtime';
import { WorkerPool } from '@/platform/processes/worker-pool';

const IDLE_MS = 120_000;

/**
 * Gives a function that makes handlers of `program` take turns in a thread of their own. However long they work or
 * wait for a lock, they hold up only each other.
 */
export function threadsOf<Api>(program: Program) {
  return <Name extends keyof Api & string>(...channels: Name[]): Pick<Api, Name> => {
    const thread = new WorkerPool<Record<string, (input: unknown) => unknown>>(program, { idleMs: IDLE_MS });
    const handlers = channels.map((channel) => [channel, (input: unknown) => thread.call(channel, input)]);
    return Object.fromEntries(handlers);
  };
}
