import * as z from 'zod';
import { NO_HEAD, readHead } from '@/platform/git/head';
import { defineTool } from '../../host/tool';
import { brief } from '../briefing';
import { identify } from '../checkout';
import { DATA_NOTICE, headline } from '../handoff-text';
import { locateFor, PAUSED_NOTICE, presentHandoff, presentProject, projectPathField, seenIn } from './common';

export const memoryGet = defineTool({
  name: 'memory_get',
  description: "Read the project's latest handoff: stack, current state and next actions. Call it before you start.",
  input: z.object({ project_path: projectPathField }),
  effect: 'read',
  async run({ project_path }, context) {
    const place = locateFor(context, project_path);
    const [checkout, head] = await Promise.all([identify(place), place.repository ? readHead(place.root) : NO_HEAD]);
    const project = presentProject(checkout);
    if (checkout.project?.paused) return { project, handoff: null, notice: PAUSED_NOTICE };

    const briefing = checkout.project && (await brief(checkout.project.id, place.root, head));
    seenIn(context.session).set(checkout.project?.id ?? checkout.identity.key, briefing?.based_on ?? 0);
    if (!briefing) {
      return { project, handoff: null, based_on: 0, notice: 'No handoff yet. Leave the first with memory_save.' };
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
      based_on,
    };
  },
});
