import { CallError } from '../../tool/outcome.ts';
import type { Json, Schema } from '../../tool/schema.ts';
import { checkDepth } from './parse.ts';

/** Reads "3" or "[1]" as JSON where the schema asks for that type, and not for text. */
export function fromText(value: Json, schema: Schema): Json {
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
export function checkExact(value: number, schema: Schema, place: string): void {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return;
  if (Number.isFinite(value) && [schema.type].flat().includes('number')) return;
  const message = `"${place}": This number is beyond ±${Number.MAX_SAFE_INTEGER} and would lose digits. The tool must take it as a string.`;
  throw new CallError('invalid_arguments', message);
}
