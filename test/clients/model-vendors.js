const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
const message = 'You have reached your usage limit.';

/**
 * Each vendor's wire format, by the end of the request's path. `events` streams a reply that says `say` and then calls
 * the tool `name`; either may be missing. `limit` goes with the 429 of a usage limit, which is not worth retrying.
 */
export const VENDORS = {
  '/messages': {
    events({ id, say, name, input }) {
      const blocks = [
        say && [
          { type: 'text', text: '' },
          { type: 'text_delta', text: say },
        ],
        name && [
          { type: 'tool_use', id, name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(input) },
        ],
      ];
      return [
        { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'm', content: [], usage } },
        ...blocks.filter(Boolean).flatMap(([content_block, delta], index) => [
          { type: 'content_block_start', index, content_block },
          { type: 'content_block_delta', index, delta },
          { type: 'content_block_stop', index },
        ]),
        { type: 'message_delta', delta: { stop_reason: name ? 'tool_use' : 'end_turn' }, usage },
        { type: 'message_stop' },
      ];
    },
    limit: { headers: { 'x-should-retry': 'false' }, error: { type: 'rate_limit_error', message } },
  },

  '/responses': {
    events({ id, say, name, input, ours }) {
      const call =
        typeof input === 'string'
          ? { type: 'custom_tool_call', input }
          : { type: 'function_call', arguments: JSON.stringify(input), ...(ours && { namespace: 'mcp__deckhand' }) };
      const items = [
        say && { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: say }] },
        name && { ...call, call_id: id, name },
      ];
      return [
        { type: 'response.created', response: { id } },
        ...items.filter(Boolean).map((item) => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { id, usage } },
      ];
    },
    limit: { error: { type: 'usage_limit_reached', message } },
  },

  '/chat/completions': {
    events({ id, say, name, input }) {
      const tool_calls = name && [
        { index: 0, id, type: 'function', function: { name, arguments: JSON.stringify(input) } },
      ];
      return [
        { id, choices: [{ index: 0, delta: { role: 'assistant', content: say, tool_calls } }] },
        { id, choices: [{ index: 0, delta: {}, finish_reason: name ? 'tool_calls' : 'stop' }] },
      ];
    },
    end: 'data: [DONE]\n\n',
    limit: {
      headers: { 'retry-after': '0' },
      error: { type: 'insufficient_quota', code: 'insufficient_quota', message },
    },
  },

  ':streamGenerateContent': {
    events({ say, name, input }) {
      const parts = [say && { text: say }, name && { functionCall: { name, args: input } }].filter(Boolean);
      return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
    },
    limit: {
      error: {
        code: 429,
        status: 'RESOURCE_EXHAUSTED',
        message,
        details: [
          { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'RequestsPerDay' }] },
        ],
      },
    },
  },
};
