import { setTimeout as sleep } from 'node:timers/promises';
import { DeckhandError, messageOf } from '@shared/errors';
import type { ImportResult, Project } from '@shared/memory';
import { type Checkout, ensureProject, identify, locate } from '../checkout';
import { refreshContextFiles } from '../context-file';
import { wasErased } from '../erasures';
import { knownCommits } from '../git-state';
import { insertHandoff } from '../insert';
import { insertProject, projectByKey, rememberFormerKey, selectProjects } from '../projects';
import { writing } from '../store';
import { KnownRecords } from './known-records';
import { type ImportRecord, parseRecord } from './records';
import { readRecords } from './sources';

export interface ImportOptions {
  /** Attaches a file of one project to the project in this folder. */
  path?: string | undefined;
  dryRun?: boolean | undefined;
  /** Also takes handoffs that were erased here. */
  restoreErased?: boolean | undefined;
}

/** Agents can save between two batches. An import that is cut short is finished by running it again. */
const BATCH_SIZE = 5000;
/** The longest that SQLite lets a waiting writer sleep between tries. */
const WRITER_TURN_MS = 100;

/** The checkout that a project without a remote means, if its folder is on this machine and still holds it. */
async function localCheckout(key: string, records: ImportRecord[], readOnly: boolean): Promise<Checkout | undefined> {
  if (!key.startsWith('path:')) return undefined;
  try {
    const place = locate(key.slice('path:'.length));
    const commits = [...new Set(records.flatMap(({ git_commit }) => git_commit ?? []))].slice(-100);
    const isSame = commits.length > 0 ? (await knownCommits(place.root, commits)).length > 0 : !place.repository;
    return isSame ? await identify(place, { readOnly }) : undefined;
  } catch (error) {
    if (error instanceof DeckhandError) return undefined;
    throw error;
  }
}

function storedProject(key: string): Project | undefined {
  return projectByKey(key) ?? selectProjects('WHERE id = (SELECT project_id FROM former_keys WHERE key = ?)', key)[0];
}

/** Stores, or in a dry run only counts, those of a project's records that are neither known nor erased. */
async function takeNew(
  projectId: number | undefined,
  records: ImportRecord[],
  { dryRun, restoreErased }: ImportOptions,
  result: ImportResult,
): Promise<void> {
  const localIds = new Map<number | null, number | undefined>([[0, 0]]);
  function insert(record: ImportRecord): number {
    if (dryRun || projectId === undefined) return 0;
    return insertHandoff({ ...record, project_id: projectId, based_on: localIds.get(record.based_on) ?? null });
  }
  function take(batch: ImportRecord[]): void {
    const known = new KnownRecords(projectId);
    for (const record of batch) {
      let id = known.idOf(record);
      if (id !== undefined) result.duplicates += 1;
      else if (!restoreErased && wasErased(record, projectId)) result.erased += 1;
      else {
        known.add(record, (id = insert(record)));
        result.imported += 1;
        result.redactions += record.redactions;
      }
      if (record.id) localIds.set(record.id, id);
    }
  }

  if (dryRun) return take(records);
  for (let start = 0; start < records.length; start += BATCH_SIZE) {
    if (start > 0) await sleep(WRITER_TURN_MS);
    writing(() => take(records.slice(start, start + BATCH_SIZE)));
  }
}

/** Reads a JSON Lines export or Handoff's `memory.db`. Nothing is stored until the whole file has been read. */
export async function importMemory(file: string, options: ImportOptions = {}): Promise<ImportResult> {
  const { path, dryRun = false, restoreErased } = options;
  const result: ImportResult = { imported: 0, duplicates: 0, erased: 0, redactions: 0, projects: [], problems: [] };
  const byKey = new Map<string, { project: ImportRecord['project']; records: ImportRecord[] }>();
  for await (const { at, value } of readRecords(file)) {
    try {
      const record = parseRecord(value);
      const group = byKey.get(record.project.key) ?? { project: record.project, records: [] };
      byKey.set(record.project.key, group);
      group.records.push(record);
    } catch (error) {
      result.problems.push({ at, message: messageOf(error) });
    }
  }
  if (path !== undefined && byKey.size > 1) {
    throw new DeckhandError(
      'invalid_import',
      `${file} holds ${byKey.size} projects, and only one can be attached to a folder.`,
      'Import it without --path, or export just that project.',
    );
  }

  for (const [key, { project: source, records }] of byKey) {
    records.sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
    const checkout = await (path === undefined
      ? localCheckout(key, records, dryRun)
      : identify(locate(path), { readOnly: dryRun }));
    const stored = (): Project | undefined => (checkout ? checkout.project : storedProject(key));
    // An erased project does not come back as an empty one either.
    if (!restoreErased && !stored() && records.every((record) => wasErased(record, undefined))) {
      result.erased += records.length;
      continue;
    }
    result.projects.push((stored() ?? checkout?.identity ?? source).key);
    if (dryRun) {
      await takeNew(stored()?.id, records, options, result);
      continue;
    }
    const project = writing(() => (checkout ? ensureProject(checkout) : (stored() ?? insertProject(source))));
    if (project.key !== key) rememberFormerKey(key, project.id);
    await takeNew(project.id, records, options, result);
    await refreshContextFiles(project.id);
  }
  return result;
}
