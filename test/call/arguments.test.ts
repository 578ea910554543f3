import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { prepareArguments } from '../../src/call/arguments/prepare.ts';
import { repository } from '../support/workspace.ts';

const bounds = { root: repository, paths: [] };
const object = (properties, required = []) => ({ type: 'object', properties, required });
const prepare = (args, schema) =>
  JSON.parse(JSON.stringify(prepareArguments(args, schema, bounds)));
const one = (value, schema) => prepare({ value }, object({ value: schema })).value;

test.each([
  ['3', { type: 'integer' }, 3],
  ['3', { type: 'string' }, '3'],
  ['3', { type: ['integer', 'string'] }, '3'],
  ['3', { anyOf: [{ type: 'integer' }, { type: 'string' }] }, '3'],
  ['3', { anyOf: [{ type: 'boolean' }, { type: 'integer' }] }, 3],
  ['3', {}, '3'],
  ['2', { enum: [1, 2] }, 2],
  ['false', { type: 'boolean' }, false],
  ['["1"]', { type: 'array', items: { type: 'number' } }, [1]],
  [['1', '1'], { type: 'array', prefixItems: [{ type: 'string' }, { type: 'number' }] }, ['1', 1]],
  ['{}', object({ n: { type: 'integer', default: 5 } }), { n: 5 }],
  [null, { type: 'string', default: 'usual' }, 'usual'],
  [{ due: null }, object({ due: { type: ['string', 'null'] } }), { due: null }],
  [{ any: 1 }, { type: 'object' }, { any: 1 }],
  ['src', { type: 'string', format: 'path', pattern: '^src$' }, `${repository}/src`],
  [
    ['src'],
    { anyOf: [{ items: { type: 'number' } }, { items: { format: 'path' } }] },
    [`${repository}/src`],
  ],
])('%j for %j is %j', (given, schema, expected) => {
  expect(one(given, schema)).toEqual(expected);
});

test.each([
  ['3.5', { type: 'integer' }, '"value": Expected "integer", but got number.'],
  ['', { type: 'integer' }, '"value": Expected "integer", but got string.'],
  [3, { type: 'string' }, '"value": Expected "string", but got number.'],
  ['c', { enum: ['a', 'b'] }, '"value": Expected one of ["a","b"].'],
  [{ nmae: 1 }, object({ name: {} }), 'Unknown argument "value.nmae". Did you mean "name"?'],
  [{}, object({ name: {} }, ['name']), '"value": The argument "name" is required.'],
  ['9007199254740993', { type: 'integer' }, 'would lose digits'],
  [{ id: 2 ** 60 }, { type: 'object' }, 'would lose digits'],
  [
    { file: '..' },
    { ...object({ file: {} }), oneOf: [{ properties: { file: { format: 'path' } } }] },
    'outside the project',
  ],
  [{ a: '..' }, { patternProperties: { '^a': { format: 'path' } } }, 'outside the project'],
])('%j for %j is refused', (given, schema, message) => {
  expect(() => one(given, schema)).toThrow(message);
});

test("the host's own argument is dropped, and no name is special", () => {
  const schema = object({ constructor: { type: 'string' } });
  expect(prepare({ wait_for_previous: true }, schema)).toEqual({});
  expect(() => prepare(JSON.parse('{"__proto__": {}}'), schema)).toThrow(
    'Unknown argument "__proto__"',
  );
});

test('conversion follows $ref and allOf', () => {
  const node = object({ size: { type: 'integer' }, next: { $ref: '#/$defs/node' } });
  const schema = { allOf: [{ $ref: '#/$defs/node' }, object({ name: {} })], $defs: { node } };
  expect(prepare({ name: 'a', next: { size: '1' } }, schema)).toEqual({
    name: 'a',
    next: { size: 1 },
  });
});

const { typed } = fc.letrec((tie) => ({
  typed: fc.oneof(
    { maxDepth: 3 },
    fc.string({ unit: 'grapheme' }).map((value) => [{ type: 'string' }, value]),
    fc.maxSafeInteger().map((value) => [{ type: 'integer' }, value]),
    fc.boolean().map((value) => [{ type: 'boolean' }, value]),
    tie('typed').map(([items, value]) => [{ type: 'array', items }, [value, value]]),
    tie('typed').map(([inner, value]) => [object({ inner }, ['inner']), { inner: value }]),
  ),
}));

test('a valid value passes unchanged, and so does its JSON text', () => {
  fc.assert(
    fc.property(typed, ([schema, value]) => {
      expect(one(value, schema)).toEqual(value);
      if (schema.type !== 'string') expect(one(JSON.stringify(value), schema)).toEqual(value);
    }),
  );
});

test('whatever passes is valid by Ajv, and the rest is refused as bad arguments', () => {
  const ajv = new Ajv();
  fc.assert(
    fc.property(
      typed,
      fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.json({ maxDepth: 2 })),
      ([schema], value) => {
        try {
          expect(
            ajv.validate(schema, prepare({ value }, object({ value: schema }, ['value'])).value),
          ).toBe(true);
        } catch (error) {
          expect(error.code).toBe('invalid_arguments');
        }
      },
    ),
  );
});
