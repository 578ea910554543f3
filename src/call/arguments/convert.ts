import { didYouMean } from '../../tool/nearest.ts';
import { CallError } from '../../tool/outcome.ts';
import { isObject, type Json, type JsonObject, type Schema } from '../../tool/schema.ts';
import { checkExact, fromText } from './scalars.ts';
import type { Validator } from './validate.ts';

export interface Context {
  validator: Validator;
  /** What a `path` becomes. */
  onPath(path: string, place: string): string;
}

const ANYTHING: Schema = {};

/** A value as the schema asks for it: text converted, defaults filled in, unknown keys refused. */
export function convert(value: Json, written: Schema, place: string, context: Context): Json {
  const schema = flatten(written, context);
  if (schema.anyOf ?? schema.oneOf) return convertUnion(value, schema, place, context);
  const typed = fromText(value, schema);
  if (typeof typed === 'string' && schema.format === 'path') return context.onPath(typed, place);
  if (typeof typed === 'number') checkExact(typed, schema, place);
  if (isObject(typed)) return convertObject(typed, schema, place, context);
  if (!Array.isArray(typed)) return typed;
  const { items = ANYTHING, prefixItems = Array.isArray(items) ? items : [] } = schema;
  const rest = Array.isArray(items) ? ANYTHING : items;
  return typed.map((item, at) => convert(item, prefixItems[at] ?? rest, `${place}.${at}`, context));
}

/** A schema together with what it takes in by `$ref` and `allOf`. */
function flatten(schema: Schema, context: Context): Schema {
  if (!schema.$ref && !schema.allOf) return schema;
  const { $ref, allOf = [], ...own } = schema;
  const referred = $ref && context.validator.follow(schema);
  const parts = referred ? [referred, ...allOf] : allOf;
  return parts.map((part) => flatten(part, context)).reduce(merge, own);
}

function merge(first: Schema, second: Schema): Schema {
  const required = [...(first.required ?? []), ...(second.required ?? [])];
  const merged = { ...second, ...first, required };
  if (!first.properties || !second.properties) return merged;
  const properties = { ...first.properties };
  for (const [key, part] of Object.entries(second.properties)) {
    const twin = Object.hasOwn(properties, key) && properties[key];
    properties[key] = twin ? { ...part, ...twin, allOf: [twin, part] } : part;
  }
  return { ...merged, properties };
}

/** Alternatives that take the value as it is come first, so "3" stays text where text will do. */
function convertUnion(value: Json, schema: Schema, place: string, context: Context): Json {
  const { anyOf, oneOf, ...shared } = schema;
  const union = anyOf ?? oneOf ?? [];
  const takes = (part: Schema, it: Json): boolean =>
    context.validator.faults(it, part).length === 0;
  const willing = union.filter((part) => takes(part, value));
  let refusal: unknown;
  for (const part of willing.length > 0 ? willing : union) {
    try {
      const converted = convert(value, merge(shared, flatten(part, context)), place, context);
      if (willing.length > 0 || takes(part, converted)) return converted;
    } catch (error) {
      refusal ??= error;
    }
  }
  if (refusal) throw refusal;
  return value;
}

function convertObject(value: JsonObject, schema: Schema, place: string, context: Context): Json {
  const { properties = {}, required = [] } = schema;
  const below = (key: string): string => (place ? `${place}.${key}` : key);
  // No prototype, so that arguments may be named `constructor` or `__proto__`.
  const result = Object.create(null) as JsonObject;
  for (const [key, inner] of Object.entries(value)) {
    const named = Object.hasOwn(properties, key);
    const part = named ? properties[key] : schemaForOther(key, schema);
    if (!part) throw unknownKey(below(key), key, Object.keys(properties));
    if (inner === null && named && !required.includes(key)) {
      // Further in, an allowed null can mean something, such as "clear this field".
      if (!place || context.validator.faults(null, part).length > 0) continue;
    }
    result[key] = convert(inner, part, below(key), context);
  }
  for (const [key, part] of Object.entries(properties)) {
    const fallback = part.default ?? undefined;
    if (key in result || fallback === undefined) continue;
    result[key] = convert(fallback, part, below(key), context);
  }
  return result;
}

/** Unlike in JSON Schema, an object that names its members takes no others unless it says so. */
function schemaForOther(key: string, schema: Schema): Schema | undefined {
  const patterns = Object.entries((schema.patternProperties ?? {}) as Record<string, Schema>);
  const matched = patterns.find(([pattern]) => new RegExp(pattern, 'u').test(key))?.[1];
  const others = matched ?? schema.additionalProperties ?? (!schema.properties || 'if' in schema);
  return others === true ? ANYTHING : others || undefined;
}

function unknownKey(place: string, key: string, known: string[]): CallError {
  const hint =
    known.length > 0 ? `${didYouMean(key, known)} Known: ${known.join(', ')}.` : ' Send none.';
  return new CallError('invalid_arguments', `Unknown argument "${place}".${hint}`);
}
