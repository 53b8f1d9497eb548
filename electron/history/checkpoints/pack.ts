import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { statement, writing } from '../calls/database';
import { inMebibytes, MAX_STORE_BYTES } from './limits';
import { runGit } from './run-git';
import { folderOf, objectsOf, type Store } from './store';

// Call all of these holding the keeper's lock.

/** Each further pack costs a look of its own, and holds one whole version of each file. */
const MAX_PACKS = 12;

const packFolder = (store: Store): string => join(folderOf(store), 'objects', 'pack');
const packFiles = (store: Store): string[] => (existsSync(packFolder(store)) ? readdirSync(packFolder(store)) : []);

/** By id, a path of each blob that is needed. Git finds like blobs by their paths. */
function neededBlobs({ id }: Store): Map<string, string> {
  const rows = statement<[string, string]>(
    `SELECT hash, path FROM (
       SELECT hash, path FROM known_files WHERE store_id = @id
       UNION ALL SELECT before_hash, path FROM file_changes WHERE store_id = @id
       UNION ALL SELECT after_hash, path FROM file_changes WHERE store_id = @id
     ) WHERE hash GLOB '[0-9a-f]*'`,
  );
  return new Map(rows.raw().all({ id }));
}

/** Returns the name that its files start with. */
async function writePack(store: Store, blobs: [hash: string, path: string][]): Promise<string | undefined> {
  if (blobs.length === 0) return undefined;
  const lines = blobs.map(([hash, path]) => `${hash} ${path.replaceAll('\n', ' ').slice(-200)}\n`).join('');
  // A blob that a power cut has damaged must not keep the others from being packed.
  const check = ['cat-file', '--batch-check=%(objectname) %(rest)'];
  const input = (await runGit(folderOf(store), check, { input: lines })).output
    .toString()
    .replace(/^\w+ missing\n/gm, '');
  const options = ['-q', '--threads=1', '--delta-base-offset', '--max-pack-size=0', '--compression=1'];
  const { output } = await runGit(folderOf(store), ['pack-objects', ...options, join(packFolder(store), 'pack')], {
    input,
  });
  return `pack-${output.toString().trim()}.`;
}

/** Packs the loose blobs, or with `isWhole` all that are needed and no others. */
async function pack(store: Store, isWhole: boolean): Promise<void> {
  const objects = objectsOf(store);
  statement('UPDATE stores SET unpacked = 0 WHERE id = ?').run(store.id);
  const [loose, earlier] = [new Set(objects.hashes()), packFiles(store)];
  const packed = new Map([...neededBlobs(store)].filter(([hash]) => isWhole || loose.has(hash)));
  const name = await writePack(store, [...packed]);
  for (const file of isWhole ? earlier : []) {
    if (!name || !file.startsWith(name)) rmSync(join(packFolder(store), file), { force: true, maxRetries: 3 });
  }
  const unpacked = [...loose].filter((hash) => !packed.has(hash));
  for (const hash of loose) if (packed.has(hash)) objects.delete(hash);
  if (unpacked.length === 0) return;
  // A snapshot confirms its blobs as the only writer, so none is deleted between that and its first use.
  writing(() => {
    const needed = neededBlobs(store);
    for (const hash of unpacked) if (!needed.has(hash)) objects.delete(hash);
  });
}

/** Returns whether there was any. */
function dropOlderHalf({ id }: Store): boolean {
  return writing(() => {
    const older = `SELECT id FROM file_changes WHERE store_id = @id ORDER BY id
      LIMIT (SELECT (count(*) + 1) / 2 FROM file_changes WHERE store_id = @id)`;
    const gap = `Some of its changes are no longer kept, as this folder's checkpoints reached ${inMebibytes(MAX_STORE_BYTES)}.`;
    statement(`UPDATE turns SET gap = @gap WHERE id IN (SELECT turn_id FROM claims WHERE change_id IN (${older}))`).run(
      { id, gap },
    );
    return statement(`DELETE FROM file_changes WHERE id IN (${older})`).run({ id }).changes > 0;
  });
}

/** With `isThorough`, nothing is left of what is no longer needed. */
export async function packStore(store: Store, { isThorough = false, maxBytes = MAX_STORE_BYTES } = {}): Promise<void> {
  const sizeOf = (file: string): number => statSync(join(packFolder(store), file)).size;
  await pack(store, isThorough || packFiles(store).filter((file) => file.endsWith('.pack')).length >= MAX_PACKS);
  while (packFiles(store).reduce((sum, file) => sum + sizeOf(file), 0) > maxBytes && dropOlderHalf(store)) {
    await pack(store, true);
  }
}
