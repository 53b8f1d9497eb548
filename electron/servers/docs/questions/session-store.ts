import { randomUUID } from 'node:crypto';
import type { QuestionEvent, QuestionState, QuestionUpdate } from '@shared/answers';
import { DeckhandError } from '@shared/errors';
import { type Release, tryLockOnce } from '@/platform/storage/process-lock';
import { sharedDatabase, sql } from '@/platform/storage/sqlite';

const RETENTION_MS = 24 * 60 * 60_000;
const STATE_AFTER: Partial<Record<QuestionUpdate['kind'], QuestionState>> = {
  final: 'completed',
  cancelled: 'cancelled',
  error: 'failed',
};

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
  ],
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

/** The process that answers holds the session's lock, so a free lock means that it has died. */
const takeLock = (key: string): Release | undefined => tryLockOnce(`question-${key}`);

/** Does nothing once the session has ended, whichever process ended it. */
export function appendEvent(key: string, { kind, data }: QuestionUpdate): void {
  const at = new Date().toISOString();
  const append = database().transaction(() => {
    const sequence = sql(
      database(),
      `UPDATE sessions SET last_sequence = last_sequence + 1, state = ?, updated_at = ? WHERE key = ? AND state = 'running' RETURNING last_sequence`,
    )
      .pluck()
      .get(STATE_AFTER[kind] ?? 'running', at, key);
    if (sequence)
      sql(database(), 'INSERT INTO events VALUES (?, ?, ?, ?, ?)').run(key, sequence, at, kind, JSON.stringify(data));
  });
  append.immediate();
}

export function requireSession(root: string, id: string): QuestionSession {
  const columns = 'key, id, query, state, last_sequence AS lastSequence, updated_at AS updatedAt';
  const session = sql<QuestionSession>(database(), `SELECT ${columns} FROM sessions WHERE root = ? AND id = ?`).get(
    root,
    id,
  );
  if (!session) {
    throw new DeckhandError(
      'QA_STREAM_SESSION_NOT_FOUND',
      `This workspace has no question session ${id}; they last a day.`,
      'Ask again with qa_stream_start.',
    );
  }
  const release = session.state === 'running' && takeLock(session.key);
  if (!release) return session;
  const message = 'The process that was answering ended before the answer did.';
  try {
    appendEvent(session.key, {
      kind: 'error',
      data: { code: 'QA_STREAM_ERROR', message, action: 'Ask again in a new session.' },
    });
  } finally {
    release();
  }
  return requireSession(root, id);
}

/** Undefined if the workspace already has a session `id`. The caller must end the session, then `release` it. */
export function createSession(root: string, id: string, query: string): { key: string; release: Release } | undefined {
  const key = randomUUID();
  sql(database(), 'DELETE FROM sessions WHERE updated_at < ?').run(new Date(Date.now() - RETENTION_MS).toISOString());
  const release = takeLock(key) as Release;
  const insert = sql(database(), `INSERT OR IGNORE INTO sessions VALUES (?, ?, ?, ?, 'running', 0, ?)`);
  if (insert.run(key, root, id, query, new Date().toISOString()).changes) return { key, release };
  release();
  return undefined;
}

export function eventsAfter({ key, id, lastSequence }: QuestionSession, sequence: number): QuestionEvent[] {
  const query =
    'SELECT sequence, at, kind, data FROM events WHERE session = ? AND sequence > ? AND sequence <= ? ORDER BY sequence';
  const rows = sql<Pick<QuestionEvent, 'sequence' | 'at' | 'kind'> & { data: string }>(database(), query).all(
    key,
    sequence,
    lastSequence,
  );
  return rows.map((row) => ({ sessionId: id, ...row, data: JSON.parse(row.data) }));
}
