import { messageOf } from '../../tool/problem.ts';
import type { Schema, SchemaType } from '../../tool/schema.ts';
import { Fault } from '../fault.ts';
import { type Line, refuseSlip } from './tags.ts';

const NUMBERS: SchemaType[] = ['number', 'integer'];
const TAGS = new Map<string, { on: SchemaType[]; read(tag: Line): Schema }>([
  ['integer', { on: NUMBERS, read: () => ({ type: 'integer' }) }],
  ['path', { on: ['string'], read: () => ({ format: 'path' }) }],
  ['minimum', { on: NUMBERS, read: (tag) => ({ minimum: limit(tag) }) }],
  ['maximum', { on: NUMBERS, read: (tag) => ({ maximum: limit(tag) }) }],
  ['pattern', { on: ['string'], read: (tag) => ({ pattern: checkedPattern(tag) }) }],
]);
const LOOKALIKES = new Set(['internal', 'inner', 'param', 'interface']);

/** Adds what is written about one argument: its description, and tags such as `@minimum 1`. */
export function withNote(schema: Schema, { text, line }: Line): Schema {
  let noted = schema;
  let description = '';
  for (const part of text.split(/(?<=^|\s)(?=@[A-Za-z]+(?:\s|$))/)) {
    const [, typed = '', rest = ''] = /^@([A-Za-z]+)(?:\s|$)\s*(.*)/s.exec(part) ?? [];
    const tag = TAGS.get(typed.toLowerCase());
    if (!tag) {
      if (typed && !LOOKALIKES.has(typed)) refuseSlip(typed, [...TAGS.keys()], line);
      description += part;
      continue;
    }
    const takesValue = !/^(integer|path)$/i.test(typed);
    const value = takesValue ? (/^pattern$/i.test(typed) ? /^.*/ : /^\S*/).exec(rest)?.[0] : '';
    const narrowed = narrow(noted, tag.on, tag.read({ text: value?.trim() ?? '', line }));
    if (!narrowed) {
      throw new Fault(line, `@${typed} is for a ${tag.on[0]} or a list of them. Remove it here.`);
    }
    noted = narrowed;
    description += rest.slice(value?.length);
  }
  description = description.replace(/\s+/g, ' ').trim();
  return description ? { ...noted, description } : noted;
}

/** Puts keywords on each part of a schema that has one of these types, if there is any. */
export function narrow(schema: Schema, types: SchemaType[], keywords: Schema): Schema | undefined {
  if (types.some((type) => type === schema.type)) return { ...schema, ...keywords };
  for (const key of ['anyOf', 'prefixItems', 'items', 'additionalProperties'] as const) {
    const inner = schema[key];
    if (typeof inner !== 'object') continue;
    const parts = [inner].flat();
    const narrowed = parts.map((part) => narrow(part, types, keywords));
    if (!narrowed.some(Boolean)) continue;
    const all = parts.map((part, at) => narrowed[at] ?? part);
    return { ...schema, [key]: Array.isArray(inner) ? all : all[0] };
  }
  return undefined;
}

function limit({ text, line }: Line): number {
  const value = Number(text.replaceAll('_', ''));
  if (text !== '' && Number.isFinite(value)) return value;
  throw new Fault(line, `A limit is a number, not "${text}". Write it like: @minimum 1`);
}

export function checkedPattern({ text, line }: Line): string {
  const source = /^\/(\^.*|.*\$)\/$/.exec(text)?.[1] ?? text;
  try {
    if (source === '') throw new Error('It is empty');
    // JSON Schema validators compile with this flag.
    new RegExp(source, 'u');
    return source;
  } catch (error) {
    throw new Fault(line, `Mend this pattern. ${messageOf(error)}.`);
  }
}
