import { maskSecrets } from '@shared/mask-secrets';
import { type FileState, FileStates } from './file-states';
import { statement } from './store';
import { ABSENT, type WorkingTree } from './working-tree';

export interface SavedFile extends FileState {
  /** The id of its content in the handoff's commit. */
  committed: string;
}

/** What the uncommitted files were when a handoff was saved. It holds ids of their contents, never the contents. */
export interface Snapshot {
  /** The checkout that it was taken in. */
  root: string;
  files: [path: string, state: SavedFile][];
}

const MAX_FILES = 1000;

export async function takeSnapshot(tree: WorkingTree): Promise<Snapshot> {
  const states = new FileStates(tree);
  const trackedFirst = [...tree.changed].sort(([, a], [, b]) => Number(a === ABSENT) - Number(b === ABSENT));
  const files: Snapshot['files'] = [];
  for (const [path, committed] of trackedFirst.slice(0, MAX_FILES)) {
    if (maskSecrets(path).count === 0) files.push([path, { ...(await states.of(path)), committed }]);
  }
  return { root: tree.root, files };
}

export function storeSnapshot(handoffId: number, { root, files }: Snapshot): void {
  const insert = statement('INSERT INTO snapshots (handoff_id, root, files) VALUES (?, ?, ?)');
  insert.run(handoffId, root, JSON.stringify(files));
}

/** A handoff has none if it was imported, saved outside a repository, or saved in format 1. */
export function findSnapshot(handoffId: number): Snapshot | undefined {
  const row = statement<{ root: string; files: string }>('SELECT * FROM snapshots WHERE handoff_id = ?').get(handoffId);
  return row && { root: row.root, files: JSON.parse(row.files) };
}
