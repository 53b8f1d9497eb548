import { messageOf } from '@shared/errors';
import { isInScope } from './scan';
import { snapshot } from './snapshot';
import { findStore } from './store';

/** Notes what the user has just had Deckhand do to `paths`, or a session at work there would have done it. Never throws. */
export async function disown(root: string, paths: string[]): Promise<void> {
  try {
    const store = findStore(root);
    if (store) await snapshot(store, { paths: paths.filter((path) => isInScope(store, path)), isUnclaimed: true });
  } catch (error) {
    console.error(`The change is made, but no checkpoint could be taken after it: ${messageOf(error)}`);
  }
}
