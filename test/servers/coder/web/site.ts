import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { PhotonImage } from '@cf-wasm/photon/node';
import { onTestFinished } from 'vitest';
import type { Agent } from '../../../support/mcp';
import { coder } from '../commands/coder';

/** A loopback server. A string route is an HTML page. It counts connections, so a refusal can be shown to send nothing. */
export async function site(routes: Record<string, string | RequestListener> = {}) {
  const seen = { connections: 0, upgrades: 0, requests: [] as string[] };
  const server = createServer((request, response) => {
    seen.requests.push(request.url!);
    const route = routes[new URL(request.url!, 'http://site').pathname];
    if (typeof route === 'function') return route(request, response);
    response.writeHead(route === undefined ? 404 : 200, { 'Content-Type': 'text/html' }).end(route ?? 'Nothing here');
  });
  server.on('connection', () => (seen.connections += 1));
  server.on('upgrade', (_request, socket) => {
    seen.upgrades += 1;
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const { port } = server.address() as any;
  return { url: `http://127.0.0.1:${port}`, port, seen, routes, close };
}

export const reply =
  (body: string | Buffer, headers = {}, status = 200): RequestListener =>
  (_request, response) =>
    void response.writeHead(status, headers).end(body);

export const redirect = (Location: string) => reply('', { Location }, 302);

export const endless: RequestListener = (_request, response) => {
  const chunk = Buffer.alloc(1 << 20, 'a ');
  response.writeHead(200, { 'Content-Type': 'text/plain' }).on('drain', () => response.write(chunk));
  response.write(chunk);
};

/** The coder server, for a user who has allowed `origin`. */
export async function coderAllowing(origin: string, options = {}) {
  const agent = await coder({}, options);
  await agent.box.run(['deckhand', 'web', 'allow', origin]);
  return agent;
}

/** A tool's answer, with the image that came beside it decoded. */
export async function withPicture({ client }: Pick<Agent, 'client'>, tool_name: string, input: object) {
  const { content }: any = await client.callTool({ name: 'invoke_tool', arguments: { tool_name, arguments: input } });
  const answer = JSON.parse(content[0].text);
  if (!answer.ok) throw new Error(content[0].text);
  const bytes = Buffer.from(content[1].data, 'base64');
  const image = PhotonImage.new_from_byteslice(bytes);
  const [width, height, pixels] = [image.get_width(), image.get_height(), image.get_raw_pixels()];
  const at = (x: number, y: number) => [...pixels.subarray((y * width + x) * 4).subarray(0, 3)];
  return { answer, bytes, mimeType: content[1].mimeType, size: [width, height], at };
}
