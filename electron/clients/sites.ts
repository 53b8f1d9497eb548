import { existsSync, realpathSync } from 'node:fs';
import type { Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { ancestors, isInside } from '@/platform/files/paths';
import { realFolder } from '@/platform/project-files/project-roots';
import { clientById } from './catalog';
import type { ClientDescription, ClientFiles, InstructionsFile } from './common/client-description';
import { HOOK_EVENTS, type HookEvent } from './common/launch';
import { entryPart } from './parts/entry-part';
import { hookPart } from './parts/hook-part';
import { instructionsPart } from './parts/instructions-part';
import { listingPart } from './parts/listing-part';
import type { Part } from './parts/part';
import { pluginPart } from './parts/plugin-part';
import { filesAt, hidingFile, instructionsInUse } from './site-files';

/** A plugin has no `event`: it serves them all. */
export type HookPart = Part & { event?: HookEvent };

/** Everything that Deckhand may put into a client at one site. */
export interface SiteParts {
  files: ClientFiles;
  entry: Part;
  /** In a config that the client is giving up. */
  formerEntry: Part | undefined;
  /** One for each event that the client has, or its plugin. */
  hooks: HookPart[];
  instructions: Part<string> | undefined;
  /** What makes the client load the instructions, where it does not by itself. */
  listing: Part<true> | undefined;
  /** In files that the client does not read now, but may have when it was set up. */
  unused: Record<'entries' | 'hooks' | 'instructions', Part[]>;
}

export function scopesOf(client: ClientDescription): Site['scope'][] {
  const inWsl = client.throughWsl && process.env.WSL_DISTRO_NAME;
  return ['user', ...(client.project ? ['project' as const] : []), ...(inWsl ? ['wsl' as const] : [])];
}

function leavesProject(root: string, path: string): string | undefined {
  const existing = [...ancestors(path)].find((candidate) => existsSync(candidate)) ?? root;
  return isInside(root, realpathSync.native(existing)) ? undefined : existing;
}

/** A repository's links are not the user's, so none may lead a write out of it. */
function confine(parts: SiteParts, root: string): SiteParts {
  const link = usedParts(parts)
    .map(({ path }) => leavesProject(root, path))
    .find(Boolean);
  if (link) {
    throw new DeckhandError(
      'CLIENT_CONFIG_OUTSIDE',
      `${link} links out of the project.`,
      'Use the user scope instead.',
    );
  }
  const inside = (some: Part[]): Part[] => some.filter(({ path }) => !leavesProject(root, path));
  const { entries, hooks, instructions } = parts.unused;
  return {
    ...parts,
    formerEntry: parts.formerEntry && inside([parts.formerEntry])[0],
    unused: { entries: inside(entries), hooks: inside(hooks), instructions: inside(instructions) },
  };
}

function hookParts({ id, hooks }: ClientDescription, { hooks: path }: ClientFiles): HookPart[] {
  if (hooks?.plugin && path) return [pluginPart(id, path)];
  if (!hooks?.file || !path) return [];
  const { file, events } = hooks;
  return HOOK_EVENTS.flatMap((event) => (events[event] ? { ...hookPart(id, file, path, events[event]), event } : []));
}

function formerEntryPart(client: ClientDescription, { formerConfig }: ClientFiles): Part | undefined {
  return formerConfig && entryPart({ ...client, serversKey: formerConfig.serversKey }, formerConfig.path);
}

function listingOf(
  client: ClientDescription,
  { config }: ClientFiles,
  file?: InstructionsFile,
): Part<true> | undefined {
  return file?.listed && listingPart(client, config, file.listed.key, file.listed.item);
}

/** Every place for instructions among `files`, whichever is in use. */
function instructionParts(client: ClientDescription, files: ClientFiles): Part[] {
  return [files.instructions ?? []].flat().flatMap((file) => {
    const hiding = hidingFile(file);
    return [instructionsPart(file), hiding && instructionsPart(hiding), listingOf(client, files, file)].flatMap(
      (part) => part ?? [],
    );
  });
}

export function partsAt(site: Site): SiteParts {
  const client = clientById(site.id);
  const places = filesAt(client, site);
  const [files] = places;
  const instructions = instructionsInUse(files);
  const used = {
    entry: entryPart(client, files.config),
    formerEntry: formerEntryPart(client, files),
    hooks: hookParts(client, files),
    instructions: instructions && instructionsPart(instructions),
    listing: listingOf(client, files, instructions),
  };
  const seen = new Set(Object.values(used).flatMap((parts) => [parts ?? []].flat().map(labelOf)));
  const unseen = (partsIn: (place: ClientFiles) => Part[]): Part[] =>
    places.flatMap(partsIn).filter((part) => !seen.has(labelOf(part)) && seen.add(labelOf(part)));
  const unused = {
    entries: unseen((place) => [entryPart(client, place.config), formerEntryPart(client, place) ?? []].flat()),
    hooks: unseen((place) => hookParts(client, place)),
    instructions: unseen((place) => instructionParts(client, place)),
  };
  const parts = { files, ...used, unused };
  return site.scope === 'project' ? confine(parts, realFolder(site.root ?? '.')) : parts;
}

const labelOf = ({ name, path }: Part): string => `${name} in ${path}`;

export function usedParts({ entry, hooks, instructions, listing }: SiteParts): Part[] {
  return [entry, ...hooks, instructions, listing].flatMap((part) => part ?? []);
}

export function allParts(parts: SiteParts): Part[] {
  return [...usedParts(parts), parts.formerEntry ?? [], ...Object.values(parts.unused)].flat();
}
