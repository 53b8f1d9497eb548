import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { DeckhandError, systemCodeOf } from '@shared/errors';
import { dataFolder, expandHome, isInside } from './paths';
import { asSpeltOnDisk } from './spelling';
import { windowsPathFault } from './windows-files';

const MAX_LINK_HOPS = 40;

function linkTarget(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'EINVAL'].includes(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** Where `path` really leads, also if it, or the target of a link on the way, does not exist yet. */
export function realLocation(path: string, hops = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    const missing = ['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '');
    if (!missing || hops > MAX_LINK_HOPS || dirname(path) === path) throw error;
  }
  const parent = realLocation(dirname(path), hops);
  const location = join(parent, basename(path));
  const target = linkTarget(location);
  return target ? realLocation(resolve(parent, target), hops + 1) : location;
}

function locate(root: string, path: string, follow: (absolute: string) => string): string {
  if (path.includes('\0')) {
    throw new DeckhandError('invalid_path', 'The path holds a NUL character.', 'Pass a plain file path.');
  }
  const absolute = resolve(root, expandHome(path));
  const fault = process.platform === 'win32' && windowsPathFault(root, absolute);
  if (fault === 'unusable_name') {
    const action = 'Avoid device names such as NUL, a final dot or space, and the characters <>:"|?*.';
    throw new DeckhandError('invalid_path', `Windows cannot use ${path} as a file name.`, action);
  }
  const location = fault ? absolute : follow(asSpeltOnDisk(absolute));
  // The data folder holds the access levels, so it is out of reach even when it lies in the workspace.
  if (isInside(root, location) && !isInside(realDataFolder(), location)) return location;
  throw new DeckhandError(
    'path_escape',
    `${path} leads outside the workspace.`,
    `Use a path inside ${root}. Links that lead out of it are not followed.`,
  );
}

export const realDataFolder = (): string => realLocation(dataFolder());

/** The real location of `path` under `root` (itself a real path). Use the result, never `path`. */
export function confine(root: string, path: string): string {
  return locate(root, path, realLocation);
}

/** Like `confine`, but a link at the end of `path` stands for itself, as it does for moving and deleting. */
export function confineEntry(root: string, path: string): string {
  return locate(root, path, (absolute) => {
    const entry = join(realLocation(dirname(absolute)), basename(absolute));
    // Where the disk ignores case, only the real spelling can be compared with the places that are out of reach.
    return existsSync(entry) && !linkTarget(entry) ? realLocation(entry) : entry;
  });
}
