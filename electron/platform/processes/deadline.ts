import { DeckhandError } from '@shared/errors';

interface Deadline {
  seconds: number;
  signal: AbortSignal;
  /** What to throw when the time is up. */
  late(seconds: number): Error;
}

export const timeoutOf =
  (what: string, action: string) =>
  (seconds: number): DeckhandError =>
    new DeckhandError('timeout', `${what} did not finish within ${seconds} s.`, action);

/** Gives up at the deadline or on cancellation, even if `work` is in a step that cannot be interrupted. */
export async function withDeadline<Result>(
  { seconds, signal, late }: Deadline,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const ending = new AbortController();
  const ended = new Promise<never>((_, reject) => {
    ending.signal.addEventListener('abort', () => reject(ending.signal.reason));
  });
  const cancel = (): void => ending.abort(signal.reason);
  signal.addEventListener('abort', cancel);
  const timer = setTimeout(() => ending.abort(late(seconds)), seconds * 1000);
  try {
    return await Promise.race([ended, work(ending.signal)]);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', cancel);
  }
}

/** What `work` gives, or undefined if it takes longer than `ms`. It goes on either way. */
export function within<Result>(ms: number, work: Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
