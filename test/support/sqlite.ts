import { createRequire } from 'node:module';
import { sqliteLibrary } from '@/platform/storage/sqlite-library';

// What a test gets for `better-sqlite3`: the release that Deckhand itself picks on this Node.
export default sqliteLibrary();

/** The file of that release, for a script to `require`. */
export const sqliteFile = Object.values(createRequire(import.meta.url).cache).find(
  (module) => module?.exports === sqliteLibrary(),
)!.filename;
