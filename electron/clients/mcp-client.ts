import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { PANEL_CLIENT } from '@shared/agent-names';
import { VERSION } from '@shared/version';

const HANDSHAKE_TIMEOUT_MS = 20_000;

/** Connects as Deckhand itself and lists the tools, which proves that the server has loaded them. */
export async function handshake(transport: Transport): Promise<{ client: Client; tools: number }> {
  const client = new Client({ name: PANEL_CLIENT, version: VERSION });
  const options = { timeout: HANDSHAKE_TIMEOUT_MS };
  await client.connect(transport, options);
  return { client, tools: (await client.listTools(undefined, options)).tools.length };
}
