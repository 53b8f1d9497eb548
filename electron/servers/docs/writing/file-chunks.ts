import type { Chunk } from '@/code-index/chunks';
import { openIndex } from '@/code-index/index-store';
import { sql } from '@/platform/storage/sqlite';

export type StoredChunk = Pick<Chunk, 'section' | 'startLine' | 'endLine' | 'text'> & { position: number };

/** A file's masked text, as it is cut for search. Empty for a file that is not indexed. */
export function chunksOf(root: string, path: string): StoredChunk[] {
  const columns = 'position, section, start_line AS startLine, end_line AS endLine, text';
  const query = `SELECT ${columns} FROM chunks JOIN files ON file = id WHERE path = ? ORDER BY position`;
  return sql<StoredChunk>(openIndex(root), query).all(path);
}
