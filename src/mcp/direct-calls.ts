import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  ProtocolErrorCode,
  type Transport,
} from '@modelcontextprotocol/server';
import { messageOf } from '../tool/problem.ts';
import type { Exchange } from './call.ts';
import type { Service } from './service.ts';

/**
 * Answers calls straight from the wire, and says whether it has taken a message. On the 2025
 * revisions the SDK adds nothing to a call, and its dispatch costs more than a warm function does.
 */
export function directCalls(
  service: Service,
  wire: Transport,
): (message: JSONRPCMessage) => boolean {
  const underWay = new Map<unknown, AbortController>();
  // Making a signal costs a tenth of a warm call, so one that has not fired is used again.
  const unused: AbortController[] = [];
  const notify: Exchange['notify'] = (notice) => wire.send({ jsonrpc: '2.0', ...notice });

  async function answer(request: JSONRPCRequest): Promise<void> {
    const { jsonrpc, id } = request;
    const cancel = unused.pop() ?? new AbortController();
    underWay.set(id, cancel);
    const reply = await service.call(request, { signal: cancel.signal, notify }).then(
      (result) => ({ jsonrpc, id, result }),
      (error: unknown) => ({
        jsonrpc,
        id,
        error: { code: ProtocolErrorCode.InternalError, message: messageOf(error) },
      }),
    );
    underWay.delete(id);
    if (cancel.signal.aborted) return;
    unused.push(cancel);
    await wire.send(reply);
  }

  return (message) => {
    if (isCall(message)) {
      void answer(message);
      return true;
    }
    if ('method' in message && message.method === 'notifications/cancelled') {
      underWay.get(message.params?.requestId)?.abort();
    }
    return false;
  };
}

/** Anything odd is left to the SDK. */
function isCall(message: JSONRPCMessage): message is JSONRPCRequest {
  const { jsonrpc, id, method, params } = message as Partial<JSONRPCRequest>;
  return (
    jsonrpc === '2.0' &&
    method === 'tools/call' &&
    (typeof id === 'number' || typeof id === 'string') &&
    typeof params?.name === 'string'
  );
}
