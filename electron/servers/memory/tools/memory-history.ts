import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { listSessions } from '@/history/sessions/queries';
import { requireSession } from '@/history/sessions/rows';
import { sweepSessions } from '@/history/sessions/sweep';
import { defineTool } from '../../host/tool';
import { type Checkout, identify } from '../checkout';
import { DATA_NOTICE } from '../handoff-text';
import { isAmong, placesOfCheckout } from '../project-sessions';
import { RECORDED_NOTICE } from '../recorded/account-text';
import { presentSession, presentSummary } from '../recorded/detail';
import { timeline } from '../timeline';
import { locateFor, PAUSED_NOTICE, presentHandoff, presentProject, projectPathField, seenIn } from './common';

async function oneSession(checkout: Checkout, id: string, cursor: string | undefined): Promise<object> {
  await sweepSessions({ root: checkout.root });
  const session = requireSession(id);
  if (isAmong(placesOfCheckout(checkout), session))
    return { notice: RECORDED_NOTICE, ...presentSession(session.id, cursor) };
  throw new DeckhandError('unknown_session', `This project has no session ${id}.`, 'List them without session_id.');
}

async function matchingSessions(
  checkout: Checkout,
  query: string | undefined,
  limit: number,
): Promise<object | undefined> {
  await sweepSessions({ root: checkout.root });
  const sessions = listSessions({ places: placesOfCheckout(checkout), query }, limit + 1);
  if (sessions.length === 0) return undefined;
  return {
    recorded_notice: RECORDED_NOTICE,
    sessions: sessions.slice(0, limit).map(presentSummary),
    ...(sessions.length > limit && { more_sessions: 'There are older ones. Raise limit, or narrow the query.' }),
  };
}

export const memoryHistory = defineTool({
  name: 'memory_history',
  description: "List or search earlier handoffs and agents' recorded sessions, newest first.",
  input: z.object({
    project_path: projectPathField,
    query: z.string().optional().describe('Words that must all occur'),
    session_id: z.string().optional().describe('Gives that session in detail'),
    limit: z.int().min(1).max(100).default(5),
    cursor: z.string().optional().describe('next_cursor of the last page'),
  }),
  effect: 'read',
  recordedArguments: ['project_path', 'limit'],
  async run({ project_path, query, session_id, limit, cursor }, context) {
    const checkout = await identify(locateFor(context, project_path));
    const project = presentProject(checkout);
    if (checkout.project?.paused) return { project, handoffs: [], notice: PAUSED_NOTICE };
    if (session_id) return { project, ...(await oneSession(checkout, session_id, cursor)) };
    const sessions = cursor ? undefined : await matchingSessions(checkout, query, limit);
    if (!checkout.project) return { project, handoffs: [], ...sessions };

    const { handoffs, next_cursor } = timeline({ projectId: checkout.project.id, query }, { limit, cursor });
    if (!query && !cursor) seenIn(context.session).set(checkout.project.id, handoffs[0]?.id ?? 0);
    return {
      project,
      notice: DATA_NOTICE,
      handoffs: handoffs.map((entry) => ({
        ...presentHandoff(entry),
        ...(entry.missed.length > 0 && { missed: entry.missed }),
      })),
      next_cursor,
      ...sessions,
    };
  },
});
