import { cosine, type HeldVectors, type PackedVector } from '../vectors/store';
import type { Collection } from './collection';
import type { SearchFile } from './corpus';

export interface Meaning {
  query: PackedVector;
  vectors: Map<SearchFile, HeldVectors>;
}

/** The vectors of whole files, end to end. Fetching each from its own file costs more than comparing it. */
interface Matrix {
  source: Meaning['vectors'];
  data: PackedVector;
  orders: number[];
}

const matrices = new WeakMap<Collection, Matrix>();

function matrixOf({ members }: Collection, source: Meaning['vectors'], width: number): Matrix {
  const matrix: Matrix = { source, data: new Int32Array(members.length * width), orders: [] };
  for (const { file, order } of members) {
    const stored = source.get(file);
    if (!stored?.whole.length) continue;
    matrix.data.set(stored.whole.subarray(0, width), order * width);
    matrix.orders.push(order);
  }
  return matrix;
}

/** How close each file is to the query, by its order. NaN for one that has no vector. */
export function fileCosines(collection: Collection, { query, vectors }: Meaning): Float64Array {
  const known = matrices.get(collection);
  const matrix = known?.source === vectors ? known : matrixOf(collection, vectors, query.length);
  matrices.set(collection, matrix);
  const cosines = new Float64Array(collection.members.length).fill(NaN);
  for (const order of matrix.orders) cosines[order] = cosine(query, matrix.data, order);
  return cosines;
}
