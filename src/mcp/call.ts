import {
  type CallToolResult,
  type JSONRPCRequest,
  type Notification,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import type { Caller } from '../call/caller.ts';
import type { JsonObject } from '../tool/schema.ts';
import { throttleProgress } from './progress.ts';
import { toolResult } from './result.ts';

/** A request's ties to its client. */
export interface Exchange {
  signal: AbortSignal;
  notify: (notification: Notification) => Promise<void>;
}

/** Answers `tools/call`. The arguments reach the caller as they came, whatever they are. */
export async function answerCall(
  caller: Caller,
  { params }: JSONRPCRequest,
  { signal, notify }: Exchange,
): Promise<CallToolResult> {
  if (typeof params?.name !== 'string') {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Give the tool as "params.name".');
  }
  const progressToken = params._meta?.progressToken;
  const progress =
    progressToken === undefined
      ? undefined
      : throttleProgress((step) => {
          const notice = { method: 'notifications/progress', params: { progressToken, ...step } };
          // A client that has gone needs no progress.
          notify(notice).catch(() => {});
        });
  const input = (params.arguments ?? {}) as JsonObject;
  const outcome = await caller.call(params.name, input, { signal, onProgress: progress?.report });
  progress?.stop();
  return toolResult(outcome);
}
