import { canonicalAgent } from '@shared/agent-names';
import { messageOf } from '@shared/errors';
import { AGENT_ALIASES } from '@shared/known-clients';
import { now, selectSessions, type SessionRow, updateSession } from '@/history/sessions/rows';
import { sweepSessions } from '@/history/sessions/sweep';
import { statement } from '../store';
import { type Account, accountOf } from './account';

const LOOKED_AT = 20;
const MAX_ACCOUNTS = 3;
const RECENT_MS = 14 * 24 * 60 * 60_000;

/** When a handoff last covered the session. One by another agent does only if that can have read its account. */
function handedOffAt(session: SessionRow, projectId: number | undefined): string | undefined {
  if (projectId === undefined) return undefined;
  const handoffs = statement<{ created_at: string; agent: string; root: string | null }>(
    `SELECT created_at, agent, root FROM handoffs LEFT JOIN snapshots ON handoff_id = id
     WHERE project_id = ? ORDER BY position DESC LIMIT 100`,
  ).all(projectId);
  return handoffs.find(({ created_at, agent, root }) => {
    const isOtherAgent = Object.hasOwn(AGENT_ALIASES, agent) && agent !== canonicalAgent(session.client);
    const couldKnow = !isOtherAgent || (session.told_at !== null && session.told_at <= created_at);
    return couldKnow && (root ?? session.root) === session.root && !agent.startsWith('restore:');
  })?.created_at;
}

function findAccounts(root: string, projectId: number | undefined, isOwn: (session: SessionRow) => boolean): Account[] {
  const since = new Date(Date.now() - RECENT_MS).toISOString();
  const sessions = selectSessions(
    `WHERE root = ? AND active_at > ? AND EXISTS (SELECT 1 FROM turns WHERE session_id = sessions.id)
     ORDER BY active_at DESC LIMIT ${LOOKED_AT}`,
    root,
    since,
  );
  const accounts: Account[] = [];
  for (const session of sessions.filter((each) => !isOwn(each))) {
    const isWorking = session.state === 'working';
    if (!isWorking && accounts.filter(({ is_live }) => !is_live).length === MAX_ACCOUNTS) continue;
    const coveredAt = handedOffAt(session, projectId);
    if (!isWorking && coveredAt && coveredAt > session.active_at && session.state !== 'waiting') continue;
    const { account, hasWork } = accountOf(session, coveredAt);
    if (!hasWork && !account.is_live) continue;
    accounts.push(account);
    if (!session.told_at) updateSession(session, { told_at: now() });
  }
  return accounts;
}

/**
 * The sessions of a checkout that are at work, and the latest with work that no handoff covers, newest first.
 * A failure costs these, and not the handoff.
 */
export async function accountsFor(
  root: string,
  projectId: number | undefined,
  isOwn: (session: SessionRow) => boolean,
): Promise<Account[]> {
  await sweepSessions({ root });
  try {
    return findAccounts(root, projectId, isOwn);
  } catch (error) {
    console.error(`Recorded sessions could not be read: ${messageOf(error)}`);
    return [];
  }
}
