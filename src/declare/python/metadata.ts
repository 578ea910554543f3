import type { Json, Schema } from '../../tool/schema.ts';
import { checkedPattern, narrow } from '../header/note.ts';
import { type Expression, literalValue } from './expression.ts';

/** The limits of `pydantic.Field`, `msgspec.Meta` and `annotated_types`. */
const LIMITS = { ge: 'minimum', le: 'maximum', gt: 'exclusiveMinimum', lt: 'exclusiveMaximum' };

/** Text in `Annotated` is the description. Limits are read from the usual libraries' calls. */
export function withMetadata(schema: Schema, note: Expression, line: number): Schema {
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
