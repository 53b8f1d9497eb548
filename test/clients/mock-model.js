// Usage: node mock-model.js LOG CALLS COMMAND...
// Runs COMMAND beside a model API that speaks four vendors' formats and appends each request to LOG.
// The model makes each of CALLS, a JSON list of [Deckhand's tool, input], in a turn of its own, then answers "Done."
// It starts inside the client's network namespace, where the port is always free.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const [log, script, command, ...args] = process.argv.slice(2);
const calls = JSON.parse(script);
const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

/** The events of one reply, by the end of the request's path. Without a call, the reply is text. */
const REPLIES = {
  '/messages': (call) => [
    {
      type: 'message_start',
      message: { id: call?.id ?? 'm', type: 'message', role: 'assistant', model: 'm', content: [], usage },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: call
        ? { type: 'tool_use', id: call.id, name: call.offeredAs, input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: call ? { type: 'input_json_delta', partial_json: call.json } : { type: 'text_delta', text: 'Done.' },
    },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ],
  '/responses': (call) => [
    { type: 'response.created', response: { id: 'r' } },
    {
      type: 'response.output_item.done',
      item: call
        ? { type: 'function_call', call_id: call.id, namespace: 'mcp__deckhand', name: call.tool, arguments: call.json }
        : { type: 'message', id: 'm', role: 'assistant', content: [{ type: 'output_text', text: 'Done.' }] },
    },
    { type: 'response.completed', response: { id: 'r', usage } },
  ],
  '/chat/completions': (call) => {
    const tool_calls = call && [
      { index: 0, id: call.id, type: 'function', function: { name: call.offeredAs, arguments: call.json } },
    ];
    return [
      {
        id: 'c',
        choices: [{ index: 0, delta: { role: 'assistant', ...(call ? { tool_calls } : { content: 'Done.' }) } }],
      },
      { id: 'c', choices: [{ index: 0, delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }] },
    ];
  },
  ':streamGenerateContent': (call) => {
    const part = call ? { functionCall: { name: call.offeredAs, args: call.input } } : { text: 'Done.' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

/** Clients also ask for titles and the like, and offer no tools then. */
function nextCall({ tools = [] }) {
  const offered = JSON.stringify(tools);
  if (calls.length === 0) return undefined;
  if (!offered.includes('invoke_tool')) {
    // Claude Code loads a server's tools when the model asks for them.
    const names = new Set(['invoke_tool', ...calls.map(([tool]) => tool)]);
    const json = JSON.stringify({ query: `select:${[...names].map((name) => `mcp__deckhand__${name}`)}` });
    return offered.includes('"ToolSearch"') ? { id: `search_${Date.now()}`, offeredAs: 'ToolSearch', json } : undefined;
  }
  const [tool, input] = calls.shift();
  const offeredAs = new RegExp(`"name":"(\\w*deckhand[-_]+${tool})"`).exec(offered)?.[1];
  return { id: `call_${calls.length}`, tool, offeredAs, input, json: JSON.stringify(input) };
}

createServer(async (request, response) => {
  const body = await text(request);
  const ending = Object.keys(REPLIES).find((candidate) => request.url.split('?')[0].endsWith(candidate));
  if (!ending) return response.writeHead(404).end();
  appendFileSync(log, `${JSON.stringify({ receivedAt: Date.now(), ...JSON.parse(body) })}\n`);
  // Stands in for an edit by the agent, which the stop hook should notice.
  if (!existsSync('edited.txt')) writeFileSync('edited.txt', 'new');
  const events = REPLIES[ending](nextCall(JSON.parse(body))).map(
    (event) => `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`,
  );
  if (ending === '/chat/completions') events.push('data: [DONE]\n\n');
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.join(''));
}).listen(8123, '127.0.0.1', () => {
  spawn(command, args, { stdio: 'inherit' }).on('exit', (code) => process.exit(code ?? 1));
});
