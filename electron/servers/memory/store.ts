import { maskSecrets } from '@shared/mask-secrets';
import type { Handoff } from '@shared/memory';
import { sharedDatabase, sql } from '@/platform/storage/sqlite';

const SEARCHED = ['project_id', 'stack', 'summary', 'next_actions', 'changed_files', 'git_branch', 'agent', 'grams'];
const valuesOf = (row: string): string => ['position', ...SEARCHED].map((column) => `${row}.${column}`).join();
const INDEX_NEW = `INSERT INTO handoff_words (rowid, ${SEARCHED}) VALUES (${valuesOf('new')})`;
const UNINDEX_OLD = `INSERT INTO handoff_words (handoff_words, rowid, ${SEARCHED}) VALUES ('delete', ${valuesOf('old')})`;
const OF_PROJECT = 'project_id INTEGER NOT NULL REFERENCES projects ON DELETE CASCADE';

// Imports bring old entries with new ids, so `position` holds the order in time. It is also the row id of the
// search index, which can therefore stop after one page of matches.
export const MEMORY_FORMAT = {
  durable: true,
  migrations: [
    `CREATE TABLE projects (
       id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL UNIQUE, name TEXT NOT NULL, root TEXT NOT NULL,
       paused INTEGER NOT NULL DEFAULT 0
     );
     CREATE TABLE repositories (stamp TEXT PRIMARY KEY, ${OF_PROJECT}, folder TEXT NOT NULL);
     CREATE TABLE former_keys (key TEXT PRIMARY KEY, ${OF_PROJECT});
     CREATE TABLE context_files (root TEXT PRIMARY KEY, ${OF_PROJECT});
     CREATE TABLE erased (${OF_PROJECT}, second INTEGER NOT NULL, agent TEXT NOT NULL);
     CREATE TABLE handoffs (
       id INTEGER PRIMARY KEY AUTOINCREMENT, ${OF_PROJECT}, position INTEGER NOT NULL UNIQUE,
       created_at TEXT NOT NULL, agent TEXT NOT NULL, based_on INTEGER, redactions INTEGER NOT NULL,
       git_branch TEXT, git_commit TEXT, fingerprint TEXT, changed_count INTEGER NOT NULL,
       changed_files TEXT NOT NULL, stack TEXT NOT NULL, summary TEXT NOT NULL, next_actions TEXT NOT NULL,
       grams TEXT NOT NULL
     );
     CREATE INDEX handoffs_by_project ON handoffs (project_id, position);
     CREATE INDEX handoffs_by_project_branch ON handoffs (project_id, git_branch, position);
     CREATE INDEX handoffs_by_branch ON handoffs (git_branch, position);
     CREATE INDEX handoffs_by_agent ON handoffs (agent, position, project_id, redactions);
     CREATE VIRTUAL TABLE handoff_words USING fts5 (
       ${SEARCHED}, content = handoffs, content_rowid = position, columnsize = 0,
       tokenize = 'porter unicode61 remove_diacritics 2'
     );
     CREATE TRIGGER handoff_added AFTER INSERT ON handoffs BEGIN ${INDEX_NEW}; END;
     CREATE TRIGGER handoff_erased AFTER DELETE ON handoffs BEGIN ${UNINDEX_OLD}; END;
     CREATE TRIGGER handoff_moved AFTER UPDATE ON handoffs BEGIN ${UNINDEX_OLD}; ${INDEX_NEW}; END;`,
    // An erasure of format 1 has no checksum, and goes by its agent and project instead.
    `CREATE TABLE erasures (
       second INTEGER NOT NULL, checksum INTEGER, agent TEXT, project_id INTEGER REFERENCES projects ON DELETE SET NULL,
       UNIQUE (second, checksum)
     );
     INSERT INTO erasures (second, agent, project_id) SELECT second, agent, project_id FROM erased;
     DROP TABLE erased;
     CREATE TABLE snapshots (
       handoff_id INTEGER PRIMARY KEY REFERENCES handoffs ON DELETE CASCADE, root TEXT NOT NULL, files TEXT NOT NULL
     );`,
  ],
};

export const memoryDatabase = sharedDatabase('memory.db', MEMORY_FORMAT);

export function statement<Row = unknown>(text: string): ReturnType<typeof sql<Row>> {
  return sql<Row>(memoryDatabase(), text);
}

/** Runs `work` as the only writer. It returns once the change is on disk. */
export function writing<Result>(work: () => Result): Result {
  return memoryDatabase().transaction(work).immediate();
}

export const POSITIONS_PER_MS = 1000;
export const POSITIONS_PER_SECOND = 1000 * POSITIONS_PER_MS;

export type HandoffRow = Omit<Handoff, 'changed_files'> & {
  changed_files: string;
  position: number;
  fingerprint: string | null;
  /** Its words in scripts without spaces, taken apart for the search index. */
  grams: string;
};

/** Every handoff that leaves the store passes here. It is masked again, as the rules may have grown since its save. */
export function toHandoff(stored: HandoffRow): Handoff {
  const { position: _position, fingerprint: _fingerprint, grams: _grams, ...row } = stored;
  let { redactions } = row;
  function mask(raw: string): string {
    const { text, count } = maskSecrets(raw);
    if (text === raw) return raw;
    redactions += count;
    return text.trim();
  }
  const masked = {
    stack: mask(row.stack),
    summary: mask(row.summary),
    next_actions: mask(row.next_actions),
    git_branch: row.git_branch && mask(row.git_branch),
    changed_files: row.changed_files ? row.changed_files.split('\n').map(mask) : [],
  };
  return { ...row, ...masked, redactions };
}

export function findHandoff(id: number): Handoff | undefined {
  const row = statement<HandoffRow>('SELECT * FROM handoffs WHERE id = ?').get(id);
  return row && toHandoff(row);
}

export function newestHandoff(projectId: number, branch?: string | null): Handoff | undefined {
  const row = statement<HandoffRow>(
    `SELECT * FROM handoffs WHERE project_id = @projectId ${branch === undefined ? '' : 'AND git_branch IS @branch'}
     ORDER BY position DESC LIMIT 1`,
  ).get({ projectId, branch });
  return row && toHandoff(row);
}

/** The handoffs that were saved between the one that `handoff` started from and itself, newest first. */
export function missedBy({ id, project_id, based_on }: Pick<Handoff, 'id' | 'project_id' | 'based_on'>): number[] {
  if (based_on === null) return [];
  // If the base was erased, the entry before it marks the same place.
  return statement<number>(
    `SELECT id FROM handoffs
     WHERE project_id = @project_id AND +id > @based_on AND +id < @id
       AND position < (SELECT position FROM handoffs WHERE id = @id)
       AND position > coalesce(
         (SELECT position FROM handoffs WHERE id <= @based_on AND +project_id = @project_id ORDER BY id DESC LIMIT 1), 0)
     ORDER BY position DESC LIMIT 20`,
  )
    .pluck()
    .all({ id, project_id, based_on });
}

/** Whether one of the latest handoffs was saved by an agent for exactly this working tree. */
export function isTreeHandedOff(projectId: number, fingerprint: string): boolean {
  const recent = statement('SELECT fingerprint FROM handoffs WHERE project_id = ? ORDER BY position DESC LIMIT 100');
  return recent.pluck().all(projectId).includes(fingerprint);
}
