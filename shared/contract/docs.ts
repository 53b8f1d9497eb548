import * as z from 'zod';
import type { QuestionEvent } from '../answers';
import type { Job } from '../jobs';
import { channel, rootInput } from './channel';

export interface DocumentList {
  /** From the workspace's root. */
  folder: string;
  documents: { file: string; title: string; purpose: string; isSaved: boolean }[];
  /** The last job that writes documents. */
  job: Job | null;
}

export interface SearchHit {
  source: string;
  section: string;
  startLine: number;
  endLine: number;
  snippet: string;
}

export interface FileExcerpt {
  firstLine: number;
  /** Secrets are masked. */
  lines: string[];
  totalLines: number;
}

const sessionInput = rootInput.extend({ sessionId: z.uuid() });

const path = z.string().min(1).max(4096);

/** Answered by the store child. */
export interface TypedSearch {
  hits: SearchHit[];
  /** Says that the project is still being indexed. */
  note?: string | undefined;
}

export const docsChannels = {
  'docs.list': channel<DocumentList>()(rootInput),
  /** Markdown without its front matter. A document that is not saved is drafted from the code as it is now. */
  'docs.read': channel<string>()(rootInput.extend({ file: path })),
  'docs.search': channel<TypedSearch>()(rootInput.extend({ query: z.string().trim().min(1).max(2000) })),
  'docs.excerpt': channel<FileExcerpt>()(rootInput.extend({ path, around: z.int().min(1) })),
  /** The label of the model that would answer. It fails with what is missing. */
  'questions.model': channel<string>()(rootInput),
  /** Waits a moment for some. They are read from the store: as `qa_stream_resume` calls they would flood Activity. */
  'questions.events': channel<QuestionEvent[]>()(sessionInput.extend({ after: z.int().min(0) })),
};

/** Answered by the panel core, through the workspace's stdio child. */
export const questionChannels = {
  'questions.ask': channel()(sessionInput.extend({ query: z.string().trim().min(1).max(2000) })),
  'questions.cancel': channel()(sessionInput),
};
