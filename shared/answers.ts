import type { ErrorInfo } from './errors';
import type { TokenUsage } from './model-choice';

export interface Citation {
  /** `[n]` in the answer. */
  number: number;
  sourceFile: string;
  sectionPath: string;
  chunkIndex: number;
  startLine: number;
  endLine: number;
}

interface Asked {
  mode: 'qa';
  query: string;
  /** Says that the project was still being indexed. */
  note?: string | undefined;
  model?: string;
  usage?: TokenUsage;
}

export type QuestionResult = Asked &
  (
    | {
        kind: 'answer';
        answer: {
          answer: string;
          citations: Citation[];
          /** Names that the answer sets as code and that no source holds. */
          unverified?: string[] | undefined;
          truncated?: boolean | undefined;
        };
      }
    | { kind: 'clarification'; clarification: { question: string; reason: string }; citations: Citation[] }
  );

export type QuestionState = 'running' | 'completed' | 'cancelled' | 'failed';

/** Tokens are a draft. The `final` event's result replaces them, and may withdraw them. */
export type QuestionUpdate =
  | { kind: 'stage'; data: { stage: 'searching' | 'answering' } }
  | { kind: 'token'; data: { text: string } }
  | { kind: 'final'; data: { result: QuestionResult } }
  | { kind: 'cancelled'; data: { reason: string } }
  | { kind: 'error'; data: ErrorInfo };

export type QuestionEvent = QuestionUpdate & { sessionId: string; sequence: number; at: string };
