import type { Readable, Writable } from 'node:stream';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type HttpOptions, reachableUrl } from '@shared/http-options';
import { connectChild } from '@/platform/processes/child-rpc';
import { spawnProgram } from '@/platform/processes/children';
import type { ServerCalls } from '../children/messages';
import type { Supervised } from '../children/supervisor';

const spawn = () => spawnProgram('server-child');

/** The MCP client loads while the child starts, and so stays out of the panel's own start. */
const handshake = async (transport: Transport) => (await import('@/clients/mcp-client')).handshake(transport);

export function stdioChild(root: string): Supervised<Client> {
  return {
    spawn,
    async connect(child) {
      const [{ StdioServerTransport }] = await Promise.all([
        import('@modelcontextprotocol/sdk/server/stdio.js'),
        connectChild<ServerCalls>(child).call('serveStdio', root),
      ]);
      // The SDK's client transport would spawn a child of its own. This one is the same framing on given pipes.
      const transport = new StdioServerTransport(child.stdout as Readable, child.stdin as Writable);
      child.once('exit', () => transport.close());
      return (await handshake(transport)).client;
    },
  };
}

/** The connection is the endpoint's URL. */
export function httpChild(root: string, options: HttpOptions, token: string): Supervised<string> {
  return {
    spawn,
    async connect(child) {
      const url = await connectChild<ServerCalls>(child).call('serveHttp', root, options, token);
      const { StreamableHTTPClientTransport } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js');
      const transport = new StreamableHTTPClientTransport(new URL(reachableUrl(url)), {
        requestInit: { headers: { Authorization: `Bearer ${token}` } },
      });
      const { client } = await handshake(transport);
      await transport.terminateSession();
      await client.close();
      return url;
    },
  };
}
