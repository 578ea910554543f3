import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { RULES } from '../../src/catalog/config-file.ts';
import { host, py, pyScript, sh, ts } from '../support/host.ts';
import { repository, type Workspace } from '../support/workspace.ts';

async function list(ws: Workspace, options = {}) {
  const { tools, problems } = JSON.parse((await ws.dogu(['list', '--json'], options)).stdout);
  return {
    names: tools.map(({ name }) => name),
    problems: problems.map(({ file, line, message }) => `${basename(file)}:${line} ${message}`),
  };
}

test('only tools are listed, and each bad file is one problem', async () => {
  const tool = sh(':');
  const passedOver =
    '_helper.sh .hidden.sh a.test.ts README.md LICENSE data.CSV uv.lock a.sh~ a.sh.bak #a.sh# types.d.ts _lib/a.sh node_modules/a.sh __pycache__/a.pyc';
  const { ws } = await host({
    ...Object.fromEntries(passedOver.split(' ').map((name) => [name, tool])),
    'git/last-commit.sh': tool,
    '3d view.sh': tool,
    '용량.py': pyScript(''),
    [`${'a'.repeat(48)}.sh`]: tool,
    'twin.sh': tool,
    'more/twin.py': pyScript(''),
    'legacy.sh': Buffer.from('# \xbf\xeb\xb7\xae\n', 'latin1'),
    '~/.dogu/tools/mine.sh': tool,
  });
  symlinkSync('.', ws.path('.dogu/tools/circle'));
  symlinkSync('nowhere', ws.path('.dogu/tools/dangling.sh'));
  const { names, problems } = await list(ws, { cwd: '.dogu/tools/git' });
  expect(names).toEqual(['last_commit', 'mine']);
  expect(problems.sort()).toEqual(
    [
      /^3d view.sh:1 .*Rename/,
      /^a+.sh:1 .*47/,
      /^dangling.sh:1/,
      /^legacy.sh:1 .*UTF-8/,
      /^twin.sh:1 .*more\/twin.py/,
      /^용량.py:1 .*ASCII/,
    ].map((words) => expect.stringMatching(words)),
  );
});

test("listing runs no tool's code", async () => {
  const { ws, discover } = await host({
    'node.ts': ts('', { top: `(await import('node:fs')).writeFileSync('ran', '');` }),
    'python.py': py('python', 'pass', { top: 'open("ran", "w")' }),
    'shell.sh': sh(': > ran'),
  });
  expect(await discover()).toHaveLength(3);
  expect(ws.exists('ran')).toBe(false);
});

test('hosts are offered 400 tools, and none that is on demand', async () => {
  const tools = Array.from({ length: 403 }, (_, at) => [
    `t${`${at}`.padStart(3, '0')}.sh`,
    sh(`echo ${at}`),
  ]);
  const { ws, write, discover, call } = await host(Object.fromEntries(tools));
  expect(await discover()).toHaveLength(400);
  expect((await list(ws)).problems).toEqual([expect.stringMatching(/^t400.sh:1 .*onDemand/)]);
  write({ '/.dogu/config.json': '{ "onDemand": ["t0*", "t402"] }' });
  expect(await discover()).toHaveLength(302);
  expect(await call('t402')).toBe(402);
});

test('a bad setting is a problem with its line, and hides no tool', async () => {
  const { ws, write } = await host({
    'a.sh': sh(':'),
    '/.dogu/config.json': '{\n"Runner": false,\n"env": "A"\n}',
  });
  expect(await list(ws)).toEqual({
    names: ['a'],
    problems: [
      'config.json:2 Unknown setting "Runner". Did you mean "runner"?',
      'config.json:3 "env" must be a list of variable names.',
    ],
  });
  write({ '/.dogu/config.json': '{\n"env": [\n' });
  expect((await list(ws)).problems).toEqual([
    expect.stringMatching(/^config.json:3 This is not valid JSON/),
  ]);
});

test.each([
  ['{ "env": ["REGION"]', 'config.json:1: This is not valid JSON'],
  ['["REGION"]', 'one JSON object'],
  ['{ "env": "REGION" }', 'a list of variable names'],
  ['{ "env": ["REGION=eu"] }', 'a list of variable names'],
  ['{ "Env": ["REGION"] }', 'Did you mean "env"?'],
])('no tool runs without the variables that %s meant to pass', async (config, cause) => {
  const { write, call } = await host(
    { 'where.sh': sh('printf "$REGION"'), '/.dogu/config.json': config },
    { env: { REGION: 'eu' } },
  );
  expect((await call('where')).error.message).toContain(cause);
  write({ '/.dogu/config.json': '{ "env": ["REGION"], "unknown": 1 }' });
  expect(await call('where')).toEqual({ output: 'eu' });
});

test('the published schema names every setting', () => {
  const { properties } = JSON.parse(readFileSync(join(repository, 'config.schema.json'), 'utf8'));
  expect(Object.keys(properties)).toEqual(Object.keys(RULES));
});

const adopt = (discoveryCommand: string, callCommand = 'sh call.sh') => ({
  '/.dogu/config.json': JSON.stringify({ adopted: { discoveryCommand, callCommand } }),
});

test('adopted tools are mended, and keep their names and environment', async () => {
  const parameters = { type: 'OBJECT', properties: { n: { type: 'INTEGER' } } };
  const declared = [
    { function_declarations: [{ name: 'old-tool', description: 'Old.', parameters }] },
    { name: 'no good' },
  ];
  const { ws, discover, call } = await host(
    {
      ...adopt('cat "my list.json"', 'sh $WHERE first'),
      '/my list.json': JSON.stringify(declared),
      '/call.sh': 'echo noise >&2; echo "[\\"$* $ANY\\", $(cat)]"',
    },
    { env: { ANY: 'kept', WHERE: 'call.sh' } },
  );
  expect(await discover()).toMatchObject([
    {
      name: 'old-tool',
      parametersJsonSchema: { type: 'object', properties: { n: { type: 'integer' } } },
    },
  ]);
  expect(await call('old-tool', { n: '1' })).toEqual(['first old-tool kept', { n: 1 }]);
  expect((await list(ws)).problems).toEqual([expect.stringContaining('"no good"')]);
});

test.each([
  ['false', 'exit code 1'],
  ['echo nonsense', 'not JSON'],
  ['no-such-program', 'could not be started'],
  ['sleep 300', '10 seconds'],
])(
  'the discovery command "%s" is one problem, and the other tools stay',
  async (command, cause) => {
    const { ws } = await host({ 'a.sh': sh(':'), ...adopt(command) });
    expect(await list(ws)).toEqual({ names: ['a'], problems: [expect.stringContaining(cause)] });
  },
);

test("the user's hand-written tools stay available inside a project", async () => {
  const tools = { discoveryCommand: 'python3 $HOME/bin/get_tools.py', callCommand: 'echo' };
  const { ws, discover, call } = await host({
    'check_size.sh': sh('echo 1'),
    '~/.gemini/settings.json': JSON.stringify({ tools }),
  });
  cpSync(join(repository, 'test/fixtures/recipe/bin'), ws.path('~/bin'), { recursive: true });
  expect((await discover()).map(({ name }) => name)).toEqual(['check_size', 'say_hello']);
  expect([await call('check_size'), await call('say_hello', { name: 'a' })]).toEqual([
    1,
    { output: 'say_hello\n' },
  ]);
});
