import { existsSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { DeckhandError, systemCodeOf } from '@shared/errors';
import { ancestors, expandHome, isInside } from '../files/paths';
import { asSpeltOnDisk } from '../files/spelling';
import { sha256 } from '../text/sha256';

/** The real path of an existing folder. */
export function realFolder(path: string): string {
  const absolute = resolve(expandHome(path));
  try {
    const real = realpathSync.native(asSpeltOnDisk(absolute));
    if (statSync(real).isDirectory()) return real;
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR'].includes(systemCodeOf(error) ?? '')) throw error;
    throw new DeckhandError(
      'FOLDER_MISSING',
      `The folder ${absolute} does not exist.`,
      'Check the path. If the folder was moved or deleted, restore it or choose its new place.',
    );
  }
  throw new DeckhandError('NOT_A_FOLDER', `${absolute} is a file, not a folder.`, 'Choose the folder of a project.');
}

let realHome: string | undefined;

/** A filesystem root, the home folder or one above it: these hold far more than a project. */
function isTooBroad(folder: string): boolean {
  realHome ??= existsSync(homedir()) ? realpathSync.native(homedir()) : homedir();
  return dirname(folder) === folder || isInside(folder, realHome);
}

/** The real path of a folder that can stand for one project. */
export function projectFolder(path: string): string {
  const folder = realFolder(path);
  if (!isTooBroad(folder)) return folder;
  throw new DeckhandError(
    'FOLDER_TOO_BROAD',
    `${folder} is your home folder, a folder above it or a filesystem root, not a project.`,
    'Choose the folder of one project.',
  );
}

/** The nearest folder at or above `folder` that holds `.git` or is one of `knownRoots`. */
export function enclosingProject(folder: string, knownRoots: readonly string[] = []): string | undefined {
  for (const candidate of ancestors(folder)) {
    if (isTooBroad(candidate)) return undefined;
    if (knownRoots.includes(candidate) || existsSync(join(candidate, '.git'))) return candidate;
  }
  return undefined;
}

/** A short stable name for a root, safe in file names and keychain accounts. */
export function rootId(root: string): string {
  return sha256(root).slice(0, 16);
}
