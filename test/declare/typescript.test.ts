import { expect, test } from 'vitest';
import { declare, declareOne, problemOf } from './support.ts';

const string = { type: 'string' };
const number = { type: 'number' };
const path = { type: 'string', format: 'path' };
const tool = (parameter: string, above = '') =>
  `${above}\n/** Do it. */\nexport default function (${parameter}) {}\n`;

/** Declares a file for each case in one batch, and compares what `pick` gives. */
async function check(cases, extension: string, pick, others = {}) {
  const name = (at: number) => `t${at}.${extension}`;
  const all = await declare(
    Object.fromEntries(cases.map(([text], at) => [name(at), text])),
    others,
  );
  for (const [at, [text, expected]] of cases.entries()) {
    const found = all[name(at)];
    if (expected instanceof RegExp) expect.soft(problemOf(found), text).toMatch(expected);
    else expect.soft(found.problem ?? pick(found), text).toEqual(expected);
  }
}

test('turns types into schemas', async () => {
  const above = `enum Color { Red = 'red', Blue = 'blue' } enum Level { Low, High }
    const SIZES = ['small', 'large'] as const; type Speed = 'slow' | 'fast'; interface User { id: number; name: string; mail?: string }`;
  const types: [string, object][] = [
    ['boolean', { type: 'boolean' }],
    [`'low' | 'high' | 'max'`, { type: 'string', enum: ['low', 'high', 'max'] }],
    ['Speed', { type: 'string', enum: ['slow', 'fast'] }],
    ['1 | 2', { type: 'integer', enum: [1, 2] }],
    ['Color', { type: 'string', enum: ['red', 'blue'] }],
    ['Level', { type: 'integer', enum: [0, 1] }],
    ['(typeof SIZES)[number]', { type: 'string', enum: ['small', 'large'] }],
    ['readonly string[]', { type: 'array', items: string }],
    ['Array<number[]>', { type: 'array', items: { type: 'array', items: number } }],
    ['[number, number]', { type: 'array', items: number, minItems: 2, maxItems: 2 }],
    [
      '[string, number]',
      { type: 'array', prefixItems: [string, number], minItems: 2, maxItems: 2 },
    ],
    ['string | null', { anyOf: [{ type: 'null' }, string] }],
    ['string | boolean', { anyOf: [{ type: 'boolean' }, string] }],
    ['Record<string, number>', { type: 'object', additionalProperties: number }],
    ['Record<string, unknown>', { type: 'object' }],
    ['object', { type: 'object' }],
    ['unknown', {}],
    ['any', {}],
    ['`v${number}`', string],
    [`string & { brand: 'id' }`, string],
    [`Pick<User, 'id'>`, { type: 'object', properties: { id: number }, required: ['id'] }],
    [`Partial<Omit<User, 'id'>>`, { type: 'object', properties: { name: string, mail: string } }],
    ['{ a?: string } & { b?: number }', { type: 'object', properties: { a: string, b: number } }],
    ['Date', /^4: JSON cannot carry "x", which is a Date/],
    ['Map<string, string>', /^4: JSON cannot carry "x", which is a Map/],
    ['Set<string>[]', /JSON cannot carry/],
    ['bigint', /JSON cannot carry/],
    ['() => void', /JSON cannot carry/],
    ['Buffer', /^4: Cannot find the type Buffer/],
    ['Usr', /^4: Cannot find the type Usr/],
  ];
  const cases = types.map(([type, schema]) => [tool(`args: { x: ${type} }`, above), schema]);
  await check(cases, 'ts', ({ inputSchema }) => inputSchema.properties.x);
});

test('reads comments, tags and defaults of members', async () => {
  const { inputSchema } = await declareOne(
    'a.ts',
    `const LIMIT = 5; enum Mode { Fast = 'fast', Slow = 'slow' }
    /**
     * Do it.
     * @param args.late Told above.
     */
    export default async function ({ count = -1, files = ['a'], limit = LIMIT, mode = Mode.Slow,
      when = Date.now(), deep: { on = true } = {}, name: renamed = '길동' }: {
      /** How many. @integer @minimum -1 @maximum 9 */
      count: number;
      /**
       * What to read,
       * in order.
       * @path
       */
      files?: string[]; // not about limit
      limit?: number;
      // A plain comment.
      mode?: Mode;
      when?: number; // Beside.
      deep?: { on?: boolean };
      /** @pattern ^\\p{L}+ ?$ */
      name?: string;
      late: string;
    }) {}`,
  );
  expect(inputSchema).toEqual({
    type: 'object',
    properties: {
      count: { type: 'integer', minimum: -1, maximum: 9, description: 'How many.', default: -1 },
      files: { type: 'array', items: path, description: 'What to read, in order.', default: ['a'] },
      limit: { ...number, default: 5 },
      mode: { ...string, enum: ['fast', 'slow'], description: 'A plain comment.', default: 'slow' },
      when: { ...number, description: 'Beside.' },
      deep: { type: 'object', properties: { on: { type: 'boolean', default: true } }, default: {} },
      name: { ...string, pattern: '^\\p{L}+ ?$', default: '길동' },
      late: { ...string, description: 'Told above.' },
    },
    required: ['late'],
  });
});

test('finds the function however it is exported', async () => {
  const found = ['Do it.', ['a']];
  const cases = [
    ['/** Do it. */\nexport default async ({ a }: { a: string }) => a;', found],
    ['/** Do it. */\nfunction f({ a }: { a: string }) {}\nexport default f;', found],
    ['/** Do it. */\nconst f = (x: { a: string }) => 1;\nexport { f as default };', found],
    [
      'type F = (x: { a: string }) => void;\n/** Do it. */\nconst f: F = ({ a }) => {};\nexport default f;',
      found,
    ],
    [`export { default } from './_real.ts';`, found],
    [
      `import { wrap } from './_real';\n/** Do it. */\nexport default wrap(({ a }: { a: string }) => a);`,
      found,
    ],
    [
      `// Do it.\nimport 'node:fs';\n\nexport default function (x: { a: string } = { a: '' }) {}`,
      found,
    ],
    [
      `\uFEFF// 한글\r\n/**\r\n * Do it.\r\n */\r\nexport default function (x?: { a: string }) {}`,
      found,
    ],
    ['/** Do it. */\nexport default function <T extends { a: string }>(x: T) {}', found],
    [tool(`{ a = 'x' } = {}`), found],
    [tool('x: { a: string }', '/**\n * Help.\n * @example help()\n */\nfunction help() {}'), found],
    [
      '/** Options. */\ntype O = { a: 1 };\nexport default (x: O) => x;',
      /^3: This tool has no description/,
    ],
    [tool('x: { a: 1 } | { b: 1 }'), /no choice of objects/],
    [tool(''), ['Do it.', []]],
    [tool('_: {}'), ['Do it.', []]],
    [tool('_: Record<string, never>'), ['Do it.', []]],
    [tool('a: string'), /^3: A tool takes its arguments as one object/],
    [tool('a: { a: 1 }, b: number'), /one object/],
    [tool('{ a }'), /^3: "a" has no type/],
    [tool('args'), /^3: The arguments have no types/],
    [tool('{ a, b }: { a: string }'), /"b" has no type/],
    [tool('x: { /** @intger */ a: number }'), /^3: Unknown tag @intger. Did you mean @integer/],
    [tool('x: { /** @path */ a: number }'), /@path is for a string/],
    [tool('x: { /** @pattern ( */ a: string }'), /Mend this pattern/],
    [tool('x: { 이름: string }'), /"이름" cannot be an argument's name/],
    ['export default function () {}', /^1: This tool has no description/],
    ['/** Do it. */\nexport default { a: 1 };', /^2: The default export is not a function/],
    ['/** Do it. */\nexport function run() {}', /^2: Nothing calls run.*export default run/],
    [
      '// 한글 한글\n/** Do it. */\nexport default function () {\n  let = = 1\n}',
      /^4: Syntax error/,
    ],
  ];
  await check(cases, 'ts', (t) => [t.description, Object.keys(t.inputSchema.properties)], {
    '_real.ts': `${tool('x: { a: string }')}export const wrap = <A>(f: (a: A) => unknown) => (a: A) => f(a);`,
  });
});

test('reads JSDoc types in JavaScript', async () => {
  const js = (tags: string, parameter = '{ a, n }', above = '') =>
    `${above}/**\n * Do it.\n * ${tags.replaceAll('\n', '\n * ')}\n */\nexport default function (${parameter}) {}`;
  const both = (a, n) => ({ type: 'object', properties: { a, n }, required: ['a'] });
  const described = both({ ...path, description: 'File.' }, { type: 'integer', default: 2 });
  const cases = [
    [js('@param {path} a File.\n@param {integer} [n=2]'), described],
    [js('@param {path} a File.\n@param {integer} [n]', '{ a, n = 2 }'), described],
    [js('@param {path} a File.\n@param {integer} [n=2]', 'args'), described],
    [
      js('@param {object} args\n@param {path} args.a - File.\n@param {integer} [args.n=2]'),
      described,
    ],
    [
      js(
        '@param {Object} o\n@param {string} o.a File. @path\n@param {number} [o.n=2] @integer',
        'o',
      ),
      described,
    ],
    [js('@param {{ a: string, n?: number }} args'), both(string, number)],
    [js('@param {{ a: path, n?: integer }} args'), both(path, { type: 'integer' })],
    [
      js(
        '@param {Args} args',
        '{ a, n }',
        '/**\n * @typedef {object} Args\n * @property {path} a File.\n * @property {integer} [n=2]\n */\n',
      ),
      described,
    ],
    [js(`@param {import('./_types.ts').Args} args`), both(string, number)],
    [
      js('@param {Args} args', 'args', `/** @import { Args } from './_types.ts' */\n`),
      both(string, number),
    ],
    [js('@param {Args} args'), /^3: Cannot find the type Args/],
    [
      js('@param {object} o\n@param {Nope} o.a\n@param {number} o.n'),
      /^4: Cannot find the type Nope/,
    ],
    [js('@readonly'), /"a" has no type/],
    [js('@param {string} a'), /"n" has no type/],
    [
      js('@param {path} a File.\n@param {integer} [n=2]').replace(
        'export default',
        'module.exports =',
      ),
      described,
    ],
  ];
  await check(cases, 'js', ({ inputSchema }) => inputSchema, {
    '_types.ts': 'export interface Args { a: string; n?: number }',
  });
});

test('a file with no default export is a script', async () => {
  const script = '// Say it.\n// @param {string} a\nconsole.log("export default");\n';
  const all = await declare({
    'a.js': script,
    'b.ts': `#!/usr/bin/env node\n${script}`,
    'c.ts': `#!/usr/bin/env bun\n${script}`,
  });
  expect(Object.values(all).map(({ program }) => program)).toEqual([
    { kind: 'script', interpreter: ['node'] },
    { kind: 'node-script' },
    { kind: 'script', interpreter: ['bun'] },
  ]);
});

test('a type that holds itself becomes a reference', async () => {
  const { inputSchema } = await declareOne(
    'a.ts',
    tool('x: { tree: Tree }', 'type Tree = { kids: Tree[] };'),
  );
  const kids = { type: 'array', items: { $ref: '#/$defs/type1' } };
  const tree = { type: 'object', properties: { kids }, required: ['kids'] };
  expect(inputSchema).toMatchObject({ properties: { tree }, $defs: { type1: tree } });
});

test('a type that is not found is never taken as any', async () => {
  const gone = `import type { Gone } from './_gone';`;
  const cases = [
    [tool('x: Gone', gone), /Cannot find the type Gone/],
    [
      tool('x: A', `${gone} interface A extends Gone { a: string }`),
      /^1: Cannot find the type Gone/,
    ],
    [tool('x: { key: keyof Gone }', gone), /Cannot find the type Gone/],
    [tool(`x: Pick<Gone, 'a'>`, gone), /Cannot find the type Gone/],
    [tool(`x: { a: import('./_gone').A }`), /Cannot find the type A/],
    [
      tool('x: z.infer<typeof s>', `import { z } from 'zod'; const s = z.object({});`),
      /Cannot find the type z.infer/,
    ],
    [
      tool('x: { a: typeof v }', `import { f } from './_gone'; const v = f();`),
      /Cannot (find|work out)/,
    ],
    [
      tool('x: Half', `import type { Half } from './_half';`),
      /_half.ts:2: Cannot find the type Gone/,
    ],
  ];
  await check(cases, 'ts', () => undefined, {
    '_half.ts': `${gone}\nexport interface Half extends Gone {}`,
  });
});

test('follows imports, packages and an old tsconfig, and names what the answer rests on', async () => {
  const all = await declare(
    {
      'tools/alone.ts': tool('x: { a: string }', `import 'node:fs'; import { b } from '../src/b';`),
      'tools/alias.ts': tool('x: A', `import type { A } from '@/a';`),
      'tools/base.ts': tool('x: B', `import type { B } from 'src/b.js';`),
      'tools/package.ts': tool('x: P', `import type { P } from 'pkg';`),
      'tools/gone.ts': tool('x: G', `import type { G } from './_gone.js'; import 'absent';`),
    },
    {
      'tsconfig.json': '\uFEFF{ // old\n "extends": "./config/base", }',
      'config/base.json': JSON.stringify({
        compilerOptions: {
          target: 'es5',
          moduleResolution: 'node',
          baseUrl: '..',
          paths: { '@/*': ['src/*'] },
        },
      }),
      'src/a/index.ts': `import type { B } from '../b'; export interface A extends B { a?: number }`,
      'src/b.ts': 'export interface B { /** @path */ b?: string }',
      'node_modules/pkg/package.json':
        '{ "name": "pkg", "version": "1.0.0", "types": "main.d.ts" }',
      'node_modules/pkg/main.d.ts': 'export interface P { p?: string }',
    },
  );
  expect(all['tools/alone.ts'].sources).toEqual(['tools/alone.json']);
  expect(all['tools/alias.ts'].inputSchema.properties).toEqual({ a: number, b: path });
  expect(all['tools/base.ts'].inputSchema.properties).toEqual({ b: path });
  expect(all['tools/package.ts'].inputSchema.properties).toEqual({ p: string });

  const holds = (...files: string[]) => expect.arrayContaining(files);
  expect(all['tools/alias.ts'].sources).toEqual(
    holds(
      'tools/tsconfig.json',
      'tsconfig.json',
      'config/base.json',
      'src/a.ts',
      'src/a/index.ts',
      'src/b.ts',
    ),
  );
  expect(all['tools/base.ts'].sources).not.toContain('src/a/index.ts');
  expect(all['tools/package.ts'].sources).toEqual(holds('node_modules/pkg/package.json'));
  expect(all['tools/gone.ts'].sources).toEqual(
    holds('tools/_gone.ts', 'node_modules/absent/package.json'),
  );
});
