import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { constants } from 'node:zlib';
import { dataPath } from '@/platform/files/paths';
import { LooseObjects } from '@/platform/git/loose-objects';
import { statement } from '../calls/database';
import { INIT, runGit } from './run-git';

/**
 * The checkpoints of one checkout. Contents are blobs in a bare repository of ours. Its index only lets git find
 * what has changed; the last known state of each file is in `known_files`, since a tree cannot hold a whole mode.
 */
export interface Store {
  id: number;
  root: string;
  name: string;
  /** A JSON list of the folders that count, from the root. */
  scope: string;
  /** When the last look at all files began. Null until the first has ended. */
  looked_ms: number | null;
  /** How many files the checkout's own index listed then. */
  tracked_count: number | null;
  /** The blobs written since the last packing. */
  unpacked: number;
  /** Why it takes no checkpoints. */
  problem: string | null;
  problem_ms: number | null;
}

/** The scope of a store that covers all of its root. */
export const WHOLE = JSON.stringify(['.']);

/** These beat the checkout's `.gitattributes`, so that git compares bytes and runs no filter. */
const ATTRIBUTES = '* -text -filter -ident -working-tree-encoding\n';

export const folderOf = ({ name }: Pick<Store, 'name'>): string => dataPath('checkpoints', name);

export const objectsOf = (store: Store): LooseObjects =>
  new LooseObjects(join(folderOf(store), 'objects'), constants.Z_BEST_SPEED);

export const keeperLock = ({ name }: Store): string => `checkpoints-${name}`;

export const findStore = (root: string): Store | undefined =>
  statement<Store>('SELECT * FROM stores WHERE root = ?').get(root);

export const allStores = (): Store[] => statement<Store>('SELECT * FROM stores').all();

export function deleteStore(store: Store, gap: string): void {
  statement(
    'UPDATE turns SET gap = ? WHERE id IN (SELECT turn_id FROM claims JOIN file_changes ON id = change_id WHERE store_id = ?)',
  ).run(gap, store.id);
  statement('DELETE FROM stores WHERE id = ?').run(store.id);
  rmSync(folderOf(store), { recursive: true, force: true, maxRetries: 3 });
}

async function createStore(root: string, scope: string): Promise<void> {
  const name = randomUUID();
  const folder = folderOf({ name });
  mkdirSync(join(folder, 'info'), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(join(folder, 'info', 'attributes'), ATTRIBUTES);
    await runGit(folder, INIT);
    statement('INSERT OR IGNORE INTO stores (root, name, scope) VALUES (?, ?, ?)').run(root, name, scope);
  } finally {
    // Another process may have been first.
    if (findStore(root)?.name !== name) rmSync(folder, { recursive: true, force: true });
  }
}

/** Forgets one whose folder has been deleted. */
export function existingStore(root: string): Store | undefined {
  const store = findStore(root);
  if (!store || existsSync(join(folderOf(store), 'HEAD'))) return store;
  return void deleteStore(store, 'Its checkpoints were deleted from the data folder.');
}

export async function openStore(root: string, scope: string): Promise<Store> {
  const store = existingStore(root);
  if (!store) return createStore(root, scope).then(() => findStore(root) as Store);
  if (store.scope !== scope) statement('UPDATE stores SET scope = ? WHERE id = ?').run(scope, store.id);
  return { ...store, scope };
}
