import { chunkOf, COUNTS, type Postings } from '../postings';

const BUCKETS = 1024;
const bucketOf = (hash: number): number => hash & (BUCKETS - 1);

/** Adds the room that each bucket needs to the start of the next. */
function measure(starts: Uint32Array, entries: Uint32Array): void {
  for (let at = 0; at < entries.length; at += 2) (starts[bucketOf(entries[at] as number) + 1] as number) += 2;
}

function distribute(entries: Uint32Array, firstChunk: number, target: Uint32Array, next: Uint32Array): void {
  for (let at = 0; at < entries.length; at += 2) {
    const bucket = bucketOf(entries[at] as number);
    const place = next[bucket] as number;
    target[place] = entries[at] as number;
    target[place + 1] = (entries[at + 1] as number) + firstChunk * COUNTS;
    next[bucket] = place + 2;
  }
}

/**
 * The entries of several files, in buckets by term. Looking in each file by itself would spend most of a search
 * waiting for memory. The files' chunks are numbered on from `firstChunk`.
 */
export class Segment {
  /** Where each bucket starts in `entries`, and where the last ends. */
  private readonly starts = new Uint32Array(BUCKETS + 1);
  private readonly entries: Uint32Array;

  constructor(
    files: Postings[],
    private readonly firstChunk: number,
  ) {
    const { starts } = this;
    for (const { entries } of files) measure(starts, entries);
    for (let bucket = 0; bucket < BUCKETS; bucket += 1) (starts[bucket + 1] as number) += starts[bucket] as number;
    this.entries = new Uint32Array(starts[BUCKETS] as number);
    const next = starts.slice();
    let chunks = 0;
    for (const { entries, lengths } of files) {
      distribute(entries, chunks, this.entries, next);
      chunks += lengths.length;
    }
  }

  /** Adds a term's postings to `found`, in the order of their chunks, if the chunk has an owner. */
  collect(hash: number, owners: Int32Array, found: number[]): void {
    const { starts, entries, firstChunk } = this;
    const end = starts[bucketOf(hash) + 1] as number;
    for (let at = starts[bucketOf(hash)] as number; at < end; at += 2) {
      if (entries[at] !== hash) continue;
      const posting = (entries[at + 1] as number) + firstChunk * COUNTS;
      if ((owners[chunkOf(posting)] as number) >= 0) found.push(posting);
    }
  }
}
