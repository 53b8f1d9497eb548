import type { EmbeddingMode } from '@shared/embedding-modes';
import type { IndexingProgress } from '@shared/engine-status';
import type { Chunk } from '../chunks';
import type { ContentType } from '../content-types';
import type { Patience } from '../waiting';

export interface SearchRequest {
  query: string;
  limit: number;
  types?: readonly ContentType[] | undefined;
  embeddingMode?: EmbeddingMode | undefined;
  /** Builds the index if there is none, where the default is to refuse. */
  buildsIndex?: boolean | undefined;
  /** Gives every result its `content` and its `position` in its file. */
  whole?: boolean | undefined;
  /** `brief` by default. One with `unlimited` comes from a command, which starts nothing that outlasts it. */
  patience?: Patience | undefined;
}

export interface SearchResult extends Pick<Chunk, 'section' | 'startLine' | 'endLine'> {
  /** 0 to 100, relative to the best result. */
  relevance: number;
  source: string;
  docType: ContentType;
  snippet: string;
  content?: string | undefined;
  position?: number | undefined;
}

export interface SearchAnswer {
  /** `hybrid` if embeddings took part. */
  mode: 'hybrid' | 'lexical';
  /** What is lacking: embeddings, or files that are yet to be indexed. */
  note?: string | undefined;
  /** Set while files are yet to be indexed. */
  partial?: true | undefined;
  indexing?: IndexingProgress | undefined;
  /** Files that the index does not hold in full, and keys of the config that have no effect. */
  warnings?: string[] | undefined;
  results: SearchResult[];
}
