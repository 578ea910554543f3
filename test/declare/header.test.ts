import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fault } from '../../src/declare/fault.ts';
import { declareScript } from '../../src/declare/script.ts';
import { commented, declareOne } from './support.ts';

const read = (text: string) => declareScript({ file: 'a.sh', text, compiled: false }, undefined);

test('reads every tag, and lets those of other tools pass', () => {
  const tool = read(
    commented(`Do it, for me@example.com.
@param {'a b'|"c"} [mode=a b] - Which,
   of two.
@param {integer[]} [ids=[1, 2]] Ids. @minimum 1
@param {string} [code=007]
@param {boolean} [all=False]
@param {object[]} rows
@param {number} rows[].x
@ReadOnly @timeout 1.5
@env HOST, [PORT] 접속할 곳
@secret [TOKEN]  The key.
@env TOKEN - API key
@requires git  jq  for the log
@exit 1 2 no match
@example {"mode": "=>"} => {
  "ok": true }
@example {}
@returns {string} Text
  that goes on.
@see elsewhere
@author Someone`),
  );
  expect(tool).toEqual({
    description: 'Do it, for me@example.com.',
    inputSchema: {
      type: 'object',
      properties: {
        mode: { type: 'string', enum: ['a b', 'c'], default: 'a b', description: 'Which, of two.' },
        ids: {
          type: 'array',
          items: { type: 'integer', minimum: 1 },
          default: [1, 2],
          description: 'Ids.',
        },
        code: { type: 'string', default: '007' },
        all: { type: 'boolean', default: false },
        rows: {
          type: 'array',
          items: { type: 'object', properties: { x: { type: 'number' } }, required: ['x'] },
        },
      },
      required: ['rows'],
    },
    readonly: true,
    timeout: 1.5,
    variables: [
      { name: 'HOST', secret: false, optional: false },
      { name: 'PORT', secret: false, optional: true },
      { name: 'TOKEN', secret: true, optional: false },
    ],
    requires: ['git', 'jq'],
    exitCodes: [1, 2],
    examples: [
      { args: { mode: '=>' }, result: { ok: true }, line: 15 },
      { args: {}, line: 17 },
    ],
  });
});

test.for([
  ['@parm {string} a', 'Did you mean @param?'],
  ['@read-only', 'Did you mean @readonly?'],
  ['@secrets A', 'Did you mean @secret?'],
  ['@evn A', 'Did you mean @env?'],
  ['@param {int} a', 'Did you mean "integer"?'],
  ['@param {strng[]} a', 'Did you mean "string"?'],
  ['@param a text', '"a" has no type'],
  ['@param {string}', 'has no name'],
  ['@param {string a', 'a { with no }'],
  ['@param {string} a=1', 'Write: [a=1]'],
  ['@param {string} __proto__', '"__proto__" cannot be a name'],
  ['@param {string} dry-run', "cannot be an argument's name"],
  ['@param {string} FIRST', 'declared twice'],
  ['@param {integer} [a=x]', 'is no {integer}'],
  [`@param {'a'|'b'} [a=c]`, 'The default of "a"'],
  ['@timeout 5m', 'takes seconds'],
  ['@timeout 0', 'takes seconds'],
  ['@readonly mostly', 'takes no value'],
  ['@secret', 'has no value'],
  ['@env A=1', 'cannot take "A=1"'],
  ['@secret A B=1', 'cannot take "B=1"'],
  ['@exit 256', 'cannot take "256"'],
  [`@example {a: 1}`, 'must be JSON'],
  ['@example {} => yes', 'The result'],
  ['@example [1]', 'a JSON object'],
  ['@command ls', 'only in a NAME.tool'],
])('refuses %s', async ([tag, message]) => {
  const { problem } = await declareOne('a.sh', `# Do it.\n# @param {string} first\n# ${tag}\n`);
  expect(problem).toMatchObject({ line: 3, message: expect.stringContaining(message) });
});

test('any header gives back the arguments that it was written from', () => {
  const text = fc.stringMatching(/^[a-z가-힣][a-z가-힣0-9.,'"(){}[\]=]{0,12}$/u);
  const typed = fc.oneof(
    fc.tuple(fc.constant('string'), fc.string()),
    fc.tuple(fc.constant('integer'), fc.integer()),
    fc.tuple(fc.constant('boolean'), fc.boolean()),
  );
  const param = fc.record({
    name: fc.stringMatching(/^[a-z]\w{0,8}$/),
    typed,
    optional: fc.boolean(),
    text,
  });
  const params = fc.uniqueArray(param, { selector: ({ name }) => name.toUpperCase() });
  const marks = fc.constantFrom('# ', '#', '//\t', '  -- ');
  fc.assert(
    fc.property(params, marks, fc.constantFrom(' ', '\t', '   '), (all, mark, gap) => {
      const tags = all.map(({ name, typed: [type, value], optional, text }) =>
        ['@param', `{${type}}`, optional ? `[${name}=${JSON.stringify(value)}]` : name, text].join(
          gap,
        ),
      );
      const { properties, required = [] } = read(
        commented(['Do it.', ...tags].join('\n'), mark),
      ).inputSchema;
      expect(required).toEqual(all.filter(({ optional }) => !optional).map(({ name }) => name));
      for (const {
        name,
        typed: [type, value],
        optional,
        text,
      } of all) {
        expect(properties[name]).toEqual({
          type,
          description: text,
          ...(optional && { default: value }),
        });
      }
    }),
  );
});

test('any text is a declaration, or a fault on one of its lines', () => {
  const pieces = [
    '@param ',
    '@example ',
    '@env ',
    '@exit ',
    '@timeout ',
    '{',
    '}',
    '[',
    ']',
    '=',
    '=>',
    'string',
    'object',
    'a',
    '.',
    '|',
    `'`,
    '"',
    ' ',
    '\n# ',
    '\n',
    '/*',
    '*/',
    '1',
    'constructor',
  ];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' }), (parts) => {
      const text = `# Do it.\n# ${parts.join('')}`;
      let answer: unknown;
      try {
        answer = read(text).inputSchema.type;
      } catch (error) {
        answer =
          error instanceof Fault && error.line >= 1 && error.line <= text.split('\n').length
            ? 'fault'
            : error;
      }
      expect(['object', 'fault']).toContain(answer);
    }),
    { numRuns: 2000 },
  );
});
