import fc from 'fast-check';
import { expect, test } from 'vitest';
import { commandWords } from '../../src/call/command-words.ts';
import { declareCommand } from '../../src/declare/command.ts';

const TYPES = {
  a: 'string',
  b: 'string',
  n: 'integer',
  list: 'string[]',
  dry_run: 'boolean',
  order: `'-r'|'x'`,
};

function words(command: string, args = {}) {
  const params = Object.entries(TYPES).filter(([name]) => command.includes(`{${name}}`));
  const text = [
    'Do it.',
    ...params.map(([name, type]) => `@param {${type}} [${name}]`),
    `@command ${command}`,
  ].join('\n');
  const { program, inputSchema } = declareCommand({ file: 'a.tool', text, compiled: false });
  return commandWords(program.template, args, inputSchema);
}

test.for([
  ['p {a} --b={b}', { a: 'x y; $(z)' }, ['x y; $(z)']],
  ['p {a}', { a: '' }, ['']],
  ['p [--by {a}] [ -n {n} ]', { n: -1 }, ['-n', '-1']],
  ['p {list} --tag={list}', { list: ['x', 'y'] }, ['x', 'y', '--tag=x', '--tag=y']],
  ['p [--tags {list}]', { list: ['x', 'y'] }, ['--tags', 'x', 'y']],
  ['p [--tags {list}]', { list: [] }, []],
  ['p {dry_run} --on={dry_run}', { dry_run: true }, ['--dry-run', '--on=true']],
  ['p {dry_run} --on={dry_run}', { dry_run: false }, ['--on=false']],
  ['p {order} --a={a} -- {b}', { order: '-r', a: '-x', b: '-y' }, ['-r', '--a=-x', '--', '-y']],
  [
    `p "it's {a}" '{print} $1' '' a\\ b {} x[0] '[y]'`,
    { a: '{b}' },
    ["it's {b}", '{print} $1', '', 'a b', '{}', 'x[0]', '[y]'],
  ],
  ['p one \\\n  two\n  [x[{n}]]', { n: 1 }, ['one', 'two', 'x[1]']],
  ['python3 report.py -c {a}', { a: 'x' }, ['report.py', '-c', 'x']],
  [`sh -c 'echo "$1"' sh {a}`, { a: 'x' }, ['-c', 'echo "$1"', 'sh', 'x']],
])('%s with %j', ([command, args, expected]) => {
  expect(words(command, args).slice(1)).toEqual(expected);
});

test.for([
  ['git log {a}', { a: '--output=x' }, '"a" must not start with "-"'],
  ['p {list}', { list: ['x', '-y'] }, '"list" must not start'],
  ['p {a}{b}', { a: '', b: '-y' }, '"b" must not start'],
  ['p {a}-{b}', { a: '', b: 'y' }, '"a" must not be empty'],
  ['p [-- {b}] {a}', { a: '-y' }, '"a" must not start'],
  ['p -- {a}', { a: 'x\0' }, 'NUL'],
])('%s refuses %j', ([command, args, message]) => {
  expect(() => words(command, args)).toThrow(
    expect.objectContaining({
      code: 'invalid_arguments',
      message: expect.stringContaining(message),
    }),
  );
});

test.for([
  ['{a} x', 'a fixed program'],
  ['./bin/{a}', 'a fixed program'],
  ['', 'a fixed program'],
  ['A=1 p', 'env NAME=value'],
  ['p {lisst}', '{lisst} has no @param'],
  ['p\nA remark.', 'Indent this line'],
  ['p | wc', 'No shell reads'],
  ['p 2>/dev/null', 'No shell reads'],
  ['p "Bearer $TOKEN"', 'No shell reads'],
  [`p 'x`, 'never closes'],
  ['p [--x {a}', 'a closing ]'],
  ['p [--x]', 'needs an {argument}'],
  ['p [{a} [{b}]]', 'do not nest'],
  ['p {list}={list}', 'two lists'],
  ['bash -c "echo {a}"', '{a} would be run as code'],
  ['bash -e -o pipefail -c "echo {a}"', '{a} would be run as code'],
  ['p {a}\n@param {string} other', 'never uses {other}'],
  ['p\n@command q', 'one @command'],
])('%j is a problem', ([command, message]) => {
  expect(() => words(command)).toThrow(message);
});

test('a value is one word, unchanged, and never an option', () => {
  const value = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('', '-', '--', '-x', '{b}', ' -x'),
  );
  fc.assert(
    fc.property(value, value, fc.array(value, { maxLength: 3 }), (a, b, list) => {
      const call = () => words('p {a}{b} [--list {list}] --b={b} -- {a}', { a, b, list });
      const refused = [a + b, ...list].some((word) => word.startsWith('-') || word.includes('\0'));
      if (refused) expect(call).toThrow(expect.objectContaining({ code: 'invalid_arguments' }));
      else
        expect(call()).toEqual([
          'p',
          a + b,
          ...(list.length ? ['--list', ...list] : []),
          `--b=${b}`,
          '--',
          a,
        ]);
    }),
    { numRuns: 500 },
  );
});

test('any fixed word, once quoted, comes back as it was', () => {
  fc.assert(
    fc.property(fc.array(fc.string()), (fixed) => {
      const quoted = fixed.map((word) => `'${word.replaceAll(`'`, `'\\''`)}'`);
      expect(words(`p ${quoted.join(' ')}`)).toEqual(['p', ...fixed]);
    }),
  );
});
