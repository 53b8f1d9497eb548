// Bare MCP clients, so that no library's overhead blurs the servers' own times.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';

const TOKEN = 'a-token-for-this-benchmark';

// Each running server has a listener that ends it with this process.
process.setMaxListeners(0);

function start([command, ...args], options) {
  const child = spawn(command, args, options);
  const stop = () => child.kill();
  process.on('exit', stop);
  const exited = once(child, 'exit').finally(() => process.off('exit', stop));
  return { child, exited };
}

/** `send` delivers one message, and gives the answer if it is a request. */
async function handshake(startedAt, send) {
  let lastId = 0;
  async function request(method, params = {}) {
    const { result, error } = await send({ jsonrpc: '2.0', id: ++lastId, method, params });
    if (error || result.isError) throw new Error(`${method}: ${error?.message ?? result.content[0].text}`);
    return result;
  }
  const clientInfo = { name: 'bench', version: '1' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  const initializeMs = performance.now() - startedAt;
  await send({ jsonrpc: '2.0', method: 'notifications/initialized' });
  const call = async (name, input = {}) => (await request('tools/call', { name, arguments: input })).content[0].text;
  const invoke = (tool_name, input) => call('invoke_tool', { tool_name, arguments: input });
  return { initializeMs, request, call, invoke };
}

export async function connect(command, options) {
  const startedAt = performance.now();
  const { child, exited } = start(command, { ...options, stdio: ['pipe', 'pipe', 'ignore'] });
  const waiting = new Map();
  createInterface({ input: child.stdout }).on('line', (line) => {
    const message = JSON.parse(line);
    if (!message.method) waiting.get(message.id)?.(message);
  });
  child.on('exit', () => waiting.forEach((answer) => answer({ error: { message: 'The server exited.' } })));
  const session = await handshake(startedAt, (message) => {
    child.stdin.write(`${JSON.stringify(message)}\n`);
    if (!message.id) return undefined;
    return new Promise((resolve) => waiting.set(message.id, resolve)).finally(() => waiting.delete(message.id));
  });
  return { ...session, pid: child.pid, close: () => child.stdin.end() && exited, kill: () => child.kill() && exited };
}

/** Starts one of our servers on a free loopback port. */
export async function connectOverHttp(command, options) {
  const startedAt = performance.now();
  const env = { ...options.env, HANDOVER_AUTH_TOKEN: TOKEN };
  const { child, exited } = start([...command, '--transport', 'http', '--port', '0'], { ...options, env });
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stderr }).on(
      'line',
      (line) => line.startsWith('Endpoint: ') && resolve(line.slice(10)),
    );
    child.on('exit', () => reject(new Error('The server exited.')));
  });
  const headers = {
    Authorization: `Bearer ${TOKEN}`,
    Accept: 'application/json, text/event-stream',
    'Content-Type': 'application/json',
  };
  const session = await handshake(startedAt, async (message) => {
    const [response] = await once(
      httpRequest(url, { method: 'POST', headers }).end(JSON.stringify(message)),
      'response',
    );
    headers['Mcp-Session-Id'] ??= response.headers['mcp-session-id'];
    const body = await text(response);
    return body && JSON.parse(body.slice(body.lastIndexOf('\ndata: ') + 1).replace(/^data: /, ''));
  });
  return { ...session, pid: child.pid, close: () => child.kill() && exited };
}
