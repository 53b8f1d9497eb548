import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { siteKey, siteOf } from '@shared/contract/client-sites';
import type { Choices, ClientStatus, Site } from '@shared/contract/clients';
import type { ErrorCode } from '@shared/error-codes';
import { describeError } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { readSettings } from '@/platform/config/settings';
import { hasBackup } from './backups';
import { CLIENTS, clientById } from './catalog';
import { choicesAt, DEFAULT_CHOICES } from './choices';
import type { ClientDescription } from './common/client-description';
import { installsHooks } from './common/hooks-description';
import { isOnPath, thisMachine } from './common/machine';
import { Draft } from './draft';
import type { Table } from './editors/editor';
import { launchIn, leadsTo, urlIn } from './entries';
import { followMovedProjects, isProjectGone, requireProject } from './moved-projects';
import { installs } from './records';
import { sharersOf } from './sharing';
import { partsAt, scopesOf, type SiteParts } from './sites';
import { wishesFor } from './wishes';

export const REPAIR = 'Repair it in the panel, or run `deckhand doctor --fix`.';

const isAdded = (folder: string): boolean => readSettings().workspaces.some(({ root }) => root === folder);

type State = Pick<ClientStatus, 'state' | 'error'>;

function describeTarget(entry: unknown, client: ClientDescription): string {
  const launch = launchIn(entry, client);
  return maskSecrets(launch ? [launch.command, ...launch.args].join(' ') : String(urlIn(entry, client) ?? 'nothing'))
    .text;
}

function needsRepair(code: ErrorCode, message: string): State {
  return { state: code === 'CLIENT_MOVED' ? 'moved' : 'incomplete', error: { code, message, action: REPAIR } };
}

function entryState(site: Site, parts: SiteParts, choices: Choices, wanted: unknown, draft: Draft): State | undefined {
  const client = clientById(site.id);
  const { entry, formerEntry } = parts;
  if (formerEntry && draft.find(formerEntry) !== undefined) {
    return needsRepair('CLIENT_OUTDATED', `Its entry is in ${formerEntry.path}, and now belongs in ${entry.path}.`);
  }
  const found = draft.read(entry);
  if (found === undefined) return needsRepair('CLIENT_INCOMPLETE', `Deckhand's entry in ${entry.path} has gone.`);
  if (!leadsTo(found, client, site, choices)) {
    const { command = '', args = [] } = launchIn(found, client) ?? {};
    const gone = [command, args[0] ?? ''].find((path) => isAbsolute(path) && !existsSync(path));
    const message = gone
      ? `Its entry starts ${gone}, which has gone, as it may when Node or Deckhand is upgraded.`
      : `Its entry leads to ${describeTarget(found, client)}`;
    return needsRepair('CLIENT_MOVED', message);
  }
  const key = client.toolTimeout?.key;
  if (!key || isDeepStrictEqual((found as Table)[key], (wanted as Table)[key])) return undefined;
  return needsRepair('CLIENT_OUTDATED', 'Its entry lacks the timeout that keeps long commands from being cut off.');
}

/** Earlier versions installed a start and a stop hook at most. */
function predatesSessions(site: Site, { hooks }: SiteParts, draft: Draft): boolean {
  const added = hooks.filter(({ event }) => event !== 'session-start' && event !== 'stop');
  return !installs.get(siteKey(site))?.knowsSessions && added.every((part) => draft.read(part) === undefined);
}

function stateOf(site: Site, parts: SiteParts, choices: Choices, draft: Draft): State {
  const { workspace, transport } = choices;
  if (workspace && !(transport === 'http' ? isAdded(workspace) : existsSync(workspace))) {
    const action = `Choose another in the panel, or with \`deckhand setup --client ${site.id} --root DIR\`.`;
    const message = `Its workspace ${workspace} has been moved or removed.`;
    return { state: 'incomplete', error: { code: 'CLIENT_WORKSPACE_GONE', message, action } };
  }
  const [entryWish, ...wishes] = wishesFor(site, parts, choices, draft);
  const trouble = entryState(site, parts, choices, entryWish?.[1], draft);
  if (trouble) return trouble;
  // Instructions that the user put back after leaving them out are theirs.
  const [part] =
    wishes.find(
      ([each, value]) => (value !== undefined || each.key === 'hooks') && !isDeepStrictEqual(draft.read(each), value),
    ) ?? [];
  if (!part) return { state: 'configured' };
  if (part.key === 'hooks' && predatesSessions(site, parts, draft)) {
    return needsRepair('CLIENT_OUTDATED', `${part.path} lacks the hooks that record sessions and checkpoints.`);
  }
  const message =
    part.key === 'hooks'
      ? `Deckhand's hook in ${part.path} has ${draft.read(part) === undefined ? 'gone' : 'changed'}.`
      : `${clientById(site.id).name} does not get Deckhand's instructions from ${part.path}.`;
  return needsRepair('CLIENT_INCOMPLETE', message);
}

function hasOwnTraces({ markers, program }: ClientDescription): boolean {
  const machine = thisMachine();
  return markers(machine).some((path) => existsSync(path)) || (program !== undefined && isOnPath(machine, program));
}

/** A config shows that its client is there, unless it may have been made for another. */
function isInstalled(site: Site, { entry }: SiteParts, draft: Draft): boolean {
  const client = clientById(site.id);
  if (hasOwnTraces(client)) return true;
  return !client.borrowsConfig && existsSync(entry.path) && sharersOf(site, entry, draft).length === 0;
}

/** Worked out from the files each time, since clients and people change them behind our back. */
export function clientStatus(site: Site, draft = new Draft()): ClientStatus {
  const client = clientById(site.id);
  const status: ClientStatus = {
    ...siteOf(site),
    name: client.name,
    detected: !isProjectGone(site),
    state: 'absent',
    choices: DEFAULT_CHOICES,
    offers: {
      scopes: scopesOf(client),
      http: client.http !== undefined,
      hooks: installsHooks(client.hooks),
      instructions: false,
    },
    canUndo: hasBackup(site),
  };
  try {
    requireProject(site);
    const parts = partsAt(site);
    status.configPath = parts.entry.path;
    status.offers.instructions = parts.instructions !== undefined;
    const choices = choicesAt(site, parts, draft);
    if (choices) return { ...status, choices, ...stateOf(site, parts, choices, draft) };
    return { ...status, detected: isInstalled(site, parts, draft) };
  } catch (error) {
    const detected =
      status.detected && (!client.borrowsConfig || hasOwnTraces(client) || !!installs.get(siteKey(site)));
    return { ...status, detected, state: 'unreadable', error: describeError(error) };
  }
}

/** Every client's user scope, and each other site that is set up; installed clients first. */
export function clientStatuses(): ClientStatus[] {
  followMovedProjects();
  const others = installs.all().flatMap(({ site }) => (site.scope === 'user' ? [] : site));
  const sites = CLIENTS.flatMap(({ id }): Site[] => [
    { id, scope: 'user' },
    ...others.filter((site) => site.id === id),
  ]);
  const draft = new Draft();
  return sites.map((site) => clientStatus(site, draft)).toSorted((a, b) => Number(b.detected) - Number(a.detected));
}
