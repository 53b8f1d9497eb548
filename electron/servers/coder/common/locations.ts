import { DeckhandError } from '@shared/errors';
import { confine } from '@/platform/files/confine';
import { notFound, statIfPresent } from './file-errors';

/** The real location of a file or folder in the workspace that has to exist. */
export function existingLocation(root: string, path: string): { location: string; isFolder: boolean } {
  const location = confine(root, path);
  const stats = statIfPresent(location);
  if (stats) return { location, isFolder: stats.isDirectory() };
  throw notFound(root, location);
}

export function existingFolder(root: string, path = '.'): string {
  const { location, isFolder } = existingLocation(root, path);
  if (isFolder) return location;
  throw new DeckhandError('not_a_directory', `${path} is a file.`, 'Pass a folder.');
}
