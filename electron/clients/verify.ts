import { homedir } from 'node:os';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { Handshake, Site } from '@shared/contract/clients';
import { DeckhandError, messageOf } from '@shared/errors';
import { maskSecrets } from '@shared/mask-secrets';
import { WorkspaceTokens } from '@/platform/secrets/workspace-tokens';
import { clientById } from './catalog';
import type { Launch } from './common/launch';
import { Draft } from './draft';
import { isTable } from './editors/editor';
import { launchIn, urlIn } from './entries';
import { handshake } from './mcp-client';
import { partsAt } from './sites';
import { clientStatus, REPAIR } from './status';

const BARE_PATH = process.platform === 'win32' ? `${process.env.SystemRoot}\\System32` : '/usr/bin:/bin';

async function timedHandshake(transport: Transport, failure: (cause: string) => DeckhandError): Promise<Handshake> {
  const startedAt = performance.now();
  try {
    const { tools } = await handshake(transport);
    return { tools, milliseconds: Math.round(performance.now() - startedAt) };
  } catch (error) {
    throw failure(messageOf(error));
  } finally {
    await transport.close();
  }
}

function overStdio(launch: Launch, { scope }: Site, path: string): Promise<Handshake> {
  // Inside WSL, only the full PATH leads to wsl.exe.
  const env = { ...(scope !== 'wsl' && { PATH: BARE_PATH }), ...launch.env };
  const transport = new StdioClientTransport({ ...launch, env, cwd: homedir(), stderr: 'pipe' });
  let stderr = '';
  transport.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-4000)));
  return timedHandshake(transport, (cause) => {
    const { text } = maskSecrets(/^\w*error\b.*/im.exec(stderr)?.[0] ?? cause);
    return new DeckhandError('CLIENT_HANDSHAKE_FAILED', `The command in ${path} did not answer: ${text}`, REPAIR);
  });
}

async function overHttp(url: string, root: string): Promise<Handshake> {
  const { value, keychainError } = await new WorkspaceTokens().get(root);
  if (keychainError) throw DeckhandError.from(keychainError);
  const requestInit = { headers: { Authorization: `Bearer ${value}` } };
  return timedHandshake(new StreamableHTTPClientTransport(new URL(url), { requestInit }) as Transport, (cause) => {
    const action = 'Turn HTTP mode on in the panel, or run `deckhand serve --transport http` in the workspace.';
    return new DeckhandError('CLIENT_HTTP_UNREACHABLE', `${url} did not answer: ${maskSecrets(cause).text}`, action);
  });
}

/** Does what the client would with the entry in its config, from the home folder and with a bare PATH. */
export async function verifyClient(site: Site): Promise<Handshake> {
  const { name, state, error, choices } = clientStatus(site);
  const client = clientById(site.id);
  const part = partsAt(site).entry;
  const entry = new Draft().read(part);
  const launch = launchIn(entry, client);
  // A command that a repository wrote is never run, and the token goes to no address but our own.
  if (error && (!launch || site.scope === 'project')) throw DeckhandError.from(error);
  if (isTable(entry) && (entry.enabled === false || entry.disabled === true)) {
    throw new DeckhandError('CLIENT_DISABLED', `Deckhand is switched off in ${part.path}.`, `Switch it on in ${name}.`);
  }
  if (state !== 'absent' && launch) return overStdio(launch, site, part.path);
  if (state !== 'absent' && choices.workspace) return overHttp(String(urlIn(entry, client)), choices.workspace);
  throw new DeckhandError(
    'CLIENT_NOT_CONFIGURED',
    `${name} is not connected.`,
    `Connect it in the panel, or with \`deckhand setup --client ${site.id}\`.`,
  );
}
