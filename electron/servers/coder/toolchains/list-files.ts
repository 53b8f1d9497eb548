import { join } from 'node:path';
import { listFiles } from '../scan/scope';

/** The locations of the project's files under `folder`. */
export async function filesUnder(folder: string, signal: AbortSignal, include_dot_dirs = false): Promise<string[]> {
  const scope = { include_generated: false, include_dot_dirs };
  const { paths } = await listFiles(folder, { scope, args: ['--files'], signal });
  return paths.map((path) => join(folder, path)).toSorted();
}
