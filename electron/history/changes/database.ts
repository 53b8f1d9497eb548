import { sharedDatabase } from '@/platform/storage/sqlite';

/**
 * `total_bytes` is the running total of a workspace's lasting changes, or of its others, which lets pruning find its cut
 * in an index. A `witness` says which file a step has begun to write, for as long as its change is unfinished.
 *
 * `contents` counts the rows that name each stored content, and a table that names some gives them up in a trigger.
 * Steps from before there was a content store keep their `bytes` until they expire, so an upgrade copies nothing.
 */
export const changesDatabase = sharedDatabase('changes.db', {
  migrations: [
    `CREATE TABLE changes (
       id INTEGER PRIMARY KEY AUTOINCREMENT, at TEXT NOT NULL, root TEXT NOT NULL, client TEXT NOT NULL,
       tool TEXT NOT NULL, summary TEXT, undoes INTEGER, undone_by INTEGER, finished INTEGER NOT NULL,
       total_bytes INTEGER NOT NULL
     );
     CREATE INDEX unfinished_changes ON changes (root) WHERE NOT finished;
     CREATE INDEX changes_by_age ON changes (at);
     CREATE INDEX changes_by_bytes ON changes (total_bytes);
     CREATE TABLE steps (
       change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, path TEXT NOT NULL, moved_from TEXT, digest TEXT,
       before_kind TEXT, before_mode INTEGER, after_kind TEXT, after_mode INTEGER, before_bytes BLOB, after_bytes BLOB
     );
     CREATE INDEX steps_by_change ON steps (change_id)`,
    `ALTER TABLE changes ADD caller TEXT;
     ALTER TABLE changes ADD lasting INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE changes ADD bytes INTEGER NOT NULL DEFAULT 0;
     ALTER TABLE steps ADD traits TEXT;
     UPDATE changes SET
       lasting = EXISTS (SELECT 1 FROM steps WHERE change_id = id AND before_kind = 'file' AND after_kind IS NULL),
       bytes = (SELECT total(ifnull(length(before_bytes), 0) + ifnull(length(after_bytes), 0)) FROM steps WHERE change_id = id);
     UPDATE changes SET total_bytes = running.total
       FROM (SELECT id, sum(bytes) OVER (PARTITION BY root, lasting ORDER BY id) AS total FROM changes) AS running
       WHERE running.id = changes.id;
     DROP INDEX changes_by_bytes;
     CREATE INDEX changes_by_bytes ON changes (root, lasting, total_bytes);
     CREATE TABLE witnesses (
       change_id INTEGER NOT NULL REFERENCES changes ON DELETE CASCADE, position INTEGER NOT NULL, identity TEXT NOT NULL,
       PRIMARY KEY (change_id, position)
     ) WITHOUT ROWID`,
    `CREATE TABLE contents (hash TEXT PRIMARY KEY, uses INTEGER NOT NULL) WITHOUT ROWID;
     CREATE INDEX unused_contents ON contents (hash) WHERE uses = 0;
     CREATE TABLE small_contents (hash TEXT PRIMARY KEY, bytes BLOB NOT NULL);
     ALTER TABLE steps ADD before_hash TEXT;
     ALTER TABLE steps ADD after_hash TEXT;
     CREATE TRIGGER step_deleted AFTER DELETE ON steps BEGIN
       UPDATE contents SET uses = uses - 1 WHERE hash = old.before_hash;
       UPDATE contents SET uses = uses - 1 WHERE hash = old.after_hash;
     END`,
  ],
});
