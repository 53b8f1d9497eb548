import { timeoutOf, withDeadline } from './deadline';
import type { Program } from './runtime';
import { WorkerThread } from './worker-thread';

const MAX_SECONDS = 20;
const MAX_HEAP_MB = 512;
const IDLE_MS = 10_000;

/**
 * Runs a parser of strangers' bytes where it can be ended, one job at a time so that memory has a ceiling.
 * The thread stays for a moment, since calls come in runs, and then gives its memory back.
 */
export function boundedWorker<Request, Answer>(program: Program, what: string, action: string) {
  let thread: WorkerThread<Request, Answer> | undefined;
  let idle: NodeJS.Timeout | undefined;
  let queue: Promise<unknown> = Promise.resolve();

  function stop(): void {
    thread?.stop();
    thread = undefined;
  }

  async function run(request: Request, signal: AbortSignal): Promise<Answer> {
    clearTimeout(idle);
    const worker = (thread ??= new WorkerThread(program, { resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB } }));
    try {
      const answer = await withDeadline({ seconds: MAX_SECONDS, signal, late: timeoutOf(what, action) }, () =>
        worker.ask(request),
      );
      idle = setTimeout(stop, IDLE_MS).unref();
      return answer;
    } catch (error) {
      stop();
      throw error;
    }
  }

  return (request: Request, signal: AbortSignal): Promise<Answer> => {
    const answer = queue.then(() => run(request, signal));
    queue = answer.catch(() => {}).then(() => {});
    return answer;
  };
}
