import { resolve } from 'node:path';
import { canBeSetUp, siteOf } from '@shared/contract/client-sites';
import type { ChangeRequest, Choices, ClientStatus, Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { parseServerNames } from '@shared/server-names';
import { CLIENTS, clientById } from '@/clients/catalog';
import { applyChange, holdsAnything, previewChanges } from '@/clients/changes';
import { wantedEntry } from '@/clients/entries';
import { followMovedProjects, isProjectGone } from '@/clients/moved-projects';
import { entryPart } from '@/clients/parts/entry-part';
import { choicesFor } from '@/clients/plan';
import { installs } from '@/clients/records';
import { clientStatus, clientStatuses } from '@/clients/status';
import { readSettings } from '@/platform/config/settings';
import { workspaceFolder } from '@/platform/config/workspaces';
import { enclosingProject } from '@/platform/project-files/project-roots';
import { print, printError } from '../terminal/output';
import { confirm } from '../terminal/prompt';
import { describePreview, requireSqlite } from './client-changes';

interface SetupOptions {
  client?: string[];
  yes?: boolean;
  dryRun?: boolean;
  scope?: 'user' | 'project';
  transport?: Choices['transport'];
  servers?: string;
  root?: string | false;
  hooks?: boolean;
  instructions?: boolean;
  wsl?: boolean;
  remove?: boolean;
  undo?: boolean;
  printConfig?: boolean;
}

/** The request for any client. With the project scope, `--root` names the project. */
function requestFrom(options: SetupOptions): Omit<ChangeRequest, 'id'> {
  const { root, transport, servers, hooks, instructions } = options;
  const scope = options.wsl ? 'wsl' : (options.scope ?? 'user');
  const folder = root === false ? null : root && workspaceFolder(root);
  const added = readSettings().workspaces.map((workspace) => workspace.root);
  const project = enclosingProject(process.cwd(), added);
  return {
    scope,
    action: options.undo ? 'undo' : options.remove ? 'disconnect' : 'connect',
    root: scope === 'project' ? (folder ?? workspaceFolder(project ?? '.')) : undefined,
    // Standing in a repository is too little to tie a client to it, unless it is a workspace.
    current: project && (transport === 'http' || added.includes(project)) ? project : undefined,
    choices: {
      transport,
      servers: servers === undefined ? undefined : parseServerNames(servers),
      hooks,
      instructions,
      workspace: scope === 'project' ? undefined : folder,
    },
  };
}

/** The sites to work on when no client is named. */
function everySite({ action, scope, root, choices }: Omit<ChangeRequest, 'id'>, isScopeNamed: boolean): Site[] {
  const statuses = clientStatuses();
  if (action === 'disconnect' && !isScopeNamed) return statuses.filter(holdsAnything);
  const isWanted = (status: ClientStatus): boolean => {
    if (action === 'connect') return status.detected || scope === 'wsl';
    const site = { id: status.id, scope, root };
    return action === 'undo' ? clientStatus(site).canUndo : holdsAnything(site);
  };
  return statuses
    .filter((status) => status.scope === 'user' && canBeSetUp(status, scope, choices?.transport) && isWanted(status))
    .map(({ id }) => ({ id, scope, root }));
}

function printConfig(request: ChangeRequest): void {
  const client = clientById(request.id);
  const entry = wantedEntry(client, request, choicesFor(request), undefined);
  print(entryPart(client, '').write('', entry).trimEnd());
}

function fail(error: unknown): void {
  printError(error);
  process.exitCode = 1;
}

async function apply(request: ChangeRequest, name: string, fingerprint: string): Promise<void> {
  const backup = applyChange(request, fingerprint);
  if (backup) print(`${name}: written. The backup is in ${backup}`);
  if (request.action === 'undo') print(`${name}: the latest change was taken back.`);
  if (request.action !== 'connect') return;
  try {
    const { tools, milliseconds } = await (await import('@/clients/verify')).verifyClient(request);
    requireSqlite();
    print(`${name}: connected. The server answered with ${tools} tools in ${milliseconds} ms.`);
  } catch (error) {
    // The HTTP server need not be running yet.
    if (!(error instanceof DeckhandError) || error.code !== 'CLIENT_HTTP_UNREACHABLE') throw error;
    print(`${name}: not checked. ${error.message}. ${error.action}`);
  }
}

/** Naming a project that has gone for removal says that nothing is left of it. Returns whether one was. */
function forgetGoneProject({ remove, scope, root, client, dryRun }: SetupOptions): boolean {
  if (!remove || scope !== 'project' || !root) return false;
  const gone = installs.all().filter(({ site }) => site.root === resolve(root) && isProjectGone(site));
  for (const { site } of gone.filter((install) => client?.includes(install.site.id) ?? true)) {
    if (!dryRun) applyChange({ ...site, action: 'forget' }, '');
    print(`${clientById(site.id).name}: ${site.root} has gone, and ${dryRun ? 'would be' : 'is'} forgotten.`);
  }
  return gone.length > 0;
}

export async function setup(options: SetupOptions): Promise<void> {
  if (forgetGoneProject(options)) return;
  followMovedProjects();
  const shared = requestFrom(options);
  const named = options.client && [...new Set(options.client)].map((id) => ({ ...shared, id: clientById(id).id }));
  if (options.printConfig) return (named ?? [{ ...shared, id: 'claude-code' }]).forEach(printConfig);

  const isScopeNamed = options.scope !== undefined || options.wsl === true;
  const requests = named ?? everySite(shared, isScopeNamed).map((site) => ({ ...shared, ...siteOf(site) }));
  if (requests.length === 0 && options.remove) return print('Deckhand is in no client.');
  if (requests.length === 0) {
    const message = options.undo ? 'No change is on record.' : 'No MCP client was found.';
    throw new DeckhandError(
      'NO_CLIENTS',
      message,
      `Name one with --client: ${CLIENTS.map(({ id }) => id).join(', ')}.`,
    );
  }

  const previews = previewChanges(requests);
  for (const preview of previews) {
    if (preview.error) fail(DeckhandError.from(preview.error));
    else print(describePreview(preview));
  }
  if (options.dryRun) return;
  const changesFiles = previews.some(({ files }) => files.length > 0);
  if (changesFiles && !options.yes && !(await confirm('Make these changes?'))) return;
  // Each `apply` writes before its first wait, so the writes keep their order while the handshakes overlap.
  await Promise.all(
    requests.map((request, index) => {
      const { name = '', fingerprint } = previews[index] ?? {};
      return fingerprint && apply(request, name, fingerprint).catch(fail);
    }),
  );
  if (shared.action === 'connect' && readSettings().workspaces.length === 0) {
    print('Agents can only read a project until you add it with `deckhand workspace add DIR`.');
  }
}
