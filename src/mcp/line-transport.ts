import type { Readable, Writable } from 'node:stream';
import {
  type JSONRPCMessage,
  ProtocolErrorCode,
  type Transport,
} from '@modelcontextprotocol/server';
import { isObject } from '../tool/schema.ts';
import { MESSAGE_BYTES } from './limits.ts';

const NEWLINE = 0x0a;
const END_BYTES = 256;
const ID = String.raw`"id"\s*:\s*(-?\d+|"[\w .:-]*")`;
/** Clients write a request's id either before its parameters or after them. */
const ID_FIRST = new RegExp(String.raw`^\s*\{[^{]*?${ID}`);
const ID_LAST = new RegExp(String.raw`${ID}[^{}]*\}\s*$`);

/**
 * One JSON-RPC message a line. The SDK's own transport hangs up on a long line, which would cost
 * the host every tool: this one refuses that request alone.
 */
export function lineTransport(input: Readable, output: Writable): Transport {
  let pieces: Buffer[] = [];
  let bytes = 0;

  function take(chunk: Buffer): void {
    let from = 0;
    for (let at = chunk.indexOf(NEWLINE); at >= 0; at = chunk.indexOf(NEWLINE, from)) {
      if (bytes === 0) deliver(chunk.toString('utf8', from, at));
      else complete(chunk.subarray(from, at));
      from = at + 1;
    }
    if (from < chunk.length) keep(chunk.subarray(from));
  }

  function complete(lastPiece: Buffer): void {
    keep(lastPiece);
    const [line, tooLong] = [Buffer.concat(pieces), bytes > MESSAGE_BYTES];
    [pieces, bytes] = [[], 0];
    if (tooLong) refuseLong(line);
    else deliver(line.toString());
  }

  function keep(piece: Buffer): void {
    pieces.push(piece);
    bytes += piece.length;
    if (bytes <= MESSAGE_BYTES) return;
    const all = Buffer.concat(pieces);
    pieces = [all.subarray(0, END_BYTES), all.subarray(-END_BYTES)];
  }

  function deliver(line: string): void {
    if (!line.trim()) return;
    let message: unknown;
    try {
      message = JSON.parse(line);
    } catch {
      return refuse(ProtocolErrorCode.ParseError, 'Send one JSON-RPC message a line.');
    }
    // The SDK checks the rest of its shape.
    if (isObject(message)) transport.onmessage?.(message as JSONRPCMessage);
    else refuse(ProtocolErrorCode.InvalidRequest, 'Send one JSON-RPC message a line.');
  }

  function refuseLong(ends: Buffer): void {
    const [, id] =
      ID_FIRST.exec(ends.toString('utf8', 0, END_BYTES)) ??
      ID_LAST.exec(ends.toString('utf8', END_BYTES)) ??
      [];
    const message = `The request is over ${MESSAGE_BYTES / 2 ** 20} MiB. Put the data in a file and send its path.`;
    refuse(
      ProtocolErrorCode.InvalidRequest,
      message,
      id?.[0] === '"' ? id.slice(1, -1) : id && +id,
    );
  }

  function refuse(code: number, message: string, id?: string | number): void {
    void transport.send({ jsonrpc: '2.0', id, error: { code, message } });
  }

  const transport: Transport = {
    async start() {
      input.on('data', take);
    },
    async send(message) {
      output.write(`${JSON.stringify(message)}\n`);
    },
    async close() {
      input.destroy();
      transport.onclose?.();
    },
  };
  return transport;
}
