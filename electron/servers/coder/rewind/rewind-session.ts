import { join } from 'node:path';
import * as z from 'zod';
import { DeckhandError } from '@shared/errors';
import { rewindText } from '@shared/rewind-text';
import { changesFile, type RewindPreview } from '@shared/sessions';
import { isPaused } from '@/history/handoffs/pause';
import { requireSession } from '@/history/sessions/rows';
import { confineEntry } from '@/platform/files/confine';
import { isInside, relativePosix } from '@/platform/files/paths';
import { defineTool } from '../../host/tool';
import { refuseReadOnlyWorkspaces } from '../changes/read-only-workspaces';
import { pathField } from '../common/fields';
import { fitting } from '../common/reply-size';
import { applyRewind, previewRewind } from './rewind';

const MAX_DIFF_LENGTH = 20_000;

function answerOf({ files, warnings }: RewindPreview): object {
  const shown = fitting(
    files.map(({ note, diff, ...file }) => ({ ...file, ...(note && { note }), ...(diff && { diff }) })),
  );
  return { files: shown, ...(shown.length < files.length && { file_count: files.length }), warnings };
}

export const rewindSession = defineTool({
  name: 'rewind_session',
  description:
    "Take back what a recorded session of any agent did to the files, with its client's own tools too. " +
    "Later work stays. It always needs the user's approval.",
  keywords: `checkpoint, turn, session, reset, undo, agent, back, earlier turn, previous session,
    undo session, undo agent, undo turn, undo prompt, undo everything, delete session, before session,
    before turn, back to turn, agent did, agent broke, deleted by shell command, undo turns,
    before started, undo another agent, agent messed, session messed, start of session, what agent did,
    undo from session, before agent`.split(/,\s+/),
  input: z.object({
    session_id: z.string().min(1).describe('From memory_get or memory_history'),
    turn: z.int().min(1).optional().describe('The first turn to take back; by default all'),
    paths: z.array(pathField).min(1).optional().describe('Only these files or folders'),
    undo: z.boolean().default(false).describe("Undo the session's latest rewind instead"),
    dry_run: z.boolean().default(false),
  }),
  example: { session_id: 's3fa81c2', turn: 2, dry_run: true },
  effect: 'guarded',
  readOnlyUse: 'dry runs',
  // The question needs the preview.
  intent: ({ dry_run }) => ({ effect: dry_run ? 'read' : 'edit' }),
  async run({ session_id, turn, paths, undo, dry_run }, context) {
    const { root } = await context.workspace();
    const session = requireSession(session_id);
    if (!isInside(session.root, root)) {
      throw new DeckhandError(
        'unknown_session',
        `Session ${session.id} worked in another folder.`,
        'Choose one of this workspace.',
      );
    }
    if (isPaused(session.root, session.repository)) {
      throw new DeckhandError(
        'project_paused',
        'The user has paused the record of this project.',
        'Ask them to rewind it themselves.',
      );
    }
    const named = paths?.map((path) => confineEntry(root, path)) ?? (root === session.root ? undefined : [root]);
    const request = {
      session: session.id,
      turn,
      undo,
      files: named?.map((each) => relativePosix(session.root, each) || '.'),
    };
    const preview = await previewRewind(request, MAX_DIFF_LENGTH);
    const changed = preview.files.filter(changesFile).map(({ path }) => confineEntry(root, join(session.root, path)));
    if (dry_run || changed.length === 0) return answerOf(preview);

    refuseReadOnlyWorkspaces(root, changed);
    const title = `${undo ? 'Undo the rewind of' : 'Rewind'} session ${session.id} (${session.client}): ${session.title ?? ''}`;
    await context.authorize({ effect: 'guarded', detail: `${title}\n\n${rewindText(preview)}`, isAlwaysAsked: true });
    const by = { client: context.session.client.name(), caller: context.session.id };
    const done = await applyRewind(request, preview.fingerprint, by);
    if (done.change_id) context.linkChange(done.change_id);
    return { change_id: done.change_id, ...answerOf(done) };
  },
});
