import { DeckhandError, type ErrorInfo } from '@shared/errors';
import { describeExit, spawnProgram } from './children';

export type LockReply = { error?: ErrorInfo };

async function holdDuring<Result>(name: string, work: () => Result): Promise<Result> {
  const child = spawnProgram('lock-holder', [name]);
  try {
    const { error } = await new Promise<LockReply>((resolve, reject) => {
      child.once('message', (reply) => resolve(reply as LockReply));
      child.on('error', reject);
      child.once('close', () => reject(new Error(`The process that takes the ${name} lock ${describeExit(child)}.`)));
    });
    if (error) throw DeckhandError.from(error);
    return work();
  } finally {
    child.kill('SIGKILL');
  }
}

let previous: Promise<unknown> = Promise.resolve();

/**
 * A lock of `storage/process-lock` for code that Electron loads, where SQLite cannot be used. Starting its holder takes
 * as long as Node does, so this is for what a person asks for. The callers of one process go in the order of asking.
 */
export function withLockInChild<Result>(name: string, work: () => Result): Promise<Result> {
  const result = previous.then(() => holdDuring(name, work));
  previous = result.catch(() => {});
  return result;
}
