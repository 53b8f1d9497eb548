import { join } from 'node:path';
import { DeckhandError } from '@shared/errors';
import { listFiles } from '../scan/scope';

/** The locations of the project's files under `folder`. */
export async function filesUnder(folder: string, signal: AbortSignal, include_dot_dirs = false): Promise<string[]> {
  const scope = { include_generated: false, include_dot_dirs };
  const { paths, cutShort } = await listFiles(folder, { scope, args: ['--files'], signal });
  if (cutShort) throw new DeckhandError('timeout', `Listing ${folder} took too long.`, 'Go folder by folder.');
  return paths.map((path) => join(folder, path)).toSorted();
}
