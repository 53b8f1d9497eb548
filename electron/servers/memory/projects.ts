import { DeckhandError } from '@shared/errors';
import type { Project, ProjectSummary } from '@shared/memory';
import { statement } from './store';

type Row<Shape> = Omit<Shape, 'paused'> & { paused: number };

/** `clause` follows `FROM projects`. */
export function selectProjects(clause: string, ...values: unknown[]): Project[] {
  const rows = statement<Row<Project>>(`SELECT projects.* FROM projects ${clause}`).all(...values);
  return rows.map((row) => ({ ...row, paused: row.paused === 1 }));
}

export function projectByKey(key: string): Project | undefined {
  return selectProjects('WHERE key = ?', key)[0];
}

export function requireProject(idOrKey: number | string): Project {
  const project = typeof idOrKey === 'string' ? projectByKey(idOrKey) : selectProjects('WHERE id = ?', idOrKey)[0];
  if (project) return project;
  throw new DeckhandError('unknown_project', `Memory has no project ${idOrKey}.`, '`handoff list` shows the projects.');
}

/** Its folder, if a repository of it was seen there. An import names folders of other machines, or any at all. */
export function localRoot(projectId: number): string | undefined {
  const seenHere = 'root IN (SELECT folder FROM repositories WHERE project_id = projects.id)';
  return selectProjects(`WHERE id = ? AND ${seenHere}`, projectId)[0]?.root;
}

export function isRepositoryOf(projectId: number, stamp: string): boolean {
  return statement('SELECT 1 FROM repositories WHERE project_id = ? AND stamp = ?').get(projectId, stamp) !== undefined;
}

/** Most recently saved first. */
export function listProjects(): ProjectSummary[] {
  const rows = statement<Row<ProjectSummary>>(
    `SELECT *, (SELECT count(*) FROM handoffs WHERE project_id = projects.id) AS handoffs,
       (SELECT created_at FROM handoffs WHERE project_id = projects.id ORDER BY position DESC LIMIT 1) AS last_saved_at
     FROM projects ORDER BY last_saved_at DESC, name`,
  ).all();
  return rows.map((row) => ({ ...row, paused: row.paused === 1 }));
}

export function insertProject({ key, name, root }: Pick<Project, 'key' | 'name' | 'root'>): Project {
  const insert = statement('INSERT INTO projects (key, name, root) VALUES (?, ?, ?)');
  const { lastInsertRowid } = insert.run(key, name, root);
  return { id: Number(lastInsertRowid), key, name, root, paused: false };
}

/** Lets an import that still uses `key` find the project. */
export function rememberFormerKey(key: string, projectId: number): void {
  statement('REPLACE INTO former_keys (key, project_id) VALUES (?, ?)').run(key, projectId);
}

/** Call it inside `writing`. */
export function mergeProject(from: Project, into: Project): void {
  for (const table of ['handoffs', 'repositories', 'former_keys', 'context_files', 'erasures']) {
    statement(`UPDATE ${table} SET project_id = ? WHERE project_id = ?`).run(into.id, from.id);
  }
  statement('DELETE FROM projects WHERE id = ?').run(from.id);
  rememberFormerKey(from.key, into.id);
  if (from.paused) statement('UPDATE projects SET paused = 1 WHERE id = ?').run(into.id);
}
