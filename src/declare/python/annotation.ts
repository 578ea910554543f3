import type { Json, Schema } from '../../tool/schema.ts';
import type { Definitions } from '../definitions.ts';
import { Fault } from '../fault.ts';
import { checkedPattern, narrow } from '../header/note.ts';
import { literals, record, tuple, union } from '../schemas.ts';
import { type Expression, literalValue, parseExpression } from './expression.ts';
import type { Module } from './module.ts';

export interface Scope {
  module: Module;
  definitions: Definitions;
  /** The schema of a class of this file. */
  classSchema(name: string): Schema;
  /** The value of a literal, a literal `Path` or an enum's member. */
  valueOf(expression: Expression | undefined): Json | undefined;
}

const STANDARD = /^(typing|typing_extensions|builtins|collections\.abc|pathlib|datetime|os)\./;
const DATE_TIME = String.raw`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$`;
const PLAIN = new Map<string, Schema>([
  ['str', { type: 'string' }],
  ['int', { type: 'integer' }],
  ['float', { type: 'number' }],
  ['bool', { type: 'boolean' }],
  ['None', { type: 'null' }],
  ['Path', { type: 'string', format: 'path' }],
  ['date', { type: 'string', format: 'date' }],
  // The format `date-time` would refuse a time with no zone.
  ['datetime', { type: 'string', format: 'iso-date-time', pattern: DATE_TIME }],
  ['Any', {}],
  ['object', {}],
]);
const LISTS = /^([lL]ist|[sS]et|frozenset|FrozenSet|(Mutable)?Sequence|Iterable|Collection)$/;
const DICTS = /^([dD]ict|(Mutable)?Mapping)$/;
/** The limits of `pydantic.Field`, `msgspec.Meta` and `annotated_types`. */
const LIMITS = { ge: 'minimum', le: 'maximum', gt: 'exclusiveMinimum', lt: 'exclusiveMaximum' };

/** A name of the standard library without its module, however it was imported. */
export function standardName(type: Expression, module: Module): string {
  return module.qualified('name' in type ? type.name : type.text).replace(STANDARD, '');
}

export function annotationSchema(type: Expression, line: number, scope: Scope): Schema {
  const inner = (item: Expression | undefined): Schema =>
    item ? annotationSchema(item, line, scope) : {};
  if (type.kind === 'union') return union(type.items.map(inner));
  if (type.kind === 'literal' && typeof type.value === 'string') {
    return inner(parseExpression(type.value, line));
  }
  if (scope.module.classes.has(type.text)) return scope.classSchema(type.text);
  const alias = scope.module.values.get(type.text);
  if (alias) {
    const aliased = parseExpression(alias.text, alias.line);
    return scope.definitions.define(alias, () => annotationSchema(aliased, alias.line, scope));
  }

  const name = standardName(type, scope.module);
  const items = 'items' in type ? type.items : [];
  const [first, second] = items;
  const plain = PLAIN.get(name);
  if (plain) return { ...plain };
  if (LISTS.test(name)) return { type: 'array', items: inner(first) };
  if (DICTS.test(name)) {
    const { type: keys = 'string', format } = inner(first);
    if (keys === 'string' && !format) return record(inner(second));
    throw new Fault(
      line,
      `JSON cannot carry ${type.text}: its keys are text. Use str for the keys.`,
    );
  }
  if (/^[tT]uple$/.test(name)) {
    const isOpen = !first || second?.text === '...';
    return isOpen ? { type: 'array', items: inner(first) } : tuple(items.map(inner));
  }
  if (name === 'Optional') return union([inner(first), { type: 'null' }]);
  if (name === 'Union') return union(items.map(inner));
  if (/^(Required|NotRequired|ReadOnly|Final)$/.test(name)) return inner(first);
  if (name === 'NewType') return inner(second);
  if (name === 'Annotated')
    return items.slice(1).reduce((schema, note) => withMetadata(schema, note, line), inner(first));
  if (name === 'Literal') {
    return union(
      items.map((item) => {
        const value = literalValue(item);
        return value === undefined || value === null ? inner(item) : literals([value]);
      }),
    );
  }
  throw new Fault(
    line,
    `dogu cannot build a ${type.text} from JSON. Use str, int, float, bool, Path, date, datetime, list, dict or Literal, or an Enum, TypedDict or dataclass of this file.`,
  );
}

/** Text in `Annotated` is the description. Limits are read from the usual libraries' calls. */
function withMetadata(schema: Schema, note: Expression, line: number): Schema {
  const call = note.kind === 'call' ? note : undefined;
  const name = call?.name.replace(/.*\./, '').toLowerCase();
  const option = (key: string): Json | undefined =>
    literalValue(name === key ? call?.items[0] : call?.keywords.get(key));

  let noted = schema;
  for (const [key, keyword] of Object.entries(LIMITS)) {
    const limit = option(key);
    if (typeof limit === 'number')
      noted = narrow(noted, ['integer', 'number'], { [keyword]: limit }) ?? noted;
  }
  const [length, sized] = JSON.stringify(schema).includes('"array"')
    ? (['Items', 'array'] as const)
    : (['Length', 'string'] as const);
  for (const end of ['min', 'max']) {
    const limit = option(`${end}_length`);
    if (typeof limit === 'number')
      noted = narrow(noted, [sized], { [end + length]: limit }) ?? noted;
  }
  const pattern = option('pattern');
  if (typeof pattern === 'string')
    noted =
      narrow(noted, ['string'], { pattern: checkedPattern({ text: pattern, line }) }) ?? noted;
  const description = literalValue(note) ?? option('description') ?? option('doc');
  return typeof description === 'string' ? { ...noted, description } : noted;
}
