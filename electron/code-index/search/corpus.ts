import { giveWay } from '@/platform/processes/give-way';
import { type Database, sql } from '@/platform/storage/sqlite';
import type { ContentType } from '../content-types';
import { fromBlob } from '../index-store';
import type { Postings } from '../postings';
import { Segment } from './segment';

/** Small enough to be arranged within the processor's cache. */
const SEGMENT_ENTRIES = 250_000;
/** Each edit adds a segment. */
const MAX_ADDED_SEGMENTS = 300;

export interface SearchFile extends Pick<Postings, 'lengths'> {
  id: number;
  path: string;
  type: ContentType;
  stamp: string;
  /** The number of terms in it. */
  length: number;
  firstChunk: number;
}

export interface Corpus {
  /** Sorted by path. */
  files: SearchFile[];
  /** They also hold files that have changed or gone since. */
  segments: Segment[];
  /** How many numbers the segments have given to chunks. */
  chunkCount: number;
}

const EMPTY: Corpus = { files: [], segments: [], chunkCount: 0 };

const corpora = new WeakMap<Database, Promise<{ version: string; corpus: Corpus }>>();

/** Differs after any write, by this connection or another. */
export function versionOf(index: Database): string {
  return (
    sql<string>(index, `SELECT data_version || ' ' || total_changes() FROM pragma_data_version`).pluck().get() ?? ''
  );
}

type Row = Pick<SearchFile, 'path' | 'type' | 'stamp'> & { lengths: Buffer; entries: Buffer };

/** The corpus of `ids`, for which only the files that `earlier` lacks are loaded. */
async function extended(earlier: Corpus, index: Database, ids: number[]): Promise<Corpus> {
  const rowOf = sql<Row>(
    index,
    'SELECT path, type, stamp, lengths, entries FROM files JOIN postings ON file = id WHERE id = ?',
  );
  const loaded = new Map(earlier.files.map((file) => [file.id, file]));
  const corpus: Corpus = { files: [], segments: [...earlier.segments], chunkCount: earlier.chunkCount };
  let batch = { files: [] as Postings[], firstChunk: corpus.chunkCount, entryCount: 0 };
  function endBatch(): void {
    if (batch.files.length > 0) corpus.segments.push(new Segment(batch.files, batch.firstChunk));
    batch = { files: [], firstChunk: corpus.chunkCount, entryCount: 0 };
  }
  function load(id: number): SearchFile | undefined {
    const row = rowOf.get(id);
    if (!row) return undefined;
    const [lengths, entries] = [new Uint32Array(fromBlob(row.lengths)), new Uint32Array(fromBlob(row.entries))];
    const length = lengths.reduce((sum, terms) => sum + terms, 0);
    const file = {
      id,
      path: row.path,
      type: row.type,
      stamp: row.stamp,
      lengths,
      length,
      firstChunk: corpus.chunkCount,
    };
    corpus.chunkCount += lengths.length;
    batch.files.push({ lengths, entries });
    if ((batch.entryCount += entries.length / 2) > SEGMENT_ENTRIES) endBatch();
    return file;
  }
  for (const id of ids) {
    if (!loaded.has(id)) await giveWay();
    const file = loaded.get(id) ?? load(id);
    if (file) corpus.files.push(file);
  }
  endBatch();
  return corpus;
}

/** Whether most of what the segments hold is outdated, or there are far more of them than a new load would make. */
function isWornOut({ files, segments, chunkCount }: Corpus): boolean {
  const inUse = files.reduce((sum, { lengths }) => sum + lengths.length, 0);
  const termCount = files.reduce((sum, { length }) => sum + length, 0);
  return chunkCount > 2 * inUse || segments.length > MAX_ADDED_SEGMENTS + termCount / SEGMENT_ENTRIES;
}

async function renewed(earlier: Corpus, index: Database): Promise<Corpus> {
  const ids = sql<number>(index, 'SELECT id FROM files WHERE skipped IS NULL ORDER BY path').pluck().all();
  if (ids.length === earlier.files.length && ids.every((id, at) => id === earlier.files[at]?.id)) return earlier;
  const corpus = await extended(isWornOut(earlier) ? EMPTY : earlier, index, ids);
  // A file that was indexed again meanwhile has a new id.
  return corpus.files.length < ids.length ? renewed(corpus, index) : corpus;
}

/** The searchable files. They stay in memory, and only changed ones are loaded again, once for all who ask. */
export async function corpusOf(index: Database): Promise<Corpus> {
  const loading = corpora.get(index);
  // What a search needs stays in memory anyway, so SQLite's 16 MB of pages would be a second copy.
  if (!loading) index.pragma('cache_size = -1000');
  async function load() {
    const known = await loading?.catch(() => undefined);
    const version = versionOf(index);
    return known?.version === version ? known : { version, corpus: await renewed(known?.corpus ?? EMPTY, index) };
  }
  const loaded = load();
  corpora.set(index, loaded);
  return (await loaded).corpus;
}
