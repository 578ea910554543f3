import type { ErrorCode } from '../../tool/outcome.ts';
import type { Signature } from '../../tool/signature.ts';

// A worker talks to dogu on descriptor 3. It reads a `Setup` line, and then one line of arguments
// for each call, whose leading spaces may come early to wake it. It answers with a `Header` line,
// in ASCII, and `bytes` bytes of body. A script runs once and exits, and answers only to say that
// it lacks a module.

export interface Setup {
  /** TypeScript and JavaScript: what to import. */
  url?: string;
  file: string;
  /** The function to call. Absent for a script. */
  function?: string;
  /** Python: a further folder to import from. */
  root?: string;
  /** Python: the types that the function takes. */
  signature?: Signature;
}

export interface Header {
  /** What the body is: the returned JSON or text, nothing, or an error's message. */
  reply: 'json' | 'text' | 'none' | ErrorCode;
  bytes: number;
  /** Set when the worker is unfit for another call. */
  spent?: boolean;
  /** Python: the paths that its code came from, besides those that it has named before. */
  sources?: string[] | null;
}
