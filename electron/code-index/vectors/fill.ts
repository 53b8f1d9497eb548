import type { Embedder } from '@/models/embeddings/embedder';
import { giveWay } from '@/platform/processes/give-way';
import { rootId } from '@/platform/project-files/project-roots';
import { type Database, sql } from '@/platform/storage/sqlite';
import { isTestPath } from '@/platform/text/test-paths';
import { openIndex } from '../index-store';
import type { ReindexOptions } from '../reindex';
import { hashOf } from '../words/terms';
import { type Description, describeFile } from './descriptions';
import { loadVectors, quantise, storeVectors, vectorsByKey } from './store';

interface PendingFile {
  id: number;
  path: string;
}

export const vectorsLock = (root: string): string => `vectors-${rootId(root)}`;

export function pendingFiles(root: string, model: string): PendingFile[] {
  const query =
    'SELECT id, path FROM files WHERE skipped IS NULL AND id NOT IN (SELECT file FROM vectors WHERE model = ?)';
  return sql<PendingFile>(openIndex(root), query)
    .all(model)
    .sort((a, b) => Number(isTestPath(a.path)) - Number(isTestPath(b.path)));
}

function descriptionsOf(index: Database, { id, path }: PendingFile): Description[] {
  const doc = sql<string>(index, 'SELECT doc FROM details WHERE file = ?').pluck().get(id);
  const query = 'SELECT position, section, summary FROM chunks WHERE file = ? ORDER BY position';
  return doc === undefined
    ? []
    : describeFile(path, doc, sql<Parameters<typeof describeFile>[2][number]>(index, query).all(id));
}

/** Embeds what has no vector yet, reusing those of descriptions that an edit left alone. Returns how many it made. */
export async function fillVectors(
  root: string,
  embedder: Embedder,
  { signal, onProgress }: ReindexOptions = {},
): Promise<number> {
  const pending = pendingFiles(root, embedder.id);
  const total = pending.length;
  let done = 0;
  let made = 0;

  async function embedFile(file: PendingFile): Promise<void> {
    const earlier = vectorsByKey(loadVectors(openIndex(root), file.path, embedder.id));
    const vectors = [];
    for (const { position, text } of descriptionsOf(openIndex(root), file)) {
      signal?.throwIfAborted();
      const key = hashOf(text) | 0;
      if (!earlier.has(key)) {
        for (const vector of await embedder.embed([text])) earlier.set(key, quantise(vector));
        made += 1;
      }
      vectors.push({ position, key, values: earlier.get(key) ?? new Int32Array() });
    }
    storeVectors(openIndex(root), file.id, embedder.id, vectors);
    done += 1;
    onProgress?.({ percent: (100 * done) / total, summary: `Embedded ${done} of ${total} files.` });
    await giveWay();
  }

  async function drain(): Promise<void> {
    for (let file; (file = pending.shift());) await embedFile(file);
  }
  await Promise.all(Array.from({ length: embedder.concurrency }, drain));
  return made;
}
