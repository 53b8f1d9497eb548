import { sharedDatabase } from '@/platform/storage/sqlite';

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
