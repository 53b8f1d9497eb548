import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';

function sent(message: JSONRPCMessage): JSONRPCMessage {
  if (!('method' in message)) return message;
  if ('id' in message) return { ...message, id: Number(message.id) + 1 };
  if (message.method !== 'notifications/cancelled') return message;
  return { ...message, params: { ...message.params, requestId: Number(message.params?.requestId) + 1 } };
}

const received = (message: JSONRPCMessage): JSONRPCMessage =>
  'method' in message || message.id === undefined ? message : { ...message, id: Number(message.id) - 1 };

/**
 * The SDK numbers a server's requests from 0, and its clients ignore the cancellation of request 0. That would leave the
 * first question on their screen, so on the wire each number is one higher.
 */
export function numberedFromOne(wire: Transport): Transport {
  const transport: Transport = {
    get sessionId() {
      return wire.sessionId;
    },
    start: () => wire.start(),
    send: (message, options) => wire.send(sent(message), options),
    close: () => wire.close(),
    onclose: wire.onclose,
  };
  wire.onmessage = (message, extra) => transport.onmessage?.(received(message), extra);
  wire.onerror = (error) => transport.onerror?.(error);
  wire.onclose = () => transport.onclose?.();
  return transport;
}
