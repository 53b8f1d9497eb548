import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { statement, writing } from '../calls/database';
import { buildFolderCache, dropFolderCache } from './folder-cache';
import { knownFile, unindexedPaths } from './known-files';
import { Observer, stampOf } from './observe';
import { runGit } from './run-git';
import { folderOf, type Store } from './store';
import { isNotKept, NOTHING } from './version';

/** Git compares whole seconds, so it would miss a second change to a file that is younger than this. */
export const SETTLED_MS = 2000;

/** Brings git's index up to the known files, so that a look can pass them over. Call it holding the keeper's lock. */
export async function reindex(store: Store): Promise<void> {
  const [observer, settledAt] = [new Observer(store), Date.now() - SETTLED_MS];
  const files = unindexedPaths(store).flatMap((path) => {
    const [known, stats] = [knownFile(store, path), observer.statsOf(path)];
    const isSettled = known?.stamp === stampOf(stats) && Number(stats?.ctimeMs ?? 0) < settledAt;
    return isSettled ? { ...known, path } : [];
  });
  const isBlob = (file = NOTHING): boolean => file.hash !== null && !isNotKept(file);
  async function update(options: string[], listed: typeof files): Promise<void> {
    const input = listed.map(({ path }) => `${path}\0`).join('');
    if (input)
      await runGit(folderOf(store), ['update-index', ...options, '-z', '--stdin'], { workTree: store.root, input });
  }
  dropFolderCache(store);
  // Only a keeper writes the index, so a lock that is there now is a dead one's.
  rmSync(join(folderOf(store), 'index.lock'), { force: true });
  await update(
    ['--force-remove'],
    files.filter((file) => !isBlob(file)),
  );
  await update(['--add', '--remove', '--replace', '--info-only'], files.filter(isBlob));

  const after = new Observer(store);
  // A file that is not kept stays out of the index, so only its row can show that it has gone.
  const unchanged = files.filter((file) => !isNotKept(file) && stampOf(after.statsOf(file.path)) === file.stamp);
  const row = 'WHERE store_id = ? AND path = ? AND stamp = ?';
  while (unchanged.length > 0) {
    writing(() => {
      for (const { path, hash, stamp } of unchanged.splice(-5000)) {
        const change = hash ? `UPDATE known_files SET is_indexed = 1 ${row}` : `DELETE FROM known_files ${row}`;
        statement(change).run(store.id, path, stamp);
      }
    });
  }
  await buildFolderCache(store);
}

/** For an index that git cannot read. */
export function discardIndex(store: Store): void {
  statement('UPDATE known_files SET is_indexed = 0 WHERE store_id = ?').run(store.id);
  dropFolderCache(store);
  rmSync(join(folderOf(store), 'index'), { force: true });
}
