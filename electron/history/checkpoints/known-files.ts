import { statement } from '../calls/database';
import type { Observed } from './observe';
import type { Store } from './store';
import type { Version } from './version';

/** A file as it was last seen. */
export interface KnownFile extends Version {
  stamp: string;
}

export const knownFile = (store: Store, path: string): KnownFile | undefined =>
  statement<KnownFile>('SELECT hash, mode, stamp FROM known_files WHERE store_id = ? AND path = ?').get(store.id, path);

/** Git cannot tell whether these have changed, since its index does not have them as they were last seen. */
export const unindexedPaths = (store: Store): string[] =>
  statement<string>('SELECT path FROM known_files INDEXED BY unindexed_files WHERE store_id = ? AND NOT is_indexed')
    .pluck()
    .all(store.id);

export function rememberFile(store: Store, { path, hash, mode, stamp }: Observed): void {
  statement('REPLACE INTO known_files (store_id, path, hash, mode, stamp, is_indexed) VALUES (?, ?, ?, ?, ?, 0)').run(
    store.id,
    path,
    hash,
    mode,
    stamp,
  );
}
