import { realpathSync, renameSync } from 'node:fs';
import { win32 } from 'node:path';
import { systemCodeOf } from '@shared/errors';

const RETRY_DELAYS_MS = [10, 40, 150, 300, 500, 1000];

/** Windows refuses to replace a file that is open elsewhere, and virus scanners and indexers open each new one. */
export function retryWhileOpen<Result>(replace: () => Result, platform = process.platform): Result {
  for (const delay of platform === 'win32' ? RETRY_DELAYS_MS : []) {
    try {
      return replace();
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(systemCodeOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    }
  }
  return replace();
}

export const renamePatiently = (from: string, to: string): void => retryWhileOpen(() => renameSync(from, to));

/** libuv aborts the process at the first change in a folder that is watched under an 8.3 name. */
export const watchable = (folder: string): string =>
  process.platform === 'win32' ? realpathSync.native(folder) : folder;

/** Devices, alternate streams, and names that Node can create but git and Explorer cannot open or delete. */
const UNUSABLE_NAME = /^(con|prn|aux|nul|(com|lpt)[1-9¹²³]|con(in|out)\$)(\.|$)|[<>:"|?*]|[. ]$/i;

/** What is wrong with an absolute Windows path for a workspace at `root`, judged without touching the disk. */
export function windowsPathFault(root: string, path: string): 'other_share' | 'unusable_name' | undefined {
  const top = win32.parse(path).root;
  // Merely looking at a share sends the user's credentials to its host.
  if (top.startsWith('\\\\') && top.toLowerCase() !== win32.parse(root).root.toLowerCase()) return 'other_share';
  const names = path.slice(top.length).split('\\');
  return names.some((name) => UNUSABLE_NAME.test(name)) ? 'unusable_name' : undefined;
}
