import { systemCodeOf } from '@shared/errors';
import { WorkerThread } from '@/platform/processes/worker-thread';
import type { ThreadedHandlers, ThreadRequest } from '../store-thread.program';

const IDLE_MS = 120_000;

/**
 * Handlers that run, one request after another, in a thread of their own. However long they take or wait for a lock,
 * they hold up only each other. The thread starts on first use and ends when idle, which frees its memory.
 */
export function inThread<Name extends keyof ThreadedHandlers>(...channels: Name[]): Pick<ThreadedHandlers, Name> {
  let thread: WorkerThread<ThreadRequest, unknown> | undefined;
  let idle: NodeJS.Timeout | undefined;

  function stop(): void {
    if (thread?.backlog) return;
    thread?.stop();
    thread = undefined;
  }

  async function ask(channel: Name, input: unknown): Promise<unknown> {
    clearTimeout(idle);
    thread ??= new WorkerThread('store-thread');
    try {
      return await thread.ask({ channel, input });
    } catch (error) {
      // The thread may have died.
      if (systemCodeOf(error) === 'internal_error') stop();
      throw error;
    } finally {
      clearTimeout(idle);
      idle = setTimeout(stop, IDLE_MS).unref();
    }
  }

  const handlers = channels.map((channel) => [channel, (input: unknown) => ask(channel, input)]);
  return Object.fromEntries(handlers);
}
