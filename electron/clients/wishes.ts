import { siteKey } from '@shared/contract/client-sites';
import type { Choices, Site } from '@shared/contract/clients';
import { clientById } from './catalog';
import { entryAt } from './choices';
import type { Draft } from './draft';
import { wantedEntry } from './entries';
import type { Wish } from './file-edits';
import { INSTRUCTIONS } from './parts/instructions-part';
import type { Part } from './parts/part';
import { installs } from './records';
import { sharersOf } from './sharing';
import { allParts, type SiteParts } from './sites';
import { wantedHook } from './wanted-hooks';

const removals = (parts: (Part | undefined)[]): Wish[] => parts.flatMap((part) => (part ? [[part, undefined]] : []));

function setUpWishes(site: Site, parts: SiteParts, choices: Choices, draft: Draft): Wish[] {
  const client = clientById(site.id);
  const { hasTimeout } = installs.get(siteKey(site)) ?? {};
  const wishes: Wish[] = [
    [parts.entry, wantedEntry(client, site, choices, entryAt(parts, draft), hasTimeout)],
    ...removals([parts.formerEntry]),
  ];
  for (const part of parts.hooks)
    wishes.push([part, choices.hooks ? wantedHook(site, choices, part, draft.read(part)) : undefined]);
  if (!choices.hooks) wishes.push(...removals(parts.unused.hooks));
  if (!choices.instructions)
    return [...wishes, ...removals([parts.instructions, parts.listing, ...parts.unused.instructions])];
  // They are the user's to reword.
  if (parts.instructions) wishes.push([parts.instructions, draft.read(parts.instructions) || INSTRUCTIONS]);
  if (parts.listing) wishes.push([parts.listing, true]);
  return wishes;
}

/** The value that each part should have, the entry first. With no `choices`, each should go. */
export function wishesFor(site: Site, parts: SiteParts, choices: Choices | undefined, draft: Draft): Wish[] {
  const wishes = choices ? setUpWishes(site, parts, choices, draft) : removals(allParts(parts));
  // A broken file that holds nothing of ours, and is not to, is no obstacle.
  return wishes.filter(([part, value]) => {
    if (value !== undefined) return true;
    const found = part === parts.entry ? draft.read(part) : draft.find(part);
    return found !== undefined && sharersOf(site, part, draft).length === 0;
  });
}
