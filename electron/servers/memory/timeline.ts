import type { RowPage } from '@shared/contract/channel';
import { DeckhandError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import type { Handoff, TimelineFilter, TimelinePage, TimelineRow } from '@shared/memory';
import { selectionOf } from './selection';
import { findHandoff, type HandoffRow, missedBy, statement, toHandoff } from './store';

const EXCERPT_LENGTH = 240;

export function requireHandoff(id: number, projectId?: number): Handoff {
  const handoff = findHandoff(id);
  if (handoff && handoff.project_id === (projectId ?? handoff.project_id)) return handoff;
  throw new DeckhandError(
    'unknown_handoff',
    `There is no handoff #${id}${projectId === undefined ? '' : ' in this project'}.`,
    '`handoff log` shows the numbers.',
  );
}

function parseCursor(cursor: string | undefined): number {
  if (!cursor) return Number.MAX_SAFE_INTEGER;
  if (/^\d{1,16}$/.test(cursor)) return Number(cursor);
  throw new DeckhandError('invalid_cursor', 'That is not a cursor.', 'Pass next_cursor of the page before, or none.');
}

/** One page of handoffs, newest first. Later saves do not shift the pages that follow. */
export function timeline(
  filter: TimelineFilter,
  { limit, cursor }: { limit: number; cursor?: string | undefined },
): TimelinePage {
  const { source, position, values } = selectionOf(filter);
  const rows = statement<HandoffRow>(
    `SELECT * FROM handoffs WHERE position IN (
       SELECT ${position} FROM ${source} AND ${position} < @before ORDER BY ${position} DESC LIMIT @limit
     ) ORDER BY position DESC`,
    // The search index ignores a bound that is not an integer, and a JavaScript number binds as a float.
  ).all({ ...values, before: BigInt(parseCursor(cursor)), limit: limit + 1 });
  return {
    handoffs: rows.slice(0, limit).map((row) => ({ ...toHandoff(row), missed: missedBy(row) })),
    ...(rows.length > limit && { next_cursor: String(rows[limit - 1]?.position) }),
  };
}

/** Any stretch of the timeline, for a list that can be scrolled to anywhere. */
export function timelineRows(filter: TimelineFilter, offset: number, limit: number): RowPage<TimelineRow> {
  const { source, position, values } = selectionOf(filter);
  const rows = statement<HandoffRow & { project: string; isLatest: number }>(
    `SELECT handoffs.id, project_id, based_on, agent, created_at, git_branch, name AS project, summary,
       NOT EXISTS (
         SELECT 1 FROM handoffs AS later WHERE later.project_id = handoffs.project_id
           AND later.git_branch IS handoffs.git_branch AND later.position > handoffs.position
       ) AS isLatest
     FROM handoffs CROSS JOIN projects ON projects.id = project_id
     WHERE position IN (SELECT ${position} FROM ${source} ORDER BY ${position} DESC LIMIT @limit OFFSET @offset)
     ORDER BY position DESC`,
  ).all({ ...values, offset, limit });
  return {
    total: statement<number>(`SELECT count(*) FROM ${source}`).pluck().get(values) ?? 0,
    rows: rows.map(({ project_id, based_on, summary, ...row }) => ({
      ...row,
      // Masked before it is cut, since half a secret has no shape to be known by.
      excerpt: maskSecrets(summary).text.slice(0, EXCERPT_LENGTH),
      isLatest: row.isLatest === 1,
      missed: missedBy({ id: row.id, project_id, based_on }),
    })),
  };
}

export function handoffBefore({ id, project_id }: Handoff): Handoff | undefined {
  const cursor = String(statement('SELECT position FROM handoffs WHERE id = ?').pluck().get(id));
  return timeline({ projectId: project_id }, { limit: 1, cursor }).handoffs[0];
}
