import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { Holding } from './holding';
import { prepareUpdate } from './replace-file';
import { writeTarget } from './text-files';

interface TextUpdate {
  /** What the file was seen to hold; undefined if there was none. */
  from: string | Buffer | undefined;
  /** Undefined deletes it. */
  to: string | undefined;
  /** For a new file. */
  mode?: number | undefined;
}

/** Changes a file of the user's, or the one that it links to. False if it is no longer as it was seen. */
export function tryReplaceText(path: string, { from, to, mode }: TextUpdate): boolean {
  const target = writeTarget(path);
  mkdirSync(dirname(target), { recursive: true });
  const location = join(realpathSync.native(dirname(target)), basename(target));
  const expected = from === undefined ? undefined : Buffer.from(from);
  const next = to === undefined ? undefined : { bytes: Buffer.from(to), mode: expected ? undefined : mode };
  const holding = new Holding(dirname(location));
  try {
    const publish = prepareUpdate(holding, { location, expected, next });
    return (!expected || (existsSync(location) && readFileSync(location).equals(expected))) && publish();
  } finally {
    holding.release();
  }
}

export function replaceText(path: string, update: TextUpdate): void {
  if (tryReplaceText(path, update)) return;
  throw new DeckhandError(
    'file_changed',
    `Another program has just changed ${path}, so it was left alone.`,
    'Try again.',
  );
}
