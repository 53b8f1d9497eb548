import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { DeckhandError } from '@shared/errors';
import type { JobProgress } from '@shared/jobs';
import { fromReply, type Reply, toReply } from '@shared/reply';
import { describeExit, exitWithParent, spawnProgram, stopStepwise } from '@/platform/processes/children';
import type { Program } from '@/platform/processes/runtime';
import { shortageError } from '@/platform/processes/start-failure';
import type { JobContext, JobWork } from './start-job';

const STOP_STEP_MS = 50;

type JobMessage = { progress: JobProgress } | { log: string } | { outcome: Reply<string> };

/** Work that runs `program` in a process of its own, so that this one keeps answering calls. */
export function inProgram(program: Program): JobWork {
  return async ({ root, target, progress, log }, cancelled) => {
    const child = spawnProgram(program, [root, target]);
    for (const input of [child.stdout, child.stderr]) if (input) createInterface({ input }).on('line', log);
    let outcome: Reply<string> | undefined;
    child.on('message', (message: JobMessage) => {
      if ('progress' in message) progress(message.progress);
      else if ('log' in message) log(message.log);
      else outcome = message.outcome;
    });
    cancelled.addEventListener('abort', () => void stopStepwise(child, STOP_STEP_MS));
    await once(child, 'close').catch((error: unknown) => {
      throw shortageError(error) ?? error;
    });
    if (outcome) return fromReply(outcome);
    const message = `The job's process ${describeExit(child)} before it finished.`;
    throw new DeckhandError('JOB_INTERRUPTED', message, 'Start the job again. Earlier results are intact.');
  };
}

function send(message: JobMessage, then?: () => void): void {
  process.send?.(message, undefined, undefined, () => then?.());
}

/** The body of a program that `inProgram` launches. */
export async function runJobProcess(work: (context: JobContext) => Promise<string>): Promise<void> {
  exitWithParent();
  const [root = '', target = ''] = process.argv.slice(2);
  const context: JobContext = { root, target, progress: (progress) => send({ progress }), log: (log) => send({ log }) };
  context.progress({ percent: 0, summary: 'Starting.' });
  send({ outcome: await toReply(() => work(context)) }, () => process.exit(0));
}
