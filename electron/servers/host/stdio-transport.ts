import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, JSONRPCMessageSchema, type RequestId, RequestIdSchema } from '@modelcontextprotocol/sdk/types.js';
import { parseJson } from '@/platform/text/strings';
import { messageLines } from './message-lines';

const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

/** The SDK's own transport drops batches, answers nothing that it cannot read, and ends at a message that is too long. */
export function stdioTransport(): Transport {
  const transport: Transport = {
    async start() {
      const lines = messageLines(MAX_MESSAGE_BYTES, receive, (id) =>
        refuse(id, ErrorCode.InvalidRequest, 'The message is over 16 MiB. Send it in smaller parts.'),
      );
      process.stdin.on('data', lines.write).once('end', lines.end);
    },
    send: async (message) => void process.stdout.write(`${JSON.stringify(message)}\n`),
    async close() {
      process.stdin.pause();
      transport.onclose?.();
    },
  };

  function refuse(id: RequestId | undefined, code: number, message: string): void {
    console.error(message);
    void transport.send({ jsonrpc: '2.0', id, error: { code, message } });
  }

  function receive(line: string): void {
    // This also takes off the byte order mark that PowerShell and .NET write first.
    const text = line.trim();
    if (!text) return;
    const json = parseJson(text);
    if (json === undefined) return refuse(undefined, ErrorCode.ParseError, 'A line on stdin is not valid JSON.');
    // Revision 2025-03-26 has batches. Their answers may go back one by one.
    for (const item of [json].flat()) {
      const { data: message } = JSONRPCMessageSchema.safeParse(item);
      if (message) transport.onmessage?.(message);
      else refuseInvalid(Object(item));
    }
  }

  function refuseInvalid({ id, method }: { id?: unknown; method?: unknown }): void {
    const message = 'A message on stdin is not valid JSON-RPC 2.0.';
    // Only a request may be answered.
    if (id === undefined || method === undefined) console.error(message);
    else refuse(RequestIdSchema.safeParse(id).data, ErrorCode.InvalidRequest, message);
  }

  return transport;
}
