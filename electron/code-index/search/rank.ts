import { byPath } from '@/platform/text/strings';
import { chunkCosines } from '../vectors/store';
import type { Collection, Member } from './collection';
import type { SearchFile } from './corpus';
import { fileCosines, type Meaning } from './file-cosines';
import { type Evidence, LexicalMatch } from './lexical';
import type { Query } from './query';
import { WEIGHTS } from './weights';

/** A query is answered if some file holds this share of it, or comes close in meaning. Nonsense does neither. */
const MIN_COVERAGE = 0.4;
const MIN_NAME_COVERAGE = 0.65;
/** The more chunks there are, the closer one of them comes to any query by chance. */
const closeAmong = (chunks: number): number => 0.25 + 0.025 * Math.log1p(chunks);
/** A file this close is considered even if it shares no word with the query. */
const MIN_FILE_SIMILARITY = 0.2;
/** In a collection this small, every file is considered. */
const FEW_FILES = 50;
/** The files whose chunks are compared by meaning and may be returned, unless more results are wanted. */
const SHORTLIST = 25;
const CHUNKS_PER_FILE = 10;
/** Results below this share of the best one are noise. */
const MIN_RELATIVE_SCORE = 0.15;

export interface Hit {
  file: SearchFile;
  position: number;
  score: number;
}

/** What has no vector yet is taken to be as close as its words suggest, so that it is not buried. */
const orPresumed = (similarity: number, wordScore: number): number =>
  Number.isNaN(similarity) ? 0.15 + 0.35 * wordScore : similarity;

class Ranking {
  isAnswered = false;
  private readonly evidence: Evidence[];
  /** Of each file as a whole, by its order. NaN for one that has no vector. */
  private readonly similarities: Float64Array;
  private readonly top = { chunk: 1e-9, whole: 1e-9, path: 1e-9 };
  private readonly definitionWeight: number;
  private readonly wantsTests: boolean;
  private readonly wordsNeeded: number;
  private readonly close: number;

  constructor(
    collection: Collection,
    private readonly query: Query,
    private readonly match: LexicalMatch,
    private readonly meaning: Meaning | undefined,
  ) {
    const { members } = collection;
    this.similarities = meaning ? fileCosines(collection, meaning) : new Float64Array(members.length).fill(NaN);
    const closeEnough = members.length <= FEW_FILES ? -Infinity : MIN_FILE_SIMILARITY;
    for (const member of members) if ((this.similarities[member.order] as number) > closeEnough) this.match.of(member);
    this.evidence = this.match.all();
    for (const { bestChunk, whole, path } of this.evidence) {
      this.top.chunk = Math.max(this.top.chunk, bestChunk);
      this.top.whole = Math.max(this.top.whole, whole);
      this.top.path = Math.max(this.top.path, path, bestChunk);
    }
    this.definitionWeight = query.isSymbol ? WEIGHTS.symbolDefinition : WEIGHTS.definition;
    this.wantsTests = query.terms.some(({ stem }) => stem === 'test' || stem === 'spec');
    const asked = query.terms.filter(({ isJoined }) => !isJoined).length;
    this.close = closeAmong(collection.chunkCount);
    this.wordsNeeded = Math.max(1, asked * (query.isName ? MIN_NAME_COVERAGE : MIN_COVERAGE));
  }

  private factorOf({ role }: Member): number {
    return role === 'main' || (role === 'test' && this.wantsTests) ? 1 : WEIGHTS[role];
  }

  /** The part of a score that all chunks of a file share. */
  private fileScore({ member, whole, path, name }: Evidence): number {
    const words = whole / this.top.whole;
    return (
      WEIGHTS.whole * words +
      (WEIGHTS.path * path) / this.top.path +
      WEIGHTS.name * name * name +
      WEIGHTS.size * member.largeness +
      (this.meaning ? WEIGHTS.fileMeaning * orPresumed(this.similarities[member.order] ?? NaN, words) : 0)
    );
  }

  shortlist(length: number): Evidence[] {
    const { evidence } = this;
    const estimates = new Float64Array(evidence.length);
    evidence.forEach((found, at) => {
      const bestChunk = (WEIGHTS.chunk * found.bestChunk) / this.top.chunk + this.definitionWeight * found.definition;
      estimates[at] = this.factorOf(found.member) * (this.fileScore(found) + bestChunk);
    });
    const lowest = estimates.toSorted().at(-length) ?? -Infinity;
    const above = evidence.filter((_, at) => (estimates[at] ?? 0) > lowest);
    return [...above, ...evidence.filter((_, at) => estimates[at] === lowest)].slice(0, length);
  }

  hitsIn(found: Evidence): Hit[] {
    const { member, definition, definitionAt } = found;
    const { file } = member;
    const chunks = this.match.chunksOf(member);
    const stored = this.meaning?.vectors.get(file)?.all();
    const closeness = this.meaning && stored && chunkCosines(this.meaning.query, stored, chunks.length);
    const ofFile = this.similarities[member.order] ?? NaN;
    let closest = ofFile > 0 ? ofFile : 0;
    for (const similarity of closeness ?? []) if (similarity > closest) closest = similarity;
    this.isAnswered ||=
      found.words >= this.wordsNeeded || closest >= this.close || (this.query.isSymbol && definition > 0);

    const hits: Hit[] = [];
    const add = (position: number): void => {
      const words = (chunks[position] ?? 0) / this.top.chunk;
      const own = closeness?.[position] ?? NaN;
      const similarity = orPresumed(Number.isNaN(own) ? ofFile : own, words);
      const defines = position === definitionAt ? this.definitionWeight * definition : 0;
      hits.push({
        file,
        position,
        score: WEIGHTS.chunk * words + (this.meaning ? WEIGHTS.chunkMeaning * similarity : 0) + defines,
      });
    };
    for (let position = 0; position < chunks.length; position += 1) {
      const isClose = (closeness?.[position] ?? NaN) >= Math.min(closest, this.close);
      if (chunks[position] || position === definitionAt || isClose) add(position);
    }
    // The top of a file stands in where only its path or its outline matches.
    if (hits.length === 0 && chunks.length > 0) add(0);

    const [shared, factor] = [this.fileScore(found), this.factorOf(member)];
    return hits
      .sort((a, b) => b.score - a.score)
      .slice(0, CHUNKS_PER_FILE)
      .map(({ position, score }, order) => ({
        file,
        position,
        score: (shared + score) * factor * WEIGHTS.sameFile ** Math.sqrt(order),
      }));
  }
}

/** The chunks that answer a query, best first and at most `limit`. */
export async function rank(
  collection: Collection,
  query: Query,
  meaning: Meaning | undefined,
  limit: number,
): Promise<Hit[]> {
  const ranking = new Ranking(collection, query, await LexicalMatch.between(collection, query), meaning);
  const hits = ranking.shortlist(Math.max(SHORTLIST, limit)).flatMap((found) => ranking.hitsIn(found));
  if (!ranking.isAnswered) return [];
  hits.sort((a, b) => b.score - a.score || byPath(a.file, b.file));
  return hits.slice(0, limit).filter(({ score }) => score >= MIN_RELATIVE_SCORE * (hits[0]?.score ?? 0));
}
