import { DeckhandError } from '@shared/errors';
import { ConfigSyntaxError } from '../editors/editor';

/** One thing of ours in one file. A missing file is passed as an empty text. */
export interface Part<Value = unknown> {
  path: string;
  /** Two clients whose parts have the same name and file share that part. */
  name: string;
  /** The top-level key that it lies under, in a file that has keys. */
  key?: string;
  read(text: string): Value | undefined;
  write(text: string, value: Value): string;
  /** `original` is the file before we first touched it. An empty result means that nothing is left. */
  remove(text: string, original: string): string;
}

/** Runs `work` on the file at `path`, naming the file if its contents are the trouble. */
export function inFile<Result>(path: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    // Every format's parser recurses.
    const isTooDeep = error instanceof RangeError && error.message.includes('call stack');
    if (!isTooDeep && !(error instanceof ConfigSyntaxError)) throw error;
    throw new DeckhandError(
      'CLIENT_CONFIG_INVALID',
      `${path} cannot be used: ${isTooDeep ? 'it is nested too deeply' : error.message}.`,
      'Correct the file, then try again. It was not changed.',
    );
  }
}
