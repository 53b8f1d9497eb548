import { sharedDatabase, sql } from '@/platform/storage/sqlite';

/**
 * An open call of Deckhand's has the `marker` of its process. One whose process died is `abandoned`, and its duration
 * unknown. A client's own call is `unreported` if it ended in a way that the client did not tell.
 *
 * Sessions and checkpoints share the file, so that a change, its cause and the new state are stored together.
 */
export const activityDatabase = sharedDatabase('activity.db', {
  migrations: [
    `CREATE TABLE calls (
       id INTEGER PRIMARY KEY, at TEXT NOT NULL, client TEXT NOT NULL, root TEXT, tool TEXT NOT NULL,
       arguments TEXT NOT NULL, duration_ms REAL NOT NULL, error_code TEXT, error_message TEXT,
       change_id INTEGER, approval TEXT
     )`,
    `ALTER TABLE calls ADD COLUMN caller TEXT;
     ALTER TABLE calls ADD COLUMN state TEXT NOT NULL DEFAULT 'ended';
     ALTER TABLE calls ADD COLUMN marker TEXT;
     ALTER TABLE calls ADD COLUMN waited_ms REAL NOT NULL DEFAULT 0;
     ALTER TABLE calls ADD COLUMN exit_code INTEGER;
     ALTER TABLE calls ADD COLUMN output TEXT;
     CREATE INDEX open_calls ON calls (marker) WHERE marker IS NOT NULL`,
    'CREATE INDEX calls_by_root ON calls (root)',
    `CREATE TABLE sessions (
       id TEXT PRIMARY KEY, client TEXT NOT NULL, conversation TEXT NOT NULL, root TEXT NOT NULL, repository TEXT,
       has_hooks INTEGER NOT NULL, title TEXT, state TEXT NOT NULL, reason TEXT, started_at TEXT NOT NULL,
       active_at TEXT NOT NULL, told_at TEXT, process TEXT, transcript TEXT, transcript_size INTEGER,
       settings_stamp TEXT NOT NULL, scope TEXT, UNIQUE (conversation, root)
     );
     CREATE INDEX sessions_by_time ON sessions (active_at);
     CREATE INDEX sessions_by_root ON sessions (root, active_at);
     CREATE INDEX sessions_by_state ON sessions (state);
     CREATE INDEX sessions_being_read ON sessions (transcript_size);
     CREATE TABLE turns (
       id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
       number INTEGER NOT NULL, request TEXT, started_at TEXT NOT NULL, ended_at TEXT, last_words TEXT, plan TEXT,
       failure TEXT, gap TEXT, git_branch TEXT, git_commit TEXT, transcript_offset INTEGER NOT NULL,
       UNIQUE (session_id, number)
     );
     ALTER TABLE calls ADD COLUMN source TEXT NOT NULL DEFAULT 'deckhand';
     ALTER TABLE calls ADD COLUMN turn_id INTEGER REFERENCES turns ON DELETE SET NULL;
     ALTER TABLE calls ADD COLUMN use_id TEXT;
     CREATE INDEX calls_by_turn ON calls (turn_id) WHERE turn_id IS NOT NULL;
     CREATE TABLE stores (
       id INTEGER PRIMARY KEY AUTOINCREMENT, root TEXT NOT NULL UNIQUE, name TEXT NOT NULL, scope TEXT NOT NULL,
       looked_ms INTEGER, tracked_count INTEGER, unpacked INTEGER NOT NULL DEFAULT 0, problem TEXT, problem_ms INTEGER
     );
     CREATE TABLE known_files (
       store_id INTEGER NOT NULL REFERENCES stores ON DELETE CASCADE, path TEXT NOT NULL, hash TEXT, mode INTEGER,
       stamp TEXT NOT NULL, is_indexed INTEGER NOT NULL, PRIMARY KEY (store_id, path)
     ) WITHOUT ROWID;
     CREATE INDEX unindexed_files ON known_files (store_id) WHERE NOT is_indexed;
     CREATE TABLE watches (
       id INTEGER PRIMARY KEY, store_id INTEGER NOT NULL REFERENCES stores ON DELETE CASCADE,
       turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, call_id INTEGER, weight INTEGER NOT NULL,
       paths TEXT, is_exact INTEGER NOT NULL, started_ms INTEGER NOT NULL, ended_ms INTEGER
     );
     CREATE TABLE rewinds (
       id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
       at TEXT NOT NULL, from_turn INTEGER NOT NULL, file_count INTEGER NOT NULL, change_id INTEGER NOT NULL
     );
     CREATE INDEX rewinds_by_session ON rewinds (session_id);
     CREATE TABLE file_changes (
       id INTEGER PRIMARY KEY AUTOINCREMENT, store_id INTEGER NOT NULL REFERENCES stores ON DELETE CASCADE,
       path TEXT NOT NULL, seen_ms INTEGER NOT NULL, written_ms INTEGER, before_hash TEXT, before_mode INTEGER,
       after_hash TEXT, after_mode INTEGER, is_found INTEGER NOT NULL, rewound_by INTEGER
     );
     CREATE INDEX file_changes_by_path ON file_changes (store_id, path);
     CREATE TABLE claims (
       change_id INTEGER NOT NULL REFERENCES file_changes ON DELETE CASCADE,
       turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE, call_id INTEGER, weight INTEGER NOT NULL
     );
     CREATE INDEX claims_by_change ON claims (change_id);
     CREATE INDEX claims_by_turn ON claims (turn_id)`,
  ],
});

export function statement<Row = unknown>(text: string): ReturnType<typeof sql<Row>> {
  return sql<Row>(activityDatabase(), text);
}

/** Runs `work` as the only writer. */
export function writing<Result>(work: () => Result): Result {
  return activityDatabase().transaction(work).immediate();
}
