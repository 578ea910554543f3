import type { Json } from './schema.ts';

/**
 * The types that a Python function names, as read from its text. The worker does not evaluate
 * annotations: `X | None` fails on Python 3.9, and so does a name imported for type checkers only.
 */
export interface Signature {
  parameters: Fields;
  /** The file's classes and aliases. */
  named: Record<string, Shape>;
}

/** What a JSON value is to become. values.py is the other half. */
export type Shape =
  | { as: Scalar }
  | { as: 'list' | 'set' | 'frozenset' | 'tuple' | 'dict'; of: Shape }
  /** A `row` is a tuple of fixed length. */
  | { as: 'row' | 'union'; members: Shape[] }
  /** An `Enum`, or with no class a `Literal`. */
  | { as: 'choice'; values: Json[]; class?: string }
  | { as: 'named'; name: string }
  | Fields;

export type Scalar =
  'str' | 'int' | 'float' | 'bool' | 'None' | 'Path' | 'date' | 'datetime' | 'Any';

/** A dataclass, or with no class a `TypedDict` or a function's parameters. */
export interface Fields {
  as: 'fields';
  fields: Record<string, Shape>;
  required?: string[];
  /** Each `X | None` with no default: optional for the caller, but not for Python. */
  none: string[];
  class?: string;
}
