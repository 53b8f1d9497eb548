import type { QuestionEvent, QuestionState, QuestionUpdate } from '@shared/answers';
import { DeckhandError } from '@shared/errors';
import type { Release } from '@/platform/storage/process-lock';
import { sharedDatabase } from '@/platform/storage/sqlite';
import { createJobStore, JOB_TABLES, type JobEnding } from '../../host/jobs/create-job-store';

const STATE_AFTER: Partial<Record<QuestionUpdate['kind'], QuestionState>> = {
  final: 'completed',
  cancelled: 'cancelled',
  error: 'failed',
};

/** A file apart from the other jobs, because answers quote the source and go when their workspace does. */
const database = sharedDatabase('questions.db', {
  migrations: [
    `CREATE TABLE sessions (
       key TEXT PRIMARY KEY, root TEXT NOT NULL, id TEXT NOT NULL, query TEXT NOT NULL, state TEXT NOT NULL,
       last_sequence INTEGER NOT NULL, updated_at TEXT NOT NULL, UNIQUE (root, id)
     );
     CREATE TABLE events (
       session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE, sequence INTEGER NOT NULL, at TEXT NOT NULL,
       kind TEXT NOT NULL, data TEXT NOT NULL, PRIMARY KEY (session, sequence)
     ) WITHOUT ROWID;`,
    `${JOB_TABLES}
     INSERT INTO jobs (id, root, target, state, requested_by, percent, summary, created_at, updated_at, terminal_at)
       SELECT key, root, id, iif(state = 'cancelled', 'failed', state), '', 0, query, updated_at, updated_at,
              iif(state = 'running', NULL, updated_at) FROM sessions;
     INSERT INTO job_logs (job_id, number, at, text)
       SELECT session, sequence, at, json_object('kind', kind, 'data', json(data)) FROM events;
     DROP TABLE events;
     DROP TABLE sessions;`,
  ],
});

function endingOf(update: QuestionUpdate): JobEnding {
  const line = JSON.stringify(update);
  if (update.kind !== 'cancelled') return { line, error: update.kind === 'error' ? update.data : undefined };
  return { line, error: { code: 'JOB_CANCELLED', message: update.data.reason, action: 'Ask again in a new session.' } };
}

/** A session is a job whose target is the session's ID, whose summary is the question, and whose log holds the events. */
const questions = createJobStore({
  database,
  lockPrefix: 'question',
  retentionMs: 24 * 60 * 60_000,
  maxLines: Infinity,
  runsOnce: true,
  interrupted: () =>
    endingOf({
      kind: 'error',
      data: {
        code: 'QA_STREAM_ERROR',
        message: 'The process that was answering ended before the answer did.',
        action: 'Ask again in a new session.',
      },
    }),
});

export interface QuestionSession {
  /** Ours. `id` may be the caller's, and is unique only within its workspace. */
  key: string;
  id: string;
  query: string;
  state: QuestionState;
  lastSequence: number;
  updatedAt: string;
}

/** Does nothing once the session has ended, whichever process ended it. */
export function appendEvent(key: string, update: QuestionUpdate): void {
  if (update.kind in STATE_AFTER) questions.finish(key, endingOf(update));
  else questions.append(key, JSON.stringify(update));
}

export function requireSession(root: string, id: string): QuestionSession {
  const [job] = questions.select('root = ? AND target = ?', root, id);
  if (!job) {
    throw new DeckhandError(
      'QA_STREAM_SESSION_NOT_FOUND',
      `This workspace has no question session ${id}; they last a day.`,
      'Ask again with qa_stream_start.',
    );
  }
  // The state and the sequence come from one row, so that they agree while another process writes.
  const last = questions.lastLine(job.id);
  const state = (last && STATE_AFTER[(JSON.parse(last.text) as QuestionUpdate).kind]) ?? 'running';
  const updatedAt = last?.at ?? job.createdAt;
  return { key: job.id, id, query: job.summary, state, lastSequence: last?.number ?? 0, updatedAt };
}

/** Undefined if the workspace already has a session `id`. The caller must end the session, then `release` it. */
export function createSession(root: string, id: string, query: string): { key: string; release: Release } | undefined {
  const { job, joined } = questions.claim({ root, target: id, requestedBy: '' }, query);
  return joined ? undefined : { key: job.id, release: () => questions.release(job.id) };
}

export function eventsAfter({ key, id, lastSequence }: QuestionSession, sequence: number): QuestionEvent[] {
  return questions
    .linesAfter(key, sequence)
    .filter(({ number }) => number <= lastSequence)
    .map(({ number, at, text }) => ({ sessionId: id, sequence: number, at, ...JSON.parse(text) }));
}
