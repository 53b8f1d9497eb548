import { readdirSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { DeckhandError, systemCodeOf } from '@shared/errors';
import { nearestName } from '@shared/nearest-name';
import { relativePosix } from '@/platform/files/paths';

/** Undefined if nothing is at `location`, also when a part of the way there is a file. */
export function statIfPresent(location: string, stat: (location: string) => Stats = statSync): Stats | undefined {
  try {
    return stat(location);
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(systemCodeOf(error) ?? '')) return undefined;
    throw error;
  }
}

export function notFound(root: string, location: string): DeckhandError {
  const folder = dirname(location);
  const nearest = statIfPresent(folder)?.isDirectory() && nearestName(basename(location), readdirSync(folder));
  return new DeckhandError(
    'not_found',
    `${relativePosix(root, location)} does not exist.`,
    nearest ? `Did you mean ${relativePosix(root, join(folder, nearest))}?` : 'Look for it with find_files.',
  );
}

export function notAFile(path: string): DeckhandError {
  return new DeckhandError(
    'not_a_file',
    `${path || '.'} is not a regular file.`,
    'Name a file; list_dir shows a folder.',
  );
}

/** Refuses folders, and also pipes and devices, which would never finish opening. */
export function requireFile(root: string, location: string): Stats {
  const stats = statIfPresent(location);
  if (!stats) throw notFound(root, location);
  if (!stats.isFile()) throw notAFile(relativePosix(root, location));
  return stats;
}

export function fileMetadata({ size, mtime }: Stats): { size_bytes: number; modified_time: string } {
  return { size_bytes: size, modified_time: mtime.toISOString() };
}
