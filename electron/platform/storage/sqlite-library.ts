import { createRequire } from 'node:module';
import type Sqlite from 'better-sqlite3';
import { DeckhandError, messageOf } from '@shared/errors';

/**
 * No release of better-sqlite3 has binaries for every Node that we run on, so there are two. Version 13 brings its
 * own, but crashes a Node without Node-API 10 and needs glibc 2.34. Version 12.9 is the last with one for Node 20.
 */
const PACKAGES = [...(Number(process.versions.napi) >= 10 ? ['better-sqlite3-napi'] : []), 'better-sqlite3'];

let library: typeof Sqlite | undefined;

/** Loads on first use, which lets a hook do so while git is already at work. */
export function sqliteLibrary(): typeof Sqlite {
  if (library) return library;
  const reasons: string[] = [];
  for (const name of PACKAGES) {
    try {
      const candidate = createRequire(import.meta.filename)(name) as typeof Sqlite;
      // The first connection is what loads the binary.
      new candidate(':memory:').close();
      return (library = candidate);
    } catch (error) {
      reasons.push(messageOf(error).replace(/( Tried:)?\n[^]*/, ''));
    }
  }
  throw new DeckhandError(
    'SQLITE_NOT_BUILT',
    `No SQLite binary loads on Node ${process.version}: ${reasons.join('; ')}`,
    'Install Deckhand again with this Node: `npm install --global --allow-scripts=better-sqlite3`, or `npm ci` in a checkout. Before Node 22.14, that downloads SQLite from github.com.',
  );
}
