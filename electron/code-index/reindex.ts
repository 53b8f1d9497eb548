import { isUnwritable } from '@shared/errors';
import type { JobProgress } from '@shared/jobs';
import { readProjectConfig } from '@/platform/config/project-config';
import { rootId } from '@/platform/project-files/project-roots';
import { withLock } from '@/platform/storage/process-lock';
import { type Database, sql } from '@/platform/storage/sqlite';
import { isDamagedDatabase } from '@/platform/storage/sqlite-file';
import { isTestPath } from '@/platform/text/test-paths';
import { analyseInParallel } from './analyse-in-parallel';
import { indexLock } from './index-files';
import { dropIndexInMemory, indexInMemory, indexStatus, storedIndex } from './index-store';
import { type SkippedFile, skippedFiles } from './queries';
import { RECIPE, storeOutcome } from './store-outcome';
import { listTouched } from './touched-files';
import { type ListedFile, listIndexable } from './walk';

export interface IndexingCounts {
  updated: number;
  removed: number;
}

export interface IndexingResult extends IndexingCounts {
  files: number;
  skipped: SkippedFile[];
}

export interface ReindexOptions {
  force?: boolean | undefined;
  /** In place of this process's `HANDOVER_OUTPUT`. */
  output?: string | undefined;
  /** All the paths that have changed since `index` was last up to date, which can spare a look at the rest. */
  since?: { index: Database; touched: Set<string> } | undefined;
  /** Called once no other run is in the way. */
  onStart?: (() => void) | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: JobProgress) => void) | undefined;
}

/** A search that cannot wait for the end is best served by the code that the tests are about. */
function testsLast(files: ListedFile[]): ListedFile[] {
  const tests = new Set(files.filter(({ path }) => isTestPath(path)));
  return [...files.filter((file) => !tests.has(file)), ...tests];
}

async function listAll(root: string, index: Database, output: string | undefined) {
  const listing = await listIndexable(root, readProjectConfig(root, output));
  return { ...listing, stamps: new Map(sql<[string, string]>(index, 'SELECT path, stamp FROM files').raw().all()) };
}

async function update(root: string, index: Database, { force, output, since, signal, onProgress }: ReindexOptions) {
  const touched = since?.index === index && listTouched(root, index, since.touched);
  const { files, stamps, unreadable } = touched || (await listAll(root, index, output));
  const changed = files.filter(({ path, stamp }) => force || stamps.get(path) !== stamp + RECIPE);
  for (const { path } of files) stamps.delete(path);

  let done = 0;
  let updated = 0;
  function noteProgress(): void {
    if (touched || done === changed.length) return;
    const progress = sql(index, 'REPLACE INTO progress (id, done, total) VALUES (1, ?, ?)');
    progress.run(files.length - changed.length + done, files.length);
  }
  noteProgress();
  await analyseInParallel(root, testsLast(changed), (outcomes) => {
    signal?.throwIfAborted();
    done += outcomes.length;
    const storeBatch = index.transaction(() => {
      for (const outcome of outcomes) storeOutcome(index, outcome);
      noteProgress();
    });
    storeBatch.immediate();
    updated += outcomes.filter((outcome) => 'analysis' in outcome).length;
    onProgress?.({ percent: (100 * done) / changed.length, summary: `Indexed ${done} of ${changed.length} files.` });
  });
  const complete = index.transaction(() => {
    for (const path of stamps.keys()) {
      sql(index, 'DELETE FROM files WHERE path = ?').run(path);
      sql(index, 'DELETE FROM vectors WHERE path = ?').run(path);
    }
    sql(index, 'DELETE FROM progress').run();
    if (unreadable) sql(index, 'DELETE FROM unlisted').run();
    for (const { path, reason } of unreadable ?? [])
      sql(index, 'INSERT INTO unlisted (path, reason) VALUES (?, ?)').run(path, reason);
    sql(index, 'REPLACE INTO completed_runs (id, at) VALUES (1, ?)').run(new Date().toISOString());
  });
  complete.immediate();
  return { updated, removed: stamps.size };
}

function updateStored(root: string, options: ReindexOptions): Promise<IndexingCounts> {
  async function attempt(): Promise<IndexingCounts> {
    const index = storedIndex(root);
    const counts = await update(root, index, options);
    if (index !== storedIndex(root)) return attempt();
    dropIndexInMemory(root);
    return counts;
  }
  function updateOrRebuild(): Promise<IndexingCounts> {
    options.onStart?.();
    return attempt().catch((error: unknown) => (isDamagedDatabase(error) ? attempt() : Promise.reject(error)));
  }
  return withLock(indexLock(rootId(root)), updateOrRebuild, options.signal);
}

export const resultOf = (root: string, counts: IndexingCounts): IndexingResult => ({
  files: indexStatus(root)?.files ?? 0,
  ...counts,
  skipped: skippedFiles(root),
});

/** Brings the stored index up to date with the files, vectors aside. Each file's rows change in one step. */
export async function reindex(root: string, options: ReindexOptions = {}): Promise<IndexingResult> {
  return resultOf(root, await updateStored(root, options));
}

/** `reindex` for a reader, whom a full or read-only data folder must not stop. */
export async function reindexForReading(root: string, options: ReindexOptions): Promise<IndexingCounts> {
  try {
    return await updateStored(root, options);
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    options.onStart?.();
    return update(root, indexInMemory(root), options);
  }
}

/** Runs `read`; if that meets damage, which an update does not always touch, rebuilds the index and runs it again. */
export async function withSoundIndex<Result>(root: string, read: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (!isDamagedDatabase(error)) throw error;
    await reindex(root);
    return read();
  }
}

export function describeIndexing({ files, updated, removed }: IndexingResult): string {
  return `Indexed ${files} ${files === 1 ? 'file' : 'files'} (${updated} updated, ${removed} removed).`;
}
