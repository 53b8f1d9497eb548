import type { PastRewind } from '@shared/sessions';
import { statement, writing } from '../calls/database';
import { isUndone } from '../changes/journal';
import { changesOf, type SessionChange } from '../checkpoints/session-changes';
import { now, type SessionRow } from './rows';

/** Newest first. */
export function rewindsOf({ id }: SessionRow): PastRewind[] {
  const query = 'SELECT id, at, from_turn, file_count, change_id FROM rewinds WHERE session_id = ? ORDER BY id DESC';
  return statement<PastRewind>(query)
    .all(id)
    .map((rewind) => ({ ...rewind, undone: isUndone(rewind.change_id) }));
}

export interface TracedChange extends SessionChange {
  isRewound: boolean;
}

/** Oldest first. A change that two sessions may have made can have been rewound with the other. */
export function tracedChanges({ id }: SessionRow): TracedChange[] {
  const changes = changesOf(id);
  const journalId = statement<number>('SELECT change_id FROM rewinds WHERE id = ?').pluck();
  const rewinds = [...new Set(changes.flatMap(({ rewoundBy }) => rewoundBy ?? []))];
  const inForce = new Set<number | null>(rewinds.filter((rewind) => !isUndone(journalId.get(rewind) ?? 0)));
  return changes.map((change) => ({ ...change, isRewound: inForce.has(change.rewoundBy) }));
}

export function noteRewind(
  session: SessionRow,
  about: { fromTurn: number; fileCount: number; changeId: number; takenBack: number[] },
): void {
  writing(() => {
    const { lastInsertRowid } = statement(
      'INSERT INTO rewinds (session_id, at, from_turn, file_count, change_id) VALUES (?, ?, ?, ?, ?)',
    ).run(session.id, now(), about.fromTurn, about.fileCount, about.changeId);
    const mark = statement('UPDATE file_changes SET rewound_by = ? WHERE id = ?');
    for (const id of about.takenBack) mark.run(lastInsertRowid, id);
  });
}
