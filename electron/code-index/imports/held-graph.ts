import { type Database, sql } from '@/platform/storage/sqlite';
import { openIndex } from '../index-store';
import { type IndexedFile, listFiles } from '../queries';
import { centrality, importGraph } from './graph';

export interface RankedFile extends Pick<IndexedFile, 'path' | 'lines' | 'isTest'> {
  /** How much the rest of the code leans on it. */
  rank: number;
}

const held = new WeakMap<Database, { version: unknown; files: Promise<RankedFile[]> }>();

async function rankAnew(root: string): Promise<RankedFile[]> {
  const ranks = await centrality(await importGraph(root));
  return listFiles(root)
    .filter(({ language }) => language)
    .map(({ path, lines, isTest }) => ({ path, lines, isTest, rank: ranks.get(path) ?? 0 }));
}

/** The parsed files with their place in the import graph, which is worked out once for each state of the index. */
export function rankedFiles(root: string): Promise<RankedFile[]> {
  const index = openIndex(root);
  // A changed file gets a new id, and a deleted one lowers the count.
  const version = sql(index, `SELECT count(*) || ' ' || max(id) FROM files`).pluck().get();
  const known = held.get(index);
  if (known && known.version === version) return known.files;
  const files = rankAnew(root);
  held.set(index, { version, files });
  files.catch(() => held.delete(index));
  return files;
}
