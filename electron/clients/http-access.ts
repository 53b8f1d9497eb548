import { DeckhandError } from '@shared/errors';
import { baseUrl, reachableUrl } from '@shared/http-options';
import { requireAccepted } from '@/platform/config/config-trust';
import { resolveHttpOptions } from '@/platform/config/http-config';
import { readProjectConfig } from '@/platform/config/project-config';
import { requireWorkspace } from '@/platform/config/workspaces';
import type { HttpAccess } from './common/client-description';
import { headersLaunch } from './common/launch';
import { commandLine } from './common/quoting';

export const TOKEN_VARIABLE = 'DECKHAND_TOKEN';

/** How a client reaches a workspace's HTTP server. */
export function httpAccess(path: string): HttpAccess {
  const { root, http } = requireWorkspace(path);
  const config = readProjectConfig(root);
  const { options, sources } = resolveHttpOptions(http, config);
  // The token goes to this host, so a repository cannot choose it unasked.
  if (sources.host === 'file') requireAccepted(root, config, 'serve.http.host');
  if (options.port === 0) {
    throw new DeckhandError(
      'HTTP_PORT_NOT_FIXED',
      `The HTTP port of ${root} changes on each start.`,
      'Give it a fixed port.',
    );
  }
  return {
    url: reachableUrl(baseUrl(options.host, options.port)) + options.path,
    headersCommand: commandLine(headersLaunch(root), process.platform === 'win32' ? 'cmd' : 'sh'),
    tokenVariable: TOKEN_VARIABLE,
  };
}
