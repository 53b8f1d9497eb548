import { siteKey } from '@shared/contract/client-sites';
import type { Site } from '@shared/contract/clients';
import { CLIENTS } from './catalog';
import { installsHooks } from './common/hooks-description';
import type { Draft } from './draft';
import type { Part } from './parts/part';
import type { Install } from './records';
import { partsAt, type SiteParts } from './sites';

/** A site that is set up. Its `choices` are missing if our record of it is. */
export type Sharer = Pick<Install, 'site'> & Partial<Install>;

/** Each site is asked about every other, so a draft looks each one's files up once. */
const knownParts = new WeakMap<Draft, Map<string, SiteParts>>();

function partsOf(site: Site, draft: Draft): SiteParts {
  const known = knownParts.get(draft) ?? new Map<string, SiteParts>();
  const parts = known.get(siteKey(site)) ?? partsAt(site);
  knownParts.set(draft, known.set(siteKey(site), parts));
  return parts;
}

/** The other sites that are set up and rely on this very part: by a file that clients share, or by the user's links. */
export function sharersOf(site: Site, part: Part, draft: Draft): Sharer[] {
  const unrecorded = CLIENTS.filter(({ hooks }) => installsHooks(hooks))
    .map(({ id }): Sharer => ({ site: { id, scope: 'user' } }))
    .filter((other) => !draft.hasRecordOf(other.site));
  const isSame = (theirs: Part | undefined): boolean =>
    theirs?.name === part.name && draft.idOf(theirs.path) === draft.idOf(part.path);
  return [...draft.installs(), ...unrecorded].filter(({ site: other, choices }: Sharer) => {
    if (siteKey(other) === siteKey(site)) return false;
    try {
      const { entry, hooks, instructions, listing } = partsOf(other, draft);
      const needed = choices?.instructions === false ? [entry] : [entry, instructions, listing];
      // Hooks name their client, so they show that it is set up where no record does.
      return needed.some(isSame) && (choices !== undefined || hooks.some((hook) => draft.read(hook)));
    } catch {
      // That client reports its own trouble, and must not hold this one up.
      return false;
    }
  });
}
