import { siteKey } from '@shared/client-sites';
import type { Site } from '@shared/contract/clients';
import { CLIENTS } from './catalog';
import { type Draft, fileId } from './draft';
import type { Part } from './parts/part';
import type { Install } from './records';
import { partsAt } from './sites';

/** A site that is set up. Its `choices` are missing if our record of it is. */
export type Sharer = Pick<Install, 'site'> & Partial<Install>;

/** The other sites that are set up and rely on this very part: by a file that clients share, or by the user's links. */
export function sharersOf(site: Site, part: Part, draft: Draft): Sharer[] {
  const recorded = draft.installs();
  const unrecorded = CLIENTS.filter(({ hooks }) => hooks)
    .map(({ id }): Sharer => ({ site: { id, scope: 'user' } }))
    .filter((other) => !draft.hasRecordOf(other.site));
  return [...recorded, ...unrecorded].filter(({ site: other, choices }: Sharer) => {
    if (siteKey(other) === siteKey(site)) return false;
    try {
      const { entry, hooks, instructions, listing } = partsAt(other);
      const needed = choices?.instructions === false ? [entry] : [entry, instructions, listing];
      const isSame = needed.some((theirs) => theirs?.name === part.name && fileId(theirs.path) === fileId(part.path));
      // Hooks name their client, so they show that it is set up where no record does.
      return isSame && (choices !== undefined || hooks.some((hook) => draft.read(hook)));
    } catch {
      // That client reports its own trouble, and must not hold this one up.
      return false;
    }
  });
}
