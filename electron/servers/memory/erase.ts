import { memoryDatabase } from '@/history/handoffs/database';
import { eraseSessions } from '@/history/sessions/erase';
import { overwriteRemains } from '@/platform/storage/remains';
import { refreshContextFiles, removeContextFiles } from './context-file';
import { type Erasure, erasuresOf, rememberErasures } from './erasures';
import { sessionsOfProject } from './project-sessions';
import { type HandoffRow, statement, writing } from './store';
import { requireHandoff } from './timeline';

// Only the command line and the panel call these. No tool does, so memory is append-only for agents.

function destroy(remove: () => void): string[] {
  memoryDatabase().pragma('secure_delete = ON');
  writing(() => {
    remove();
    // The index only marks words as deleted until its segments are merged.
    statement("INSERT INTO handoff_words (handoff_words) VALUES ('optimize')").run();
  });
  return overwriteRemains(memoryDatabase());
}

/** Erases one handoff for good. Returns warnings about copies of its text that remain. */
export async function eraseHandoff(id: number): Promise<string[]> {
  const { project_id } = requireHandoff(id);
  const row = statement<HandoffRow>('SELECT * FROM handoffs WHERE id = ?').get(id) as HandoffRow;
  const { summary, stack } = row;
  const warnings = destroy(() => {
    statement('DELETE FROM handoffs WHERE id = ?').run(id);
    // So that importing an old export does not bring it back.
    rememberErasures(erasuresOf(row));
  });
  for (const [field, text] of Object.entries({ summary, stack })) {
    const { copies, newest } = statement(
      `SELECT count(*) AS copies, max(id) AS newest FROM handoffs WHERE project_id = ? AND ${field} = ?`,
    ).get(project_id, text) as { copies: number; newest: number };
    if (text && copies) warnings.push(`Other handoffs have the same ${field}: ${copies}, the newest #${newest}.`);
  }
  return [...warnings, ...(await refreshContextFiles(project_id))];
}

/** Gives, at each call, the erasures for those of a project's handoffs that it has not yet seen. */
function erasureReader(projectId: number): () => Erasure[] {
  let lastId = 0;
  return () => {
    const rows = statement<HandoffRow>('SELECT * FROM handoffs WHERE +project_id = ? AND id > ? ORDER BY id');
    const erasures: Erasure[] = [];
    for (const row of rows.iterate(projectId, lastId)) {
      erasures.push(...erasuresOf(row));
      lastId = row.id;
    }
    return erasures;
  };
}

/** Erases a project with all its handoffs and sessions for good. Returns warnings about copies that remain. */
export async function purgeProject(projectId: number): Promise<string[]> {
  const warnings = [...(await removeContextFiles(projectId)), ...(await eraseSessions(sessionsOfProject(projectId)))];
  const readErasures = erasureReader(projectId);
  // Most of the reading is done before the lock is taken, so that other projects' saves do not wait for it.
  const erasures = readErasures();
  const remains = destroy(() => {
    rememberErasures(erasures.concat(readErasures()));
    statement('DELETE FROM projects WHERE id = ?').run(projectId);
  });
  return [...warnings, ...remains];
}
