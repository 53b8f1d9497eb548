import { siteKey } from '@shared/contract/client-sites';
import type { Choices, Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { SERVER_NAMES } from '@shared/server-names';
import { clientById } from './catalog';
import { serveChoicesOf } from './common/launch';
import type { Draft } from './draft';
import { launchIn, leadsTo, urlIn } from './entries';
import type { Part } from './parts/part';
import { installs } from './records';
import { sharersOf } from './sharing';
import { partsAt, type SiteParts } from './sites';

export const DEFAULT_CHOICES: Choices = {
  transport: 'stdio',
  servers: [...SERVER_NAMES],
  hooks: true,
  instructions: true,
  workspace: null,
};

function isThere(part: Part | undefined, draft: Draft): boolean {
  try {
    return part !== undefined && draft.read(part) !== undefined;
  } catch {
    return false;
  }
}

/** The entry that the client uses. */
export function entryAt({ files, entry, formerEntry }: SiteParts, draft: Draft): unknown {
  const former = formerEntry && draft.find(formerEntry);
  return draft.read(entry) ?? (former && files.formerConfig?.convert(former));
}

const entryChoices = ({ transport, servers, workspace }: Choices): Partial<Choices> => ({
  transport,
  servers,
  workspace,
});

/** Clients that share an entry share what it says, whichever of them it was last written for. */
function withSharedChoices(site: Site, own: Choices, parts: SiteParts, draft: Draft): Choices {
  const theirs = sharersOf(site, parts.entry, draft).flatMap(({ choices }) =>
    choices ? { ...own, ...entryChoices(choices) } : [],
  );
  if (theirs.length === 0) return own;
  return [own, ...theirs].find((choices) => suits(draft.read(parts.entry), site, choices)) ?? own;
}

/** Whether `entry` serves the client at `site` as chosen. It does not if no entry could. */
export function suits(entry: unknown, site: Site, choices: Choices): boolean {
  try {
    return leadsTo(entry, clientById(site.id), site, choices);
  } catch (error) {
    if (error instanceof DeckhandError) return false;
    throw error;
  }
}

/** Without a record: whether the entry is there for this client, and not only for one that shares its config. */
function hasOwnEntry(site: Site, parts: SiteParts, draft: Draft): boolean {
  if (isThere(parts.formerEntry, draft)) return true;
  if (clientById(site.id).borrowsConfig || draft.read(parts.entry) === undefined) return false;
  return sharersOf(site, parts.entry, draft).length === 0;
}

/** What is set up at a site, or undefined if nothing is. The entry beats our record, since people edit it. */
export function choicesAt(site: Site, parts: SiteParts, draft: Draft): Choices | undefined {
  const entry = entryAt(parts, draft);
  const record = installs.get(siteKey(site));
  const recorded = record && withSharedChoices(site, record.choices, parts, draft);
  // An entry that came with a repository is not the user's choice.
  if (site.scope === 'project') return recorded;
  const hooks = parts.hooks.some((part) => isThere(part, draft));
  if (!recorded && !hooks && !hasOwnEntry(site, parts, draft)) return undefined;
  const choices = recorded ?? { ...DEFAULT_CHOICES, hooks, instructions: isThere(parts.instructions, draft) };
  const client = clientById(site.id);
  const launch = launchIn(entry, client);
  if (!launch) return urlIn(entry, client) && choices.workspace ? { ...choices, transport: 'http' } : choices;
  const { servers, root = null } = serveChoicesOf(launch);
  return { ...choices, transport: 'stdio', servers: [...servers], workspace: root };
}

/** For a client that joins another's entry, which should stay as that one has it. */
export function entryChoicesOfSharer(site: Site, parts: SiteParts, draft: Draft): Partial<Choices> | undefined {
  const [sharer] = sharersOf(site, parts.entry, draft);
  const choices = sharer && (choicesAt(sharer.site, partsAt(sharer.site), draft) ?? sharer.choices);
  return choices && entryChoices(choices);
}
