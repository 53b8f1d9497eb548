// Usage: node mock-model.js LOG SCRIPT COMMAND...
// Runs COMMAND beside a model API that speaks four vendors' formats and appends each request to LOG.
// It starts inside the client's network namespace, where the port is always free.
//
// SCRIPT is a JSON list of replies. After the last, the model answers "Done." A reply has any of:
//   say       words, which end the turn unless a call follows
//   tool      the name of a tool to call with `input`; one of Deckhand's if `ours` is set
//   killWhen  a file. Once it exists, COMMAND is killed and the file is removed
//   fault     "kill" kills COMMAND, "limit" refuses this request and all later ones, "busy" only this one
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { VENDORS } from './model-vendors.js';

const [log, script, command, ...args] = process.argv.slice(2);
const replies = JSON.parse(script);
const isUnscripted = replies.length === 0;
const searchedFor = new Set();
let client;

/** The next reply, with the name under which the client offers its tool. */
function nextReply({ input = [], tools = input.flatMap((item) => item.tools ?? []), text: wanted }) {
  const [reply] = replies;
  if (reply?.fault === 'limit') return reply;
  // Clients also ask for titles and the like, and then offer no tools or want JSON.
  if (!reply || tools.length === 0 || wanted?.format) return { say: 'Done.' };
  if (!reply.tool) return replies.shift();

  const offered = JSON.stringify(tools);
  const name = new RegExp(`"name":"(${reply.ours ? '\\w*deckhand[-_]+' : ''}${reply.tool})"`).exec(offered)?.[1];
  if (!name && offered.includes('"ToolSearch"') && !searchedFor.has(reply.tool)) {
    // Claude Code loads some tools only when the model asks for them.
    searchedFor.add(reply.tool);
    return { name: 'ToolSearch', input: { query: `select:${reply.ours ? 'mcp__deckhand__' : ''}${reply.tool}` } };
  }
  if (!name && offered.includes('"name":"exec"')) {
    // Codex has its current models call tools from a script.
    const call = `tools.${reply.ours ? 'mcp__deckhand__' : ''}${reply.tool}(${JSON.stringify(reply.input)})`;
    return { ...replies.shift(), name: 'exec', input: `text(await ${call});` };
  }
  return { ...replies.shift(), name: name ?? reply.tool };
}

async function killWhenThere(file) {
  while (!existsSync(file)) await sleep(50);
  client.on('exit', () => rmSync(file)).kill('SIGKILL');
}

createServer(async (request, response) => {
  const body = await text(request);
  const ending = Object.keys(VENDORS).find((candidate) => request.url.split('?')[0].endsWith(candidate));
  if (!ending) return response.writeHead(404).end();
  appendFileSync(log, `${JSON.stringify({ receivedAt: Date.now(), ...JSON.parse(body) })}\n`);
  // Stands in for an edit by the agent, which the stop hook should notice.
  if (isUnscripted && !existsSync('edited.txt')) writeFileSync('edited.txt', 'new');

  const vendor = VENDORS[ending];
  const reply = nextReply(JSON.parse(body));
  if (reply.fault === 'kill') return client.kill('SIGKILL');
  if (reply.fault) {
    const { headers, error } = reply.fault === 'limit' ? vendor.limit : { error: { message: 'Slow down.' } };
    return response.writeHead(429, { 'content-type': 'application/json', ...headers }).end(JSON.stringify({ error }));
  }
  if (reply.killWhen) void killWhenThere(reply.killWhen);
  const events = vendor
    .events({ ...reply, id: `call_${process.hrtime.bigint()}` })
    .map((event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join('') + (vendor.end ?? ''));
}).listen(8123, '127.0.0.1', () => {
  client = spawn(command, args, { stdio: 'inherit' });
  process.on('SIGTERM', () => client.kill());
  client.on('exit', (code) => setImmediate(() => process.exit(code ?? 1)));
});
