import type { Json, JsonObject, Schema } from './schema.ts';
import type { Signature } from './signature.ts';

/** What a file says about itself. Plain data, so that it can be cached and packed. */
export interface Declaration {
  description: string;
  inputSchema: Schema;
  program: Program;
  readonly: boolean;
  /** Seconds. */
  timeout: number;
  variables: Variable[];
  requires: string[];
  /** Exit codes, besides 0, that are answers. */
  exitCodes: number[];
  examples: Example[];
}

export interface Tool extends Declaration {
  name: string;
  /** Absolute. For an adopted tool, the settings file that names its commands. */
  file: string;
  personal: boolean;
  /** A packed Python tool: where the modules of its author's project lie. */
  importRoot?: string;
}

export interface Variable {
  name: string;
  secret: boolean;
  optional: boolean;
}

export interface Example {
  args: JsonObject;
  result?: Json;
  line: number;
}

export type Program =
  /** The default export of a TypeScript or JavaScript file. */
  | { kind: 'node-function' }
  /** A TypeScript script, which Node cannot run as it stands. */
  | { kind: 'node-script' }
  | { kind: 'python-function'; function: string; signature: Signature; python: Python }
  | { kind: 'python-script'; python: Python }
  /** Runs as `...interpreter FILE`. A compiled program has no interpreter. */
  | { kind: 'script'; interpreter: string[] }
  | { kind: 'command'; template: Template }
  /** A hand-written call command; the tool's name is its last word. */
  | { kind: 'adopted'; words: string[] };

export type Python =
  /** The project's `.venv`, then an active environment, then PATH. */
  | { from: 'project' }
  /** The file has a PEP 723 block. */
  | { from: 'uv' }
  /** The shebang names one particular interpreter. */
  | { from: 'shebang'; interpreter: string[] };

/** A `@command` line. Each group stands or falls as a whole; a plain word is a group of one. */
export type Template = Word[][];
export type Word = (string | { argument: string })[];
