import { sharedDatabase } from '@/platform/storage/sqlite';

/** An open row has the `marker` of its process. One whose process died is `abandoned`, and its duration unknown. */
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
  ],
});
