import type { Header } from './protocol.ts';

/** Splits a worker's bytes into replies. The body is passed on as it comes, since it may be huge. */
export function replyReader(
  onBody: (data: Buffer) => void,
  onReply: (header: Header) => void,
  onGarbage?: () => void,
): (data: Buffer) => void {
  let line = '';
  let header: Header | undefined;
  return function read(data) {
    let from = 0;
    if (!header) {
      from = data.indexOf(0x0a) + 1;
      line += data.toString('latin1', 0, from || data.length);
      if (from === 0) return;
      header = parseHeader(line);
      line = '';
      if (!header) return onGarbage?.();
    }
    const to = Math.min(data.length, from + header.bytes);
    onBody(data.subarray(from, to));
    header.bytes -= to - from;
    if (header.bytes > 0) return;
    onReply(header);
    header = undefined;
    if (to < data.length) read(data.subarray(to));
  };
}

/** A tool can write to the descriptor too. */
function parseHeader(line: string): Header | undefined {
  try {
    const header = JSON.parse(line) as Header;
    return typeof header.reply === 'string' && header.bytes >= 0 ? header : undefined;
  } catch {
    return undefined;
  }
}
