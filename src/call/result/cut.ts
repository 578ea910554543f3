import type { Captured } from './capture.ts';

/** The bytes that a value takes in a result. */
export function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** The longest start of a text that takes at most `bytes` inside a JSON string. */
export function headOf(text: string, bytes: number): string {
  return longest(text, bytes, (length) => text.slice(0, length).replace(/[\ud800-\udbff]$/, ''));
}

export function tailOf(text: string, bytes: number): string {
  return longest(text, bytes, (length) =>
    text.slice(text.length - length).replace(/^[\udc00-\udfff]/, ''),
  );
}

/** A stream within `bytes`: whole if it fits, or else its start and its end. */
export function endsOf({ head, tail }: Captured, bytes: number): string {
  if (tail === undefined && head.length <= bytes && sizeOf(head) - 2 <= bytes) return head;
  const gap = '\n[…]\n';
  const room = bytes - sizeOf(gap);
  // What went wrong is mostly said last.
  return headOf(head, room / 3) + gap + tailOf(tail ?? head, (room * 2) / 3);
}

function longest(text: string, bytes: number, take: (length: number) => string): string {
  let [fits, tooLong] = [0, Math.min(text.length, Math.floor(bytes)) + 1];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (sizeOf(take(middle)) - 2 <= bytes) fits = middle;
    else tooLong = middle;
  }
  return take(fits);
}
