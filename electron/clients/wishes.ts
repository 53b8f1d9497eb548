import { siteKey } from '@shared/client-sites';
import type { Choices, Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { SERVER_NAMES } from '@shared/server-names';
import { clientById } from './catalog';
import type { HooksDescription } from './client-description';
import type { Draft } from './draft';
import type { Table } from './editors/editor';
import { launchIn, leadsTo, urlIn, wantedEntry } from './entries';
import type { Wish } from './file-edits';
import { HOOK_EVENTS, type HookEvent, hookLaunch, serveChoicesOf } from './launch';
import { INSTRUCTIONS } from './parts/instructions-part';
import type { Part } from './parts/part';
import { commandLine } from './quoting';
import { installs } from './records';
import { sharersOf } from './sharing';
import { allParts, partsAt, type SiteParts } from './sites';

export const DEFAULT_CHOICES: Choices = {
  transport: 'stdio',
  servers: [...SERVER_NAMES],
  hooks: true,
  instructions: true,
  workspace: null,
};

/** The user's changes to our handler stay, apart from its command. */
function wantedHandler(site: Site, hooks: HooksDescription, event: HookEvent, existing: Table | undefined): Table {
  const shell = process.platform === 'win32' ? 'powershell' : 'sh';
  const line = commandLine(hookLaunch(site.id, event), shell);
  const handler = hooks.handler(line, shell);
  const command = Object.entries(handler).filter(([, value]) => value === line);
  return site.scope === 'project' ? handler : { ...handler, ...existing, ...Object.fromEntries(command) };
}

function isThere(part: Part | undefined, draft: Draft): boolean {
  try {
    return part !== undefined && draft.read(part) !== undefined;
  } catch {
    return false;
  }
}

/** The entry that the client uses. One from a former config is respelt: Copilot's files write `${env:NAME}` as `${NAME}`. */
function entryAt({ entry, formerEntry }: SiteParts, draft: Draft): unknown {
  const former = formerEntry && draft.find(formerEntry);
  return draft.read(entry) ?? (former && JSON.parse(JSON.stringify(former).replaceAll('${env:', '${')));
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
  const launch = launchIn(entry);
  if (!launch) return urlIn(entry) && choices.workspace ? { ...choices, transport: 'http' } : choices;
  const { servers, root = null } = serveChoicesOf(launch);
  return { ...choices, transport: 'stdio', servers: [...servers], workspace: root };
}

/** For a client that joins another's entry, which should stay as that one has it. */
export function entryChoicesOfSharer(site: Site, parts: SiteParts, draft: Draft): Partial<Choices> | undefined {
  const [sharer] = sharersOf(site, parts.entry, draft);
  const choices = sharer && (choicesAt(sharer.site, partsAt(sharer.site), draft) ?? sharer.choices);
  return choices && entryChoices(choices);
}

const removals = (parts: (Part | undefined)[]): Wish[] => parts.flatMap((part) => (part ? [[part, undefined]] : []));

function setUpWishes(site: Site, parts: SiteParts, choices: Choices, draft: Draft): Wish[] {
  const client = clientById(site.id);
  const { hasTimeout } = installs.get(siteKey(site)) ?? {};
  const wishes: Wish[] = [
    [parts.entry, wantedEntry(client, site, choices, entryAt(parts, draft), hasTimeout)],
    ...removals([parts.formerEntry]),
  ];
  // The hooks ask for `memory_save`, which a client without that server could not call.
  const hooks = choices.hooks && choices.servers.includes('memory') ? client.hooks : undefined;
  for (const [index, event] of HOOK_EVENTS.entries()) {
    const part = parts.hooks[index];
    if (part) wishes.push([part, hooks && wantedHandler(site, hooks, event, draft.read(part))]);
  }
  if (!hooks) wishes.push(...removals(parts.unused.hooks));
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
