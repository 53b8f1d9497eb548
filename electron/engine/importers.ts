import { type ImportGraph, importGraph } from '@/code-index/imports/graph';
import { openIndex } from '@/code-index/index-store';
import { type Database, sql } from '@/platform/storage/sqlite';

const held = new WeakMap<Database, { version: unknown; graph: ImportGraph }>();

/** The files that import `path`, each with the lines on which it does. */
export async function importersOf(root: string, path: string): Promise<[path: string, lines: number[]][]> {
  const index = openIndex(root);
  // A changed file gets a new id, and a deleted one lowers the count.
  const version = sql(index, `SELECT count(*) || ' ' || max(id) FROM files`).pluck().get();
  const known = held.get(index);
  const graph = known && known.version === version ? known.graph : await importGraph(root);
  held.set(index, { version, graph });
  return (graph.importers.get(path) ?? []).map((importer) => [
    importer,
    (graph.imports.get(importer) ?? []).filter(({ targets }) => targets.includes(path)).map(({ line }) => line),
  ]);
}
