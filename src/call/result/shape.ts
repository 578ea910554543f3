import { RESULT_BYTES } from '../../tool/limits.ts';
import type { ErrorCode } from '../../tool/outcome.ts';
import type { Captured } from './capture.ts';
import { endsOf, headOf, sizeOf, tailOf } from './cut.ts';
import type { SavedOutput } from './saved-output.ts';

/** One byte is left for the newline after a result. */
const ROOM = RESULT_BYTES - 1;
const MESSAGE_BYTES = 4096;
const STDERR_BYTES = 4096;

type Save = () => SavedOutput | undefined;
/** What stands beside a tool's text, where it says something. */
export type Beside = { stderr?: Captured; exitCode?: number };

/** The value of a stream that holds JSON, and that JSON on one line with its numbers as written. */
export function jsonIn({ head, tail }: Captured): { value: unknown; json: string } | undefined {
  const text = head.trim();
  if (tail !== undefined || !/^[[{"\dtfn-]/.test(text)) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    // Strings are spelt anew, since `\uae38` costs a model more than `길` does.
    const json = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\s+/g, (token) => {
      if (token[0] !== '"') return '';
      return token.includes('\\u') ? JSON.stringify(JSON.parse(token)) : token;
    });
    return { value, json };
  } catch {
    return undefined;
  }
}

export function jsonResult(json: string, whole: Captured, save: Save): string {
  return Buffer.byteLength(json) <= ROOM ? json : truncated({ head: json }, whole, {}, save);
}

export function textResult(text: Captured, { stderr, exitCode }: Beside, save: Save): string {
  const exit = exitCode ? { exit_code: exitCode } : {};
  const beside = (bytes: number): object =>
    stderr?.head.trim() ? { stderr: endsOf(stderr, bytes), ...exit } : exit;
  if (text.tail === undefined) {
    const spare = ROOM - sizeOf({ output: text.head, stderr: '', ...exit });
    const json = JSON.stringify({ output: text.head, ...beside(Math.max(spare, 256)) });
    if (Buffer.byteLength(json) <= ROOM) return json;
  }
  return truncated(text, text, beside(STDERR_BYTES), save);
}

export interface Failure {
  code: ErrorCode;
  message: string;
  stdout?: Captured;
  stderr?: Captured;
  exitCode?: number;
}

export function errorResult({ code, message, stdout, stderr, exitCode }: Failure): string {
  const error = { code, message: endsOf({ head: message }, MESSAGE_BYTES), exit_code: exitCode };
  const room = ROOM - sizeOf({ error: { ...error, stdout: '', stderr: '' } });
  const ends = (stream: Captured | undefined, bytes: number): string | undefined =>
    stream?.head ? endsOf(stream, bytes) : undefined;
  // Each stream may have half, and whatever the other does not need.
  const err = ends(stderr, room - sizeOf(ends(stdout, room / 2) ?? ''));
  const out = ends(stdout, room - sizeOf(err ?? '') + 2);
  return JSON.stringify({ error: { ...error, stdout: out, stderr: err } });
}

function truncated(
  { head, tail = head }: Captured,
  whole: Captured,
  beside: object,
  save: Save,
): string {
  const saved = whole.tail === undefined ? save() : whole.saved;
  if (whole.tail === undefined) saved?.write(whole.head);
  saved?.close();
  const frame = { truncated: true, head: '', tail: '', full_output: saved?.path, ...beside };
  const half = (ROOM - sizeOf(frame)) / 2;
  return JSON.stringify({ ...frame, head: headOf(head, half), tail: tailOf(tail, half) });
}
