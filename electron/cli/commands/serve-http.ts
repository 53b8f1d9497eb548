import { watchFile } from 'node:fs';
import { DeckhandError } from '@shared/errors';
import { type HttpOverrides, httpOverridesSchema } from '@shared/http-schema';
import { describeIssues } from '@shared/validation';
import { requireAccepted } from '@/platform/config/config-trust';
import { resolveHttpOptions } from '@/platform/config/http-config';
import { readProjectConfig } from '@/platform/config/project-config';
import { settingsPath } from '@/platform/config/settings';
import { onStopSignal } from '@/platform/processes/children';
import { realFolder } from '@/platform/project-files/project-roots';
import { generateToken } from '@/platform/secrets/tokens';
import { chooseWorkspace } from '@/servers/host/choose-workspace';
import type { BearerAuth } from '@/servers/host/http/guards';
import type { ServerDefinition } from '@/servers/host/server-definition';
import type { Workspace } from '@/servers/host/session';
import type { ServeFlags } from './serve-flags';

const SETTINGS_POLL_MS = 500;

export function configuredTransport({ root = '.' }: ServeFlags): 'stdio' | 'http' {
  return readProjectConfig(realFolder(root)).serve.transport;
}

export function parseHttpFlags({ host, port, allowOrigin }: ServeFlags): HttpOverrides {
  const parsed = httpOverridesSchema.safeParse({ host, port, allowedOrigins: allowOrigin });
  if (parsed.success) return parsed.data;
  const problem = describeIssues(parsed.error, ([key]) =>
    key === 'allowedOrigins' ? '--allow-origin' : `--${String(key)}`,
  );
  throw new DeckhandError('INVALID_OPTION', problem, 'Correct that option.');
}

/** An added workspace has a token of its own, the one that the panel shows. */
async function keychainAuth({ root, added }: Workspace): Promise<BearerAuth | undefined> {
  if (!added) return undefined;
  const { WorkspaceTokens } = await import('@/platform/secrets/workspace-tokens');
  const tokens = new WorkspaceTokens();
  const { value, keychainError } = await tokens.get(root);
  if (keychainError) return void console.error(keychainError.message);
  const auth = { token: value, hint: 'Print the token with `deckhand workspace token DIR`.' };
  // A token that the user has replaced must stop working here too.
  watchFile(settingsPath(), { interval: SETTINGS_POLL_MS, persistent: false }, async () => {
    // The keychain may take long to give the new one.
    if (tokens.isOutdated(root)) auth.token = generateToken();
    auth.token = (await tokens.get(root)).value;
  });
  return auth;
}

export async function serveOverHttp(definition: ServerDefinition, flags: ServeFlags): Promise<void> {
  const overrides = parseHttpFlags(flags);
  const workspace = await chooseWorkspace({ definition, options: flags }, async () => []);
  const { root } = workspace;
  const config = readProjectConfig(root);
  const { options, sources } = resolveHttpOptions(overrides, config);

  const fromEnvironment = process.env.HANDOVER_AUTH_TOKEN?.trim();
  const token = fromEnvironment || config.serve.http.auth?.token;
  const auth = token ? { token } : definition.tokenOptional ? undefined : await keychainAuth(workspace);

  const { requireSafeBind, serveHttp } = await import('@/servers/host/http/server');
  requireSafeBind(definition, options.host, auth);
  if (sources.host === 'file') requireAccepted(root, config, 'serve.http.host');
  if (!definition.tokenOptional && !fromEnvironment && sources.allowedOrigins === 'file') {
    requireAccepted(root, config, 'serve.http.auth.token');
  }

  const endpoint = await serveHttp(definition, { ...flags, root }, { ...options, auth });
  onStopSignal(() => endpoint.close().finally(() => process.exit(0)));
}
