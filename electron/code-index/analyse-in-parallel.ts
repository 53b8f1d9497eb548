import { availableParallelism } from 'node:os';
import { WorkerPool } from '@/platform/processes/worker-pool';
import type { Outcome } from './analyse-file';
import type { IndexWorker } from './index-worker.program';
import type { ListedFile } from './walk';

const BATCH_BYTES = 300_000;
const BATCH_FILES = 100;
const MAX_WORKERS = 4;
/** A thread has to load and warm up its own parsers, which less work than this does not repay. */
const BATCHES_PER_WORKER = 4;
/** So that no worker waits while this thread stores. */
const BATCHES_AT_A_TIME = 2;

/** Agents edit and search in runs, and a new thread takes a tenth of a second to load its grammars. */
const RESIDENT_IDLE_MS = 5 * 60_000;

let resident: WorkerPool<IndexWorker> | undefined;

/** For a process with other callers to answer, since one file can take seconds to parse. */
export function neverParseInThisThread(): void {
  resident ??= new WorkerPool('index-worker', { idleMs: RESIDENT_IDLE_MS });
}

async function analyseFew(root: string, files: ListedFile[]): Promise<Outcome[]> {
  if (resident) return resident.call('analyseFiles', root, files);
  return (await import('./analyse-file')).analyseFiles(root, files);
}

function batchesOf(files: ListedFile[]): ListedFile[][] {
  const batches: ListedFile[][] = [];
  let bytes = Infinity;
  for (const file of files) {
    if (bytes > BATCH_BYTES || batches.at(-1)?.length === BATCH_FILES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(file);
    bytes += file.size;
  }
  return batches;
}

/** Hands over each batch as it is done. A few files start no threads of their own. */
export async function analyseInParallel(
  root: string,
  files: ListedFile[],
  onBatch: (outcomes: Outcome[]) => void,
): Promise<void> {
  const batches = batchesOf(files);
  if (batches.length === 0) return;
  if (batches.length === 1) return onBatch(await analyseFew(root, files));

  const threads = Math.min(availableParallelism(), MAX_WORKERS, Math.ceil(batches.length / BATCHES_PER_WORKER));
  const workers = new WorkerPool<IndexWorker>('index-worker', { threads, callsPerThread: BATCHES_AT_A_TIME });
  async function feed(): Promise<void> {
    for (let batch; (batch = batches.shift());) onBatch(await workers.call('analyseFiles', root, batch));
  }
  try {
    await Promise.all(Array.from({ length: threads * BATCHES_AT_A_TIME }, feed));
  } finally {
    workers.close();
  }
}
