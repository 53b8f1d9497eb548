import { setTimeout as sleep } from 'node:timers/promises';
import { systemCodeOf } from '@shared/errors';
import { tryLock } from '@/platform/storage/process-lock';
import { noteProblem } from './checkpoint';
import { packStore } from './pack';
import { discardIndex, reindex, SETTLED_MS } from './reindex';
import { snapshot } from './snapshot';
import { findStore, keeperLock, type Store } from './store';

/** Does all that a hook has no time for: a long snapshot, git's index, and packing. */
export async function keepStore(root: string): Promise<void> {
  const first = findStore(root);
  const release = first && tryLock(keeperLock(first));
  if (!release) return;
  const current = (): Store => findStore(root) ?? first;
  try {
    await snapshot(first).catch((error: unknown) => {
      if (systemCodeOf(error) !== 'checkpoint_failed') throw error;
      discardIndex(first);
      return snapshot(current());
    });
    await sleep(Math.max(0, (current().looked_ms ?? 0) + SETTLED_MS - Date.now()));
    // A file that was too fresh to be judged by its time is so no longer.
    await snapshot(current());
    // Until the next try, a failure of these two only makes looks slower and the store larger.
    await reindex(current()).catch(() => {});
    await packStore(current()).catch(() => {});
    await snapshot(current());
  } catch (error) {
    // Any other failure may be this process's alone, and each hook reports its own.
    if (systemCodeOf(error) === 'checkout_too_large') noteProblem(first, error);
  } finally {
    release();
  }
}
