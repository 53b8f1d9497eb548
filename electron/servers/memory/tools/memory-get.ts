import * as z from 'zod';
import { lazy } from '@shared/lazy';
import { sessionOfConnection } from '@/history/sessions/connection';
import { NO_HEAD, readHead } from '@/platform/git/head';
import { connectionOf } from '../../host/session-link';
import { defineTool, type ToolContext } from '../../host/tool';
import { brief } from '../briefing';
import { type Checkout, identify } from '../checkout';
import { DATA_NOTICE, headline } from '../handoff-text';
import { RECORDED_NOTICE } from '../recorded/account-text';
import { accountsFor } from '../recorded/handover';
import { locateFor, PAUSED_NOTICE, presentHandoff, presentProject, projectPathField, seenIn } from './common';

async function recordedFor({ session }: ToolContext, { root, project }: Checkout): Promise<object | undefined> {
  const connection = connectionOf(session);
  const own = lazy(() => connection && sessionOfConnection(connection, root)?.id);
  const accounts = await accountsFor(
    root,
    project?.id,
    ({ id, conversation }) => conversation === session.id || id === own(),
  );
  return accounts.length > 0 ? { recorded_notice: RECORDED_NOTICE, recorded_sessions: accounts } : undefined;
}

export const memoryGet = defineTool({
  name: 'memory_get',
  description:
    "Read the project's latest handoff (stack, current state, next actions) and what agents did since. Call it before you start.",
  input: z.object({ project_path: projectPathField }),
  effect: 'read',
  async run({ project_path }, context) {
    const place = locateFor(context, project_path);
    const [checkout, head] = await Promise.all([identify(place), place.repository ? readHead(place.root) : NO_HEAD]);
    const project = presentProject(checkout);
    if (checkout.project?.paused) return { project, handoff: null, notice: PAUSED_NOTICE };

    const briefing = checkout.project && (await brief(checkout.project.id, place.root, head));
    seenIn(context.session).set(checkout.project?.id ?? checkout.identity.key, briefing?.based_on ?? 0);
    const recorded = await recordedFor(context, checkout);
    if (!briefing) {
      return {
        project,
        handoff: null,
        based_on: 0,
        notice: 'No handoff yet. Leave the first with memory_save.',
        ...recorded,
      };
    }
    const { handoff, drift, changed_since, missed, elsewhere, notes, based_on } = briefing;
    const mentions = elsewhere.map((other) => {
      const { id, agent, created_at, git_branch } = other;
      return { id, agent, created_at, git_branch, summary: headline(other) };
    });
    return {
      project,
      notice: DATA_NOTICE,
      handoff: presentHandoff(handoff),
      drift,
      changed_since,
      ...(missed.length > 0 && { missed: missed.map(presentHandoff) }),
      ...(mentions.length > 0 && { newer_elsewhere: mentions }),
      ...(notes.length > 0 && { notes }),
      ...recorded,
      based_on,
    };
  },
});
