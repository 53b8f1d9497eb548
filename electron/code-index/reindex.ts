import { isUnwritable } from '@shared/errors';
import type { JobProgress } from '@shared/jobs';
import { VERSION } from '@shared/version';
import { readProjectConfig } from '@/platform/config/project-config';
import { rootId } from '@/platform/project-files/project-roots';
import { withLock } from '@/platform/storage/process-lock';
import { type Database, sql } from '@/platform/storage/sqlite';
import { isDamagedDatabase } from '@/platform/storage/sqlite-file';
import type { Outcome } from './analyse-file';
import { analyseInParallel } from './analyse-in-parallel';
import { FACTS_VERSION } from './facts';
import { indexLock } from './index-files';
import { dropIndexInMemory, indexInMemory, indexStatus, storedIndex, toBlob } from './index-store';
import { type SkippedFile, skippedFiles } from './queries';
import { listTouched } from './touched-files';
import { listIndexable } from './walk';

/** Ends each stored stamp, so that what another version analysed counts as changed. */
export const RECIPE = `/${VERSION}/${FACTS_VERSION}`;

export interface IndexingResult {
  files: number;
  updated: number;
  removed: number;
  skipped: SkippedFile[];
}

export interface ReindexOptions {
  force?: boolean | undefined;
  /** All the paths that have changed since `index` was last up to date, which can spare a look at the rest. */
  since?: { index: Database; touched: Set<string> } | undefined;
  /** Called once no other run is in the way. */
  onStart?: (() => void) | undefined;
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: JobProgress) => void) | undefined;
}

function store(index: Database, outcome: Outcome): void {
  const { path, stamp, type, size } = outcome.file;
  sql(index, 'DELETE FROM files WHERE path = ?').run(path);
  const skipped = 'skipped' in outcome ? outcome.skipped : null;
  const insertFile = sql(index, 'INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)');
  const notUtf8 = Number('analysis' in outcome && outcome.analysis.notUtf8);
  const id = insertFile.run(path, stamp + RECIPE, type, size, skipped, notUtf8).lastInsertRowid;
  if ('skipped' in outcome) return;

  const { language, lines, syntaxErrors, doc, links, facts, names, symbols, postings, chunks } = outcome.analysis;
  sql(index, 'INSERT INTO details VALUES (?, ?, ?, ?, ?, ?, ?)').run(
    id,
    language,
    lines,
    syntaxErrors,
    doc,
    links,
    facts,
  );
  sql(index, 'INSERT INTO outlines VALUES (?, ?, ?)').run(id, names, symbols);
  sql(index, 'INSERT INTO postings VALUES (?, ?, ?)').run(id, toBlob(postings.lengths), toBlob(postings.entries));
  const insertChunk = sql(index, 'INSERT INTO chunks VALUES (?, ?, ?, ?, ?, ?, ?)');
  for (const [position, { section, startLine, endLine, summary, text }] of chunks.entries()) {
    insertChunk.run(id, position, section, startLine, endLine, summary, text);
  }
}

async function listAll(root: string, index: Database) {
  const listing = await listIndexable(root, readProjectConfig(root));
  return { ...listing, stamps: new Map(sql<[string, string]>(index, 'SELECT path, stamp FROM files').raw().all()) };
}

async function update(root: string, index: Database, { force, since, signal, onProgress }: ReindexOptions) {
  const { files, stamps, unreadable } =
    (since?.index === index && listTouched(root, index, since.touched)) || (await listAll(root, index));
  const changed = files.filter(({ path, stamp }) => force || stamps.get(path) !== stamp + RECIPE);
  for (const { path } of files) stamps.delete(path);

  let done = 0;
  let updated = 0;
  await analyseInParallel(root, changed, (outcomes) => {
    signal?.throwIfAborted();
    index.transaction(() => outcomes.forEach((outcome) => store(index, outcome))).immediate();
    done += outcomes.length;
    updated += outcomes.filter((outcome) => 'analysis' in outcome).length;
    onProgress?.({ percent: (100 * done) / changed.length, summary: `Indexed ${done} of ${changed.length} files.` });
  });
  const complete = index.transaction(() => {
    for (const path of stamps.keys()) {
      sql(index, 'DELETE FROM files WHERE path = ?').run(path);
      sql(index, 'DELETE FROM vectors WHERE path = ?').run(path);
    }
    if (unreadable) sql(index, 'DELETE FROM unlisted').run();
    for (const { path, reason } of unreadable ?? []) sql(index, 'INSERT INTO unlisted VALUES (?, ?)').run(path, reason);
    sql(index, 'REPLACE INTO completed_runs VALUES (1, ?)').run(new Date().toISOString());
  });
  complete.immediate();
  return { updated, removed: stamps.size };
}

/** Brings the stored index up to date with the files, vectors aside. Each file's rows change in one step. */
export function reindex(root: string, options: ReindexOptions = {}): Promise<IndexingResult> {
  async function updateStored(): Promise<IndexingResult> {
    const index = storedIndex(root);
    const counts = await update(root, index, options);
    if (index !== storedIndex(root)) return updateStored();
    dropIndexInMemory(root);
    return { files: indexStatus(root)?.files ?? 0, ...counts, skipped: skippedFiles(root) };
  }
  async function updateOrRebuild(): Promise<IndexingResult> {
    options.onStart?.();
    try {
      return await updateStored();
    } catch (error) {
      if (!isDamagedDatabase(error)) throw error;
      return updateStored();
    }
  }
  return withLock(indexLock(rootId(root)), updateOrRebuild, options.signal);
}

/** `reindex` for a reader, whom a full or read-only data folder must not stop. */
export async function reindexForReading(
  root: string,
  onStart: () => void,
  since?: ReindexOptions['since'],
): Promise<void> {
  try {
    await reindex(root, { onStart, since });
  } catch (error) {
    if (!isUnwritable(error)) throw error;
    onStart();
    await update(root, indexInMemory(root), {});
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
