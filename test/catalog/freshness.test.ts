import { cpSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { has, host, PATHS, py, pyScript, sh, ts } from '../support/host.ts';

const ECHO = ts('return { n };', { params: '{ n }: { n: number }' });

describe.each(PATHS)('%s', (path) => {
  test('an edit to a tool or to what it imports shows in the very next call', async () => {
    const { write, call } = await host({ 'keep.sh': sh(':') }, { path });
    write({
      'node.ts': ts('return n;', { top: `import { n } from './_n';` }),
      'function.py': py('function', 'import _n\nreturn _n.n'),
      'script.py': pyScript('import _n\nprint(_n.n)'),
    });
    for (const n of [1, 2, 3]) {
      write({
        '_n.js': `export const n = ${n};`,
        '_n.py': `n = ${n}`,
        'own.py': py('own', `return ${n}`),
      });
      expect(
        await Promise.all(['node', 'function', 'script', 'own'].map((name) => call(name))),
      ).toEqual([n, n, n, n]);
    }
    write({ '_n.ts': 'export const n = 4;' });
    expect(await call('node')).toBe(4);
  });

  test('so does an edit to an imported type, a tsconfig or an installed package', async () => {
    const top = `import type { Args } from '../../types';\nimport { n } from '#n';\nimport m from 'm';`;
    const { write, call } = await host(
      {
        'typed.ts': ts('return [args, n, m];', { top, params: 'args: Args' }),
        '/types.ts': 'export type Args = { a: string };',
        '/tsconfig.json': '{ "extends": "./base.json" }',
        '/base.json': '{ "compilerOptions": { "paths": { "#n": ["./one.ts"] } } }',
        '/one.ts': 'export const n = 1;',
        '/two.ts': 'export const n = 2;',
        '/node_modules/m/index.js': 'module.exports = 1;',
      },
      { path },
    );
    expect(await call('typed', { a: '1' })).toEqual([{ a: '1' }, 1, 1]);
    write({ '/types.ts': 'export type Args = { a: number };' });
    expect(await call('typed', { a: '1' })).toEqual([{ a: 1 }, 1, 1]);
    write({ '/base.json': '{ "compilerOptions": { "paths": { "#n": ["./two.ts"] } } }' });
    expect(await call('typed', { a: 1 })).toEqual([{ a: 1 }, 2, 1]);
    write({ '/node_modules/m/index.js': 'module.exports = 2;' });
    expect(await call('typed', { a: 1 })).toEqual([{ a: 1 }, 2, 2]);
  });

  test("a project's tool takes a personal one's place, and gives it back", async () => {
    const { ws, write, call } = await host({ '~/.dogu/tools/who.sh': sh('echo 1') }, { path });
    expect(await call('who')).toBe(1);
    write({ 'deep/who.sh': sh('echo 2') });
    expect(await call('who')).toBe(2);
    rmSync(ws.path('.dogu/tools/deep/who.sh'));
    expect(await call('who')).toBe(1);
  });

  test('100 calls at once on a cold cache that keeps being deleted', async () => {
    const { ws, call } = await host(
      { 'node.ts': ECHO, 'shell.sh': sh('cat', '@param {number} n') },
      { path },
    );
    const sweep = () => void ws.exec('rm', ['-rf', '.dogu/cache']);
    const sweeper = setInterval(sweep, 500);
    const numbers = Array.from({ length: 100 }, (_, n) => ({ n }));
    const results = Promise.all(numbers.map((args) => call(args.n % 2 ? 'node' : 'shell', args)));
    expect(await results.finally(() => clearInterval(sweeper))).toEqual(numbers);
  }, 400_000);

  test('a cache that is corrupt, or is no folder, changes nothing', async () => {
    const { ws, call, discover } = await host({ 'echo.ts': ECHO }, { path });
    const flipped = (text: string) =>
      text.replace('"number"', '"string"').replace(/base64,.{40}/, 'base64,');
    for (const spoil of [
      flipped,
      (text: string) => text.slice(0, -9),
      () => '\0\0',
      () => 'null',
    ]) {
      await call('echo', { n: 0 });
      for (const name of readdirSync(ws.path('.dogu/cache'))) {
        ws.write({ [`.dogu/cache/${name}`]: spoil(ws.read(`.dogu/cache/${name}`)) });
      }
      expect(await call('echo', { n: 1 })).toEqual({ n: 1 });
    }
    rmSync(ws.path('.dogu/cache'), { recursive: true, maxRetries: 5 });
    ws.write({ '.dogu/cache': '' });
    expect(await call('echo', { n: 2 })).toEqual({ n: 2 });
    expect(await discover()).toHaveLength(1);
  });
});

test("another project's cache is not believed", async () => {
  const [theirs, ours] = [
    await host({ 'n.ts': ts('return 1;') }),
    await host({ 'n.ts': ts('return 2;') }),
  ];
  await theirs.call('n');
  cpSync(theirs.ws.path('.dogu/cache'), ours.ws.path('.dogu/cache'), {
    recursive: true,
    preserveTimestamps: true,
  });
  expect(await ours.call('n')).toBe(2);
});

test.runIf(has('bwrap'))('everything works where no disk can be written', async () => {
  const { ws } = await host({ 'node.ts': ECHO, 'long.py': pyScript('print("x" * 50000)') });
  const run = async (...args: string[]) => {
    const sandbox = ['--ro-bind', '/', '/', '--dev', '/dev', '.dogu/gemini', ...args];
    return JSON.parse(
      (await ws.exec('bwrap', sandbox, { input: args[0] === 'node' ? '{"n":1}' : '' })).stdout,
    );
  };
  expect(await run()).toHaveLength(2);
  expect(await run('node')).toEqual({ n: 1 });
  expect(Object.keys(await run('long'))).toEqual(['truncated', 'head', 'tail']);
});
