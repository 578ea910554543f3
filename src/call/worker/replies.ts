import type { Header } from './protocol.ts';

/** Splits a worker's bytes into replies. The body is passed on as it comes, since it may be huge. */
export function replyReader(
  onBody: (data: Buffer) => void,
  onReply: (header: Header) => void,
  onGarbage?: () => void,
): (data: Buffer) => void {
  let line: Buffer[] = [];
  let header: Header | undefined;
  return (data) => {
    let body = data;
    if (!header) {
      const end = data.indexOf('\n');
      line.push(end < 0 ? data : data.subarray(0, end));
      if (end < 0) return;
      header = parseHeader(Buffer.concat(line).toString());
      line = [];
      if (!header) return onGarbage?.();
      body = data.subarray(end + 1);
    }
    onBody(body);
    header.bytes -= body.length;
    if (header.bytes > 0) return;
    onReply(header);
    header = undefined;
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
