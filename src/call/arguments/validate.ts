import {
  dereference,
  type Schema as Known,
  type OutputUnit,
  validate,
} from '@cfworker/json-schema';
import type { Json, Schema } from '../../tool/schema.ts';

export interface Validator {
  /** What is wrong with a value, a sentence for each fault. `part` lies within the tool's schema. */
  faults(value: Json, part: Schema): string[];
  /** The schema that a `$ref` points at. */
  follow(part: Schema): Schema | undefined;
}

/** The library reports these as well as the faults inside them, which say more. */
const PARENTS =
  /^(properties|patternProperties|(prefix|additional)?[iI]tems|\$ref|allOf|if|false)$/;
const validators = new WeakMap<Schema, Validator>();

export function validatorFor(schema: Schema): Validator {
  let validator = validators.get(schema);
  if (!validator) {
    const lookup = dereference(schema as Known);
    validator = {
      faults(value, part) {
        const { valid, errors } = validate(value, part as Known, '2019-09', lookup, true);
        return valid ? [] : describe(errors);
      },
      follow: (part) => lookup[(part as Known).__absolute_ref__ ?? part.$ref ?? ''] as Schema,
    };
    validators.set(schema, validator);
  }
  return validator;
}

function describe(errors: OutputUnit[]): string[] {
  const specific = errors.filter(({ keyword }) => !PARENTS.test(keyword));
  const sentences = (specific.length > 0 ? specific : errors).slice(0, 8).map((unit) => {
    const place = decodeURI(unit.instanceLocation).slice(2).replaceAll('/', '.');
    const fault = unit.error
      .replace(
        /^Instance does not have required property (".*")\.$/,
        'The argument $1 is required.',
      )
      .replace(/^Instance type "(\w+)" is invalid\. Expected (.*)\.$/, 'Expected $2, but got $1.')
      .replace(/^Instance does not match any of/, 'Expected one of')
      .replace(/^Instance/, 'The value');
    return place ? `"${place}": ${fault}` : fault;
  });
  return [...new Set(sentences)];
}
