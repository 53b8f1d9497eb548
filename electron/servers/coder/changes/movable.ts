import { DeckhandError } from '@shared/errors';
import { confineEntry, realDataFolder } from '@/platform/files/confine';
import { isInside, relativePosix } from '@/platform/files/paths';
import { notFound } from '../common/file-errors';
import { entryStats } from './steps';

/** The relative path of an existing file, link or folder that may be moved or deleted. */
export function movableEntry(root: string, path: string): string {
  const location = confineEntry(root, path);
  if (location === root || isInside(location, realDataFolder())) {
    const what = location === root ? 'is the workspace itself' : "holds Deckhand's own data";
    throw new DeckhandError('invalid_path', `${path} ${what}.`, 'Name a file or folder inside it.');
  }
  if (!entryStats(location)) throw notFound(root, location);
  return relativePosix(root, location);
}
