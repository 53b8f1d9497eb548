import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { siteKey } from '@shared/client-sites';
import type { Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { ancestors, isInside } from '@/platform/paths';
import { realFolder } from '@/platform/project-roots';
import { clientById } from './catalog';
import type { ClientDescription, ClientFiles, InstructionsFile } from './client-description';
import type { Table } from './editors/editor';
import { pathInUse, thisMachine, windowsHost } from './machine';
import { entryPart } from './parts/entry-part';
import { hookPart } from './parts/hook-part';
import { instructionsPart } from './parts/instructions-part';
import { listingPart } from './parts/listing-part';
import type { Part } from './parts/part';
import { installs } from './records';

/** Everything that Deckhand may put into a client at one site. */
export interface SiteParts {
  files: ClientFiles;
  entry: Part;
  /** In a config that the client is giving up. */
  formerEntry: Part | undefined;
  /** In the order of `HOOK_EVENTS`; none if the client has no hooks. */
  hooks: Part<Table>[];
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

/** The files in use, then others that the client could have been set up with. */
function filesAt(client: ClientDescription, site: Site): [ClientFiles, ...ClientFiles[]] {
  const { scope, root = '.' } = site;
  const earlier = installs.get(siteKey(site))?.places ?? [];
  if (scope === 'user') return [client.user(thisMachine()), ...earlier];
  if (scope === 'wsl' && client.throughWsl) return [client.user(windowsHost().machine), ...earlier];
  if (scope === 'wsl' || !client.project) {
    throw new DeckhandError(
      'CLIENT_UNSUPPORTED',
      `${client.name} has no ${scope} scope.`,
      'Use the user scope instead.',
    );
  }
  const { config, otherConfig = config, formerConfig, hooks, instructions = [] } = client.project;
  const folder = realFolder(root);
  const placed = <File extends { path: string }>(file: File): File => ({ ...file, path: join(folder, file.path) });
  const configs = [join(folder, config), join(folder, otherConfig)] as const;
  const files = {
    config: pathInUse(...configs),
    instructions: [instructions].flat().map(placed),
    ...(formerConfig && { formerConfig: placed(formerConfig) }),
    ...(hooks && { hooks: join(folder, hooks) }),
  };
  return [files, { ...files, config: configs[1] }];
}

const hidingFile = ({ path, hiddenBy }: InstructionsFile): InstructionsFile | undefined =>
  hiddenBy ? { path: join(dirname(path), hiddenBy) } : undefined;

const hasText = (path: string): boolean =>
  Boolean(statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path, 'utf8').trim());

function instructionsInUse({ instructions = [] }: ClientFiles): InstructionsFile | undefined {
  for (const file of [instructions].flat()) {
    const hiding = hidingFile(file);
    if (hiding && hasText(hiding.path)) return hiding;
    if (!file.onlyIfPresent || existsSync(file.path)) return file;
  }
  return undefined;
}

function hookParts({ id, hooks }: ClientDescription, { hooks: path }: ClientFiles): Part<Table>[] {
  return hooks && path ? hooks.events.map((event) => hookPart(id, hooks, path, event)) : [];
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
