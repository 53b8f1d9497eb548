import { giveWay } from '@/platform/processes/give-way';
import { chunkOf, countOf, defined, inName } from '../postings';
import type { Collection, Member } from './collection';
import type { Query, QueryTerm } from './query';
import { WEIGHTS } from './weights';

const STRONGEST_DEFINITION = 5;
/** A name counts in full from the weight of an exported function on. */
const FULL_NAME_WEIGHT = 3;
const SHORTEST_HIDDEN_WORD = 4;

/** How a query's words meet one file. */
export interface Evidence {
  member: Member;
  /** BM25 of its best chunk, and of the file as one text. */
  bestChunk: number;
  whole: number;
  /** How much of the query its path holds, and how much of its name the query holds. */
  path: number;
  name: number;
  /** How well it defines a name in the query, up to 1, and in which chunk. */
  definition: number;
  definitionAt: number;
  /** How many of the query's words it holds, and the last of them. */
  words: number;
  lastWord: string;
}

const rarity = (found: number, all: number): number => Math.log(1 + (all - found + 0.5) / (found + 0.5));

function saturate(count: number, relativeLength: number, lengthMatters: number, halfAt: number): number {
  return count / (count + halfAt * (1 - lengthMatters + lengthMatters * relativeLength));
}

/** Gathers the evidence of the files that share anything with the query. */
export class LexicalMatch {
  private readonly byOrder: (Evidence | undefined)[];
  private readonly chunkScores: Float32Array;

  private constructor(private readonly collection: Collection) {
    this.byOrder = collection.members.map(() => undefined);
    this.chunkScores = new Float32Array(collection.owners.length);
  }

  static async between(collection: Collection, query: Query): Promise<LexicalMatch> {
    const match = new LexicalMatch(collection);
    for (const term of query.terms) {
      await giveWay();
      match.addPaths(term, match.addText(term));
    }
    for (const [name, sureness] of query.names) {
      await giveWay();
      match.addDefinitions(name, sureness);
    }
    return match;
  }

  /** In the order of the files' paths. */
  all(): Evidence[] {
    return this.byOrder.filter((found) => found !== undefined);
  }

  of(member: Member): Evidence {
    let found = this.byOrder[member.order];
    if (!found) {
      found = {
        member,
        bestChunk: 0,
        whole: 0,
        path: 0,
        name: 0,
        definition: 0,
        definitionAt: -1,
        words: 0,
        lastWord: '',
      };
      this.byOrder[member.order] = found;
    }
    return found;
  }

  /** BM25 of each chunk, the names that it defines included. */
  chunksOf({ file: { firstChunk, lengths } }: Member): Float32Array {
    return this.chunkScores.subarray(firstChunk, firstChunk + lengths.length);
  }

  private holderOf(posting: number): Evidence {
    const { members, owners } = this.collection;
    const order = owners[chunkOf(posting)] as number;
    return this.byOrder[order] ?? this.of(members[order] as Member);
  }

  private countHolders(postings: number[]): number {
    const { owners } = this.collection;
    let [count, last] = [0, -1];
    for (const posting of postings) {
      const order = owners[chunkOf(posting)] as number;
      if (order !== last) count += 1;
      last = order;
    }
    return count;
  }

  private addToChunk(found: Evidence, posting: number, score: number): void {
    const at = chunkOf(posting);
    const total = (this.chunkScores[at] = (this.chunkScores[at] ?? 0) + score);
    if (total > found.bestChunk) found.bestChunk = total;
  }

  private countWord(found: Evidence, { stem, isJoined }: QueryTerm): void {
    if (!isJoined && found.lastWord !== stem) found.words += 1;
    found.lastWord = stem;
  }

  /** Returns the term's weight. */
  private addText(term: QueryTerm): number {
    const { members, chunkCount, termCount, chunkLengths } = this.collection;
    const postings = this.collection.postingsOf(term.stem);
    const share = term.isJoined ? WEIGHTS.joinedTerm : 1;
    const inChunks = share * rarity(postings.length, chunkCount);
    const inFiles = share * rarity(this.countHolders(postings), members.length);

    for (let at = 0; at < postings.length;) {
      const found = this.holderOf(postings[at] as number);
      let total = 0;
      do {
        const posting = postings[at] as number;
        const length = ((chunkLengths[chunkOf(posting)] as number) * chunkCount) / termCount;
        const strength = saturate(countOf(posting), length, WEIGHTS.chunkLength, WEIGHTS.chunkSaturation);
        this.addToChunk(found, posting, inChunks * strength);
        total += countOf(posting);
      } while (++at < postings.length && this.holderOf(postings[at] as number) === found);
      const length = (found.member.length * members.length) / termCount;
      found.whole += inFiles * saturate(total, length, WEIGHTS.fileLength, WEIGHTS.fileSaturation);
      this.countWord(found, term);
    }
    for (const posting of this.collection.postingsOf(inName(term.stem))) {
      const strength = WEIGHTS.inName * Math.min(1, countOf(posting) / FULL_NAME_WEIGHT);
      this.addToChunk(this.holderOf(posting), posting, inChunks * strength);
    }
    return inChunks;
  }

  private addPaths(term: QueryTerm, weight: number): void {
    const { stem, abbreviations } = term;
    const similar = [
      ...abbreviations,
      ...(stem.length < SHORTEST_HIDDEN_WORD ? [] : this.collection.pathTermsAround(stem)),
    ];
    for (const member of this.collection.withPathTerms([stem, ...similar])) {
      const { nameParts, wholeName, folderTerms } = member.traits;
      const isExact = wholeName === stem || nameParts.includes(stem);
      const inOwnName = isExact
        ? 1
        : [wholeName, ...nameParts].some((part) => similar.includes(part))
          ? WEIGHTS.abbreviation
          : 0;
      const strength = inOwnName || (folderTerms.includes(stem) ? WEIGHTS.folder : 0);
      if (!strength) continue;
      const found = this.of(member);
      found.path += weight * strength;
      found.name = Math.min(1, found.name + (wholeName === stem ? 1 : inOwnName / (nameParts.length || 1)));
      if (isExact) this.countWord(found, term);
    }
  }

  /** A name that many files define says less about each. */
  private addDefinitions(name: string, sureness: number): void {
    const postings = this.collection.postingsOf(defined(name));
    const spread = this.countHolders(postings) ** WEIGHTS.definitionSpread;
    for (const posting of postings) {
      const found = this.holderOf(posting);
      const definition = (sureness * countOf(posting)) / STRONGEST_DEFINITION / spread;
      const definitionAt = chunkOf(posting) - found.member.file.firstChunk;
      if (definition > found.definition) Object.assign(found, { definition, definitionAt });
    }
  }
}
