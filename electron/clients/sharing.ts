import { siteKey } from '@shared/client-sites';
import type { Site } from '@shared/contract/clients';
import { type Draft, fileId } from './draft';
import type { Part } from './parts/part';
import type { Install } from './records';
import { partsAt } from './sites';

/** The other sites that are set up and rely on this very part: by a file that clients share, or by the user's links. */
export function sharersOf(site: Site, part: Part, draft: Draft): Install[] {
  return draft.installs().filter(({ site: other, choices }) => {
    if (siteKey(other) === siteKey(site)) return false;
    try {
      const { entry, hooks, instructions, listing } = partsAt(other);
      const needed = [entry, ...(choices.hooks ? hooks : []), ...(choices.instructions ? [instructions, listing] : [])];
      return needed.some((theirs) => theirs?.name === part.name && fileId(theirs.path) === fileId(part.path));
    } catch {
      // That client reports its own trouble, and must not hold this one up.
      return false;
    }
  });
}
