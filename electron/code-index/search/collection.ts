import { append } from '@shared/groups';
import type { ContentType } from '../content-types';
import { hashOf } from '../words/terms';
import type { Corpus, SearchFile } from './corpus';
import { type FileRole, type PathTraits, traitsOf } from './path-traits';

const LARGE_FILE_TERMS = 10_000;

const traitsByFile = new WeakMap<SearchFile, PathTraits>();

/** It repeats what the ranking reads of every file, which spares fetching the file from memory. */
export interface Member extends Pick<SearchFile, 'length'> {
  file: SearchFile;
  traits: PathTraits;
  role: FileRole;
  /** From 0 to 1. */
  largeness: number;
  /** Its place in the collection. */
  order: number;
}

/** The files that one search covers, with the totals and look-ups that no query changes. */
export class Collection {
  readonly members: Member[];
  readonly chunkCount: number;
  readonly termCount: number;
  /** By a chunk's number: the order of its file, or -1 if that is no member; and how many terms it has. */
  readonly owners: Int32Array;
  readonly chunkLengths: Uint32Array;
  private readonly byPathTerm = new Map<string, Member[]>();

  constructor(
    private readonly corpus: Corpus,
    files: SearchFile[],
  ) {
    this.owners = new Int32Array(corpus.chunkCount).fill(-1);
    this.chunkLengths = new Uint32Array(corpus.chunkCount);
    this.members = files.map((file, order) => {
      const { length, lengths, firstChunk } = file;
      const traits = traitsByFile.get(file) ?? traitsOf(file.path);
      traitsByFile.set(file, traits);
      const largeness = Math.min(1, Math.log1p(length) / Math.log(LARGE_FILE_TERMS));
      const member = { file, traits, role: traits.role, length, largeness, order };
      this.owners.fill(order, firstChunk, firstChunk + lengths.length);
      this.chunkLengths.set(lengths, firstChunk);
      for (const term of new Set([traits.wholeName, ...traits.nameParts, ...traits.folderTerms]))
        append(this.byPathTerm, term, member);
      return member;
    });
    this.chunkCount = files.reduce((sum, { lengths }) => sum + lengths.length, 0);
    this.termCount = files.reduce((sum, { length }) => sum + length, 0) || 1;
  }

  /** Those of one file stand together. */
  postingsOf(term: string): number[] {
    const hash = hashOf(term);
    const postings: number[] = [];
    for (const segment of this.corpus.segments) segment.collect(hash, this.owners, postings);
    return postings;
  }

  withPathTerms(terms: string[]): Set<Member> {
    return new Set(terms.flatMap((term) => this.byPathTerm.get(term) ?? []));
  }

  /** The path terms that have `stem` inside, as `threadpool` has `thread`. */
  pathTermsAround(stem: string): string[] {
    const terms: string[] = [];
    for (const term of this.byPathTerm.keys()) if (term.length > stem.length && term.includes(stem)) terms.push(term);
    return terms;
  }
}

const collections = new WeakMap<Corpus, Map<string, Collection>>();

export function collectionOf(corpus: Corpus, types: readonly ContentType[] = []): Collection {
  const byTypes = collections.get(corpus) ?? new Map<string, Collection>();
  const key = [...new Set(types)].sort().join();
  const collection =
    byTypes.get(key) ??
    new Collection(corpus, key ? corpus.files.filter(({ type }) => types.includes(type)) : corpus.files);
  collections.set(corpus, byTypes.set(key, collection));
  return collection;
}
