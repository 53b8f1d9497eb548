import { maskSecrets } from '@shared/mask-secrets';
import type { Handoff } from '@shared/memory';
import { memoryDatabase } from '@/history/handoffs/database';
import { sql } from '@/platform/storage/sqlite';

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

/** Whether an agent has saved a handoff in the checkout at `root` since `sinceMs`. */
export function isHandedOffSince(projectId: number, root: string, sinceMs: number): boolean {
  const query = `SELECT 1 FROM handoffs JOIN snapshots ON handoff_id = id
    WHERE project_id = ? AND position >= ? AND root = ? AND fingerprint IS NOT NULL`;
  return statement(query).get(projectId, sinceMs * POSITIONS_PER_MS, root) !== undefined;
}

/** Whether one of the latest handoffs was saved by an agent for exactly this working tree. */
export function isTreeHandedOff(projectId: number, fingerprint: string): boolean {
  const recent = statement('SELECT fingerprint FROM handoffs WHERE project_id = ? ORDER BY position DESC LIMIT 100');
  return recent.pluck().all(projectId).includes(fingerprint);
}
