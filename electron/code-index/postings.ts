import type { Chunk } from './chunks';
import { hashOf, termsOf, wholeOf, WORD } from './words/terms';

/** One file's terms. An edit replaces them whole, so nothing is ever merged. */
export interface Postings {
  /** For each term of each chunk: the term's hash, then a posting, in which the chunk's number is its position. */
  entries: Uint32Array;
  /** The number of terms in each chunk. */
  lengths: Uint32Array;
}

export const COUNTS = 256;
const MAX_REMEMBERED_WORDS = 300_000;

/** A posting is the number of a chunk and how often a term stands in it. */
export const chunkOf = (posting: number): number => (posting / COUNTS) | 0;
export const countOf = (posting: number): number => posting & (COUNTS - 1);

/** Besides its text, a chunk is found by the words in the names that it defines, and by those names whole. */
export const inName = (term: string): string => `name ${term}`;
export const defined = (identifier: string): string => `defines ${wholeOf(identifier)}`;

/** Counting in these shared objects is several times faster than in a map for each chunk. */
interface Counter {
  term: string;
  hash: number;
  count: number;
}

const counters = new Map<string, Counter>();
const countersByWord = new Map<string, Counter[]>();

function counterOf(term: string): Counter {
  let counter = counters.get(term);
  if (!counter) counters.set(term, (counter = { term, hash: hashOf(term), count: 0 }));
  return counter;
}

function countersOf(word: string): Counter[] {
  let found = countersByWord.get(word);
  if (!found) {
    // A long slice of a text would keep all of that text in memory.
    const copy = word.length > 12 ? Buffer.from(word).toString() : word;
    countersByWord.set(copy, (found = termsOf(copy).map(counterOf)));
  }
  return found;
}

export function postingsOf(chunks: Chunk[]): Postings {
  if (counters.size + countersByWord.size > MAX_REMEMBERED_WORDS)
    for (const map of [counters, countersByWord]) map.clear();
  const entries: number[] = [];
  const lengths = Uint32Array.from(chunks, ({ text, defines }, position) => {
    const used: Counter[] = [];
    const words = text.match(WORD) ?? [];
    for (const word of words) {
      if (word.length === 1 && word < '~') continue;
      for (const counter of countersOf(word)) if (counter.count++ === 0) used.push(counter);
    }
    for (const { name, title, weight } of defines) {
      const terms = (name.match(WORD) ?? []).flatMap(countersOf).map(({ term }) => inName(term));
      for (const counter of [...terms, defined(name), ...(title === name ? [] : [defined(title)])].map(counterOf)) {
        if (counter.count === 0) used.push(counter);
        counter.count = Math.max(counter.count, weight);
      }
    }
    for (const counter of used) {
      entries.push(counter.hash, position * COUNTS + Math.min(counter.count, COUNTS - 1));
      counter.count = 0;
    }
    return words.length;
  });
  return { entries: new Uint32Array(entries), lengths };
}
