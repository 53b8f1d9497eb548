import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Choices, Site } from '@shared/contract/clients';
import { DeckhandError } from '@shared/errors';
import { SERVER_NAMES } from '@shared/server-names';
import type { ClientDescription } from './common/client-description';
import { type Launch, serveChoicesOf, serverLaunch, throughWsl } from './common/launch';
import { windowsHost } from './common/machine';
import { isTable, type Table } from './editors/editor';
import { httpAccess } from './http-access';
import { timeoutFor } from './tool-timeout';

const launchSchema = z.object({
  command: z.string(),
  args: z.array(z.string()),
  env: z.record(z.string(), z.coerce.string()),
});

/** A client with a key of its own may read the usual one too. */
const fieldOf = (entry: Table, { entryKeys }: ClientDescription, field: 'command' | 'env' | 'url'): unknown =>
  entry[field] ?? entry[entryKeys?.[field] ?? field];

export function launchIn(entry: unknown, client: ClientDescription): Required<Launch> | undefined {
  if (!isTable(entry)) return undefined;
  const [command, ...args] = [fieldOf(entry, client, 'command'), entry.args ?? []].flat();
  return launchSchema.safeParse({ command, args, env: fieldOf(entry, client, 'env') ?? {} }).data;
}

export function urlIn(entry: unknown, client: ClientDescription): unknown {
  return isTable(entry) ? fieldOf(entry, client, 'url') : undefined;
}

function httpEntry(client: ClientDescription, { workspace, servers }: Choices): Table {
  if (!client.http) {
    const message = `${client.name} cannot use HTTP without the token being written into its config.`;
    throw new DeckhandError('CLIENT_UNSUPPORTED', message, 'Use stdio instead.');
  }
  if (servers.length < SERVER_NAMES.length) {
    throw new DeckhandError(
      'INVALID_OPTION',
      'HTTP always offers all three servers.',
      'Use stdio to choose among them.',
    );
  }
  if (workspace) return client.http(httpAccess(workspace));
  throw new DeckhandError(
    'INVALID_OPTION',
    'HTTP serves one workspace, and none was chosen.',
    'Name one with --root DIR.',
  );
}

/** The keys that we write for either transport. */
function ownKeys({ stdio, http }: ClientDescription): string[] {
  const blank = { url: '', headersCommand: '', tokenVariable: '' };
  return Object.keys({ ...stdio({ command: '', args: [], env: {} }), ...http?.(blank) });
}

/** What the user added to an earlier entry stays; what a repository put there does not. */
function connection(client: ClientDescription, { scope }: Site, choices: Choices, existing: unknown): Table {
  const isUsers =
    isTable(existing) &&
    scope !== 'project' &&
    (urlIn(existing, client) !== undefined) === (choices.transport === 'http');
  const earlier = isUsers ? existing : {};
  const kept = Object.fromEntries(Object.entries(earlier).filter(([key]) => !ownKeys(client).includes(key)));
  if (choices.transport === 'http') return { ...client.entryDefaults, ...httpEntry(client, choices), ...kept };

  const launch = serverLaunch({
    ...serveChoicesOf(launchIn(earlier, client) ?? { command: '', args: [] }),
    servers: SERVER_NAMES.filter((name) => choices.servers.includes(name)),
    root: choices.workspace ?? undefined,
  });
  const entry = client.stdio(scope === 'wsl' ? throughWsl(launch, windowsHost().distribution) : launch);
  return { ...client.entryDefaults, ...entry, ...kept };
}

/** The entry to write. `hasTimeout` is from the site's record. */
export function wantedEntry(
  client: ClientDescription,
  site: Site,
  choices: Choices,
  existing: unknown,
  hasTimeout = false,
): Table {
  return { ...connection(client, site, choices, existing), ...timeoutFor(client.toolTimeout, existing, hasTimeout) };
}

/** Whether `entry` leads where one written for these choices would, whatever its timeout. */
export function leadsTo(entry: unknown, client: ClientDescription, site: Site, choices: Choices): boolean {
  if (!isTable(entry)) return false;
  const wanted = connection(client, site, choices, entry);
  // Clients add and drop defaults when they rewrite their config, so of the user's own entry the command counts.
  const launch = site.scope !== 'project' && launchIn(entry, client);
  if (launch) return isDeepStrictEqual(launch, launchIn(wanted, client));
  const anyTimeout = timeoutFor(client.toolTimeout, undefined, false);
  return isDeepStrictEqual({ ...entry, ...anyTimeout }, { ...wanted, ...anyTimeout });
}
