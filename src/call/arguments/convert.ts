import { didYouMean } from '../../tool/nearest.ts';
import { CallError } from '../../tool/outcome.ts';
import { isObject, type Json, type JsonObject, type Schema } from '../../tool/schema.ts';
import { checkDepth } from './parse.ts';
import type { Validator } from './validate.ts';

export interface Context {
  validator: Validator;
  /** What a `path` becomes. */
  onPath(path: string, place: string): string;
}

const ANYTHING: Schema = {};

/** A value as the schema asks for it: text converted, defaults filled in, unknown keys refused. */
export function convert(value: Json, schema: Schema, place: string, context: Context): Json {
  const parts = partsOf(schema, context);
  const union = parts.anyOf ?? parts.oneOf;
  if (union && !parts.properties) return convertUnion(value, union, place, context);
  const typed = fromText(value, parts);
  if (typeof typed === 'string' && parts.format === 'path') return context.onPath(typed, place);
  if (typeof typed === 'number') checkExact(typed, parts, place);
  if (isObject(typed)) return convertObject(typed, parts, place, context);
  if (!Array.isArray(typed)) return typed;
  const { items = ANYTHING, prefixItems = Array.isArray(items) ? items : [] } = parts;
  const rest = Array.isArray(items) ? ANYTHING : items;
  return typed.map((item, at) => convert(item, prefixItems[at] ?? rest, `${place}.${at}`, context));
}

/** A schema with what it takes in by `$ref` and `allOf`. */
function partsOf(schema: Schema, context: Context): Schema {
  if (!schema.$ref && !schema.allOf) return schema;
  const referred = schema.$ref && context.validator.follow(schema);
  const others = [...(referred ? [referred] : []), ...(schema.allOf ?? [])];
  return others.reduce((merged, other) => {
    const part = partsOf(other, context);
    const properties = (merged.properties ?? part.properties) && {
      ...part.properties,
      ...merged.properties,
    };
    const required = [...(merged.required ?? []), ...(part.required ?? [])];
    return { ...part, ...merged, properties, required };
  }, schema);
}

/** Alternatives that take the value as it is come first, so "3" stays text where text will do. */
function convertUnion(value: Json, union: Schema[], place: string, context: Context): Json {
  const takes = (part: Schema, it: Json): boolean =>
    context.validator.faults(it, part).length === 0;
  const willing = union.filter((part) => takes(part, value));
  let refusal: unknown;
  for (const part of willing.length > 0 ? willing : union) {
    try {
      const converted = convert(value, part, place, context);
      if (willing.length > 0 || takes(part, converted)) return converted;
    } catch (error) {
      refusal ??= error;
    }
  }
  if (refusal) throw refusal;
  return value;
}

function convertObject(value: JsonObject, schema: Schema, place: string, context: Context): Json {
  const { properties = {}, required = [], additionalProperties: others } = schema;
  const open =
    others ??
    (!schema.properties || ['patternProperties', 'anyOf', 'oneOf'].some((key) => key in schema));
  const below = (key: string): string => (place ? `${place}.${key}` : key);
  // No prototype, so that arguments may be named `constructor` or `__proto__`.
  const result = Object.create(null) as JsonObject;
  for (const [key, inner] of Object.entries(value)) {
    const part = Object.hasOwn(properties, key) ? properties[key] : undefined;
    if (!part && !open && !schema.patternProperties) throw unknownKey(below(key), key, properties);
    const optional = part && !required.includes(key);
    // Further in, an allowed null can mean something, such as "clear this field".
    if (inner === null && optional && (!place || context.validator.faults(null, part).length > 0))
      continue;
    result[key] = convert(
      inner,
      part ?? (isObject(others) ? others : ANYTHING),
      below(key),
      context,
    );
  }
  for (const [key, part] of Object.entries(properties)) {
    const fallback = part.default ?? undefined;
    if (key in result || fallback === undefined) continue;
    result[key] = convert(fallback, part, below(key), context);
  }
  return result;
}

function unknownKey(place: string, key: string, properties: object): CallError {
  const known = Object.keys(properties);
  const hint =
    known.length > 0 ? `${didYouMean(key, known)} Known: ${known.join(', ')}.` : ' Send none.';
  return new CallError('invalid_arguments', `Unknown argument "${place}".${hint}`);
}

function fromText(value: Json, schema: Schema): Json {
  if (typeof value !== 'string' || schema.type === 'string') return value;
  const wanted = schema.type ? [schema.type].flat() : (schema.enum ?? []).map(typeOf);
  if (wanted.length === 0 || wanted.includes('string')) return value;
  let parsed: Json;
  try {
    parsed = JSON.parse(value) as Json;
  } catch {
    return value;
  }
  const type = typeOf(parsed);
  if (!wanted.includes(type) && !(type === 'number' && wanted.includes('integer'))) return value;
  checkDepth(parsed, 2);
  return parsed;
}

function typeOf(value: Json): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** Reading JSON rounds a long integer, and a rounded ID is another ID. */
function checkExact(value: number, schema: Schema, place: string): void {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return;
  if (Number.isFinite(value) && [schema.type].flat().includes('number')) return;
  const message = `"${place}": This number is beyond ±${Number.MAX_SAFE_INTEGER} and would lose digits. The tool must take it as a string.`;
  throw new CallError('invalid_arguments', message);
}
