import { existsSync } from 'node:fs';
import type { Handlers, RowPage } from '@shared/contract/channel';
import type { sessionChannels } from '@shared/contract/sessions';
import { SESSION_STATES, type SessionSummary } from '@shared/sessions';
import { activityDatabase } from '@/history/calls/database';
import { listSessions, pageOfSessions, type SessionFilter } from '@/history/sessions/queries';
import { selectSessions } from '@/history/sessions/rows';
import { isInside } from '@/platform/files/paths';
import { locate } from '@/servers/memory/checkout';
import { clientName } from './client-name';

const ALL = -1;

/** Its checkout with that one's worktrees, and any repository inside it. */
function placesOfWorkspace(workspace: string): SessionFilter['places'] {
  const { root = workspace, repository } = existsSync(workspace) ? locate(workspace) : {};
  const inside = selectSessions('GROUP BY root').flatMap((each) => (isInside(workspace, each.root) ? each.root : []));
  return { roots: [root, ...inside], repositories: repository ? [repository.stamp] : [] };
}

/** By their last activity, two agents at work would swap places at every step. */
function workingFirst(filter: SessionFilter, limit: number, offset: number): RowPage<SessionSummary> {
  const { states = [...SESSION_STATES] } = filter;
  const working = states.includes('working') ? listSessions({ ...filter, states: ['working'] }, ALL) : [];
  const first = working.sort((a, b) => b.started_at.localeCompare(a.started_at)).slice(offset, offset + limit);
  const others = { ...filter, states: states.filter((state) => state !== 'working') };
  const { total, rows } = pageOfSessions(others, limit - first.length, Math.max(0, offset - working.length));
  return { total: working.length + total, rows: [...first, ...rows] };
}

export const sessionLists = {
  'sessions.page'({ root, client, state, query, limit, offset }) {
    const filter = { places: root ? placesOfWorkspace(root) : undefined, client, states: state && [state], query };
    // In one transaction, so that a session which stops meanwhile is listed once.
    const { total, rows } = activityDatabase().transaction(workingFirst)(filter, limit, offset);
    return { total, rows: rows.map((row) => ({ ...row, clientName: clientName(row.client) })) };
  },
  'sessions.clients': () =>
    selectSessions('GROUP BY client').map(({ client }) => ({ id: client, name: clientName(client) })),
} satisfies Partial<Handlers<typeof sessionChannels>>;
