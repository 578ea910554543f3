import type { Schema } from '../tool/schema.ts';

export interface Definitions {
  /** Builds a named type in place. Where it comes up inside itself, that is a `$ref`. */
  define(key: unknown, build: () => Schema): Schema;
  /** The arguments' schema, with the `$defs` that it needs. */
  attachTo(root: Schema): Schema;
}

export function definitions(): Definitions {
  const open = new Set<unknown>();
  const names = new Map<unknown, string>();
  const $defs: Record<string, Schema> = {};
  return {
    define(key, build) {
      if (open.has(key)) {
        if (!names.has(key)) names.set(key, `type${names.size + 1}`);
        return { $ref: `#/$defs/${names.get(key)}` };
      }
      open.add(key);
      const schema = build();
      open.delete(key);
      const name = names.get(key);
      if (name) $defs[name] = schema;
      return schema;
    },
    attachTo: (root) => (names.size > 0 ? { ...root, $defs } : root),
  };
}
