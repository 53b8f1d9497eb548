import { setImmediate } from 'node:timers/promises';
import { serveCalls } from '@/platform/processes/worker-pool';
import { analyseFiles, type Outcome } from './analyse-file';
import type { ListedFile } from './walk';

let earlier: Promise<unknown> = Promise.resolve();

/** Each batch is sent back before the next begins, so that one is stored while the other is parsed. */
function analyseInTurn(root: string, files: ListedFile[]): Promise<Outcome[]> {
  const outcomes = earlier.then(() => analyseFiles(root, files));
  earlier = Promise.allSettled([outcomes]).then(() => setImmediate());
  return outcomes;
}

export type IndexWorker = { analyseFiles: typeof analyseInTurn };

serveCalls({ analyseFiles: analyseInTurn });
