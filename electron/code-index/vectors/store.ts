import { lazy } from '@shared/lazy';
import { type Database, sql } from '@/platform/storage/sqlite';
import { fromBlob, toBlob } from '../index-store';

/** Hardly any component of a long unit vector is beyond a half, so a byte covers that range. */
const SCALE = 254;

/** A signed byte for each component. Reading four at a time halves the time of a comparison. */
export type PackedVector = Int32Array;

export interface StoredVector {
  position: number;
  /** The hash of the text that it was made from. */
  key: number;
  values: PackedVector;
}

/** The vectors of one file, end to end. That of the whole file comes first. */
export interface FileVectors {
  /** The position and key of each. */
  keys: Int32Array;
  data: PackedVector;
}

export function quantise(vector: Float32Array): PackedVector {
  const packed = new Int32Array(Math.ceil(vector.length / 4));
  const bytes = new Int8Array(packed.buffer);
  for (let at = 0; at < vector.length; at += 1)
    bytes[at] = Math.max(-127, Math.min(127, Math.round((vector[at] as number) * SCALE)));
  return packed;
}

/** Of `query` and the `nth` vector in `data`. */
export function cosine(query: PackedVector, data: PackedVector, nth: number): number {
  const { length } = query;
  let sum = 0;
  for (let at = 0, from = nth * length; at < length; at += 1) {
    const a = query[at] as number;
    const b = data[(from + at) | 0] as number;
    const low = Math.imul((a << 24) >> 24, (b << 24) >> 24) + Math.imul((a << 16) >> 24, (b << 16) >> 24);
    sum = (sum + low + Math.imul((a << 8) >> 24, (b << 8) >> 24) + Math.imul(a >> 24, b >> 24)) | 0;
  }
  return sum / SCALE ** 2;
}

/** How close each of a file's `count` chunks is to `query`, by position. NaN for one that has no vector. */
export function chunkCosines(query: PackedVector, vectors: FileVectors, count: number): Float64Array {
  const byPosition = new Float64Array(count).fill(NaN);
  for (let nth = 1; 2 * nth < vectors.keys.length; nth += 1)
    byPosition[vectors.keys[2 * nth] ?? 0] = cosine(query, vectors.data, nth);
  return byPosition;
}

export function vectorsByKey({ keys, data }: FileVectors): Map<number, PackedVector> {
  const length = keys.length / 2;
  const size = data.length / length;
  return new Map(
    Array.from({ length }, (_, nth) => [keys[2 * nth + 1] ?? 0, data.subarray(nth * size, (nth + 1) * size)]),
  );
}

/** Stores nothing for a file that has changed meanwhile. */
export function storeVectors(index: Database, file: number, model: string, vectors: StoredVector[]): void {
  const keys = Int32Array.from(vectors.flatMap(({ position, key }) => [position, key]));
  const data = Buffer.concat(vectors.map(({ values }) => toBlob(values)));
  sql(
    index,
    'REPLACE INTO vectors (path, file, model, keys, data) SELECT path, id, ?, ?, ? FROM files WHERE id = ?',
  ).run(model, toBlob(keys), data, file);
}

/** The vectors last made for `path`, which may be those of an earlier text. */
export function loadVectors(index: Database, path: string, model: string): FileVectors {
  const query = 'SELECT keys, data FROM vectors WHERE path = ? AND model = ?';
  const row = sql<{ keys: Buffer; data: Buffer }>(index, query).get(path, model);
  if (!row) return { keys: new Int32Array(), data: new Int32Array() };
  return { keys: new Int32Array(fromBlob(row.keys)), data: new Int32Array(fromBlob(row.data)) };
}

/** What a search holds of one file's vectors. Few files ever come close enough for their chunks to be compared. */
export interface HeldVectors {
  /** Empty for a file with nothing to embed. */
  whole: PackedVector;
  all(): FileVectors;
}

export function holdVectors(index: Database, { id, path }: { id: number; path: string }, model: string): HeldVectors {
  // Each vector has eight bytes of `keys`.
  const query = `SELECT substr(data, 1, 8 * length(data) / length(keys)) FROM vectors WHERE path = ? AND file = ?`;
  const whole = sql<Buffer | null>(index, query).pluck().get(path, id);
  return {
    whole: whole ? new Int32Array(fromBlob(whole)) : new Int32Array(),
    all: lazy(() => loadVectors(index, path, model)),
  };
}

/** The ids of the files whose vectors are up to date. */
export function embeddedFiles(index: Database, model: string): Set<number> {
  return new Set(sql<number>(index, 'SELECT file FROM vectors WHERE model = ?').pluck().all(model));
}
