import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { has, host, py, pyScript, sh, ts } from '../support/host.ts';

const PARAM = '@param {string} who';
const SCRIPTS = {
  sh: ['a.sh', `#!/bin/sh\n# Greet.\n# ${PARAM}\nif true; then\n\techo "안녕 $ARG_WHO"\nfi`],
  bash: [
    'a',
    `#!/usr/bin/env -S bash -eu\n# Greet.\n# ${PARAM}\n[[ \${BASH_SOURCE[0]} == "$0" && -f $0 ]]\ncat <<END\n안녕 $ARG_WHO\nEND`,
  ],
  python3: [
    'a.py',
    `#!/usr/bin/env python3\n# Greet.\n# ${PARAM}\nimport json, sys\nif __name__ == "__main__":\n\tprint("안녕", json.load(sys.stdin)["who"])`,
  ],
  ruby: ['a.rb', `#!/usr/bin/env ruby\n# Greet.\n# ${PARAM}\nputs "안녕 #{ENV['ARG_WHO']}"`],
  perl: ['a.pl', `#!/usr/bin/perl\n# Greet.\n# ${PARAM}\nprint "안녕 $ENV{ARG_WHO}\\n";`],
  php: [
    'a.php',
    `#!/usr/bin/env php\n<?php\n/**\n * Greet.\n * ${PARAM}\n */\necho "안녕 ", getenv('ARG_WHO'), "\\n";`,
  ],
  pwsh: ['a.ps1', `<#\nGreet.\n${PARAM}\n#>\nWrite-Output "안녕 $env:ARG_WHO"`],
  node: [
    'a.js',
    `#!/usr/bin/env node\n// Greet.\n// ${PARAM}\nconsole.log('안녕', process.env.ARG_WHO);`,
  ],
  'node ': [
    'a.ts',
    `#!/usr/bin/env node\n// Greet.\n// ${PARAM}\nimport { json } from 'node:stream/consumers';\nconsole.log('안녕', (await json(process.stdin) as { who: string }).who);`,
  ],
};

for (const [program, [name, text]] of Object.entries(SCRIPTS)) {
  test.runIf(has(program.trim()))(
    `${name} runs by ${program}, also with a BOM, CRLF or CR`,
    async () => {
      const { call } = await host({
        [name]: text,
        [name.replace('a', 'b')]: `\ufeff${text.replaceAll('\n', '\r\n')}`,
        [name.replace('a', 'c')]: text.replaceAll('\n', '\r'),
      });
      for (const tool of ['a', 'b', 'c'])
        expect(await call(tool, { who: '길동' })).toEqual({ output: '안녕 길동\n' });
    },
  );
}

test('a compiled program runs by its NAME.json', async () => {
  const { ws, call } = await host({
    'echo.json': '{"description": "Echo.", "parameters": {"properties": {"a": {}}}}',
  });
  copyFileSync('/bin/cat', ws.path('.dogu/tools/echo'));
  expect(await call('echo', { a: 1 })).toEqual({ a: 1 });
  chmodSync(ws.path('.dogu/tools/echo'), 0o644);
  expect((await call('echo')).error.message).toContain('chmod +x');
});

test('a Python tool imports neighbours and the project, and hides no module by its name', async () => {
  const top = 'import _near, app.core, random';
  const { call } = await host({
    'random.py': `${top}\nfrom random import Random\ndef random():\n    """Roll."""\n    return [_near.N, app.core.N, Random(1).randrange(1)]`,
    '_near.py': 'N = 1',
    '/app/core.py': 'N = 2',
  });
  expect(await call('random')).toEqual([1, 2, 0]);
});

test("the interpreter is the project's .venv, then an active environment, then PATH", async () => {
  const env = {};
  const { ws, call } = await host(
    { 'which.py': py('which', 'return [sys.prefix]', { top: 'import sys' }) },
    { env },
  );
  const venv = (name: string) =>
    execFileSync('python3', ['-m', 'venv', '--without-pip', ws.path(name)], { env: ws.env });
  expect((await call('which'))[0]).not.toContain(ws.base);
  venv('~/active');
  env.VIRTUAL_ENV = ws.path('~/active');
  expect(await call('which')).toEqual([ws.path('~/active')]);
  venv('.venv');
  expect(await call('which')).toEqual([ws.path('.venv')]);
});

test('a missing interpreter, module, package or uv is one line with the fix', async () => {
  const env = {};
  const block = '# /// script\n# dependencies = []\n# ///\n';
  const { ws, call } = await host(
    {
      'function.py': py('function', 'pass', { top: 'import no_such_module' }),
      'script.py': pyScript('import no_such_module'),
      'package.ts': ts('return pad;', { top: `import pad from 'no-such-package';` }),
      'inline.py': block + py('inline', 'pass'),
      'odd.sh': sh(':').replace('/bin/sh', '/usr/bin/env no-such-shell'),
    },
    { env },
  );
  const expectMissing = async (name: string, words: RegExp) =>
    expect(await call(name)).toEqual({
      error: { code: 'missing_requirement', message: expect.stringMatching(words) },
    });
  await expectMissing('function', /^The Python module "no_such_module".*Install.*$/);
  await expectMissing('script', /^The Python module "no_such_module".*Install.*$/);
  await expectMissing('package', /npm install no-such-package$/);
  await expectMissing('odd', /"no-such-shell".*Install/);
  env.PATH = ws.bin;
  await expectMissing('function', /Python was not found\. Install/);
  await expectMissing('inline', /Install uv/);
});

test.runIf(has('uv'))('a PEP 723 block runs through uv, with its own settings', async () => {
  const block =
    '# /// script\n# requires-python = ">=3.9"\n# dependencies = ["greeting"]\n# [tool.uv]\n# no-index = true\n# find-links = ["../../wheels"]\n# ///\n';
  const { ws, call } = await host({
    'function.py': block + py('function', 'return [greeting.WORD]', { top: 'import greeting' }),
    'script.py': `${block}"""Greet."""\nimport greeting\nprint(greeting.WORD)\n`,
    '/wheel/greeting.py': 'WORD = "안녕"',
    '/wheel/greeting-1.dist-info/METADATA': 'Metadata-Version: 2.1\nName: greeting\nVersion: 1\n',
    '/wheel/greeting-1.dist-info/WHEEL':
      'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
    '/wheel/greeting-1.dist-info/RECORD': '',
    '~/.config/uv/uv.toml': 'offline = true\npython-downloads = "never"\n',
  });
  mkdirSync(ws.path('wheels'));
  await ws.exec('sh', ['-c', 'python3 -m zipfile -c ../wheels/greeting-1-py3-none-any.whl *'], {
    cwd: 'wheel',
  });
  expect(await call('function')).toEqual(['안녕']);
  expect(await call('script')).toEqual({ output: '안녕\n' });
});

test("a TypeScript tool uses the project's packages and paths, and knows where it lies", async () => {
  const top = `import esm from 'esm-only';
import cjs from 'plain';
import linked from 'linked';
import { aliased } from '@/lib';
import helper from './_helper.cjs';
import data from './data.json' with { type: 'json' };
const awaited = await Promise.resolve('top');`;
  const body = `const name = 'plain', near = './_near.mjs';
return [esm, cjs, linked, aliased, helper, data, awaited, import.meta.dirname, import.meta.resolve('./a'),
  (await import(name)).default, (await import(near)).default];`;
  const { ws, call } = await host({
    'all.ts': ts(body, { top }),
    '_helper.cjs': `module.exports = [require('plain'), require('node:path').basename(__filename)];`,
    '_near.mjs': `export default 'near';`,
    'data.json': '[1]',
    '/package.json': '{}',
    '/tsconfig.json':
      '{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } }, "include": ["src"] }',
    '/src/lib.ts': `enum E { A = 'aliased' }\nexport const aliased = E.A + import.meta.url.slice(-11);`,
    '/packages/linked/package.json': '{ "main": "index.ts" }',
    '/packages/linked/index.ts': `export default 'linked' as string;`,
    '/node_modules/esm-only/package.json':
      '{ "type": "module", "exports": { "import": "./i.js" } }',
    '/node_modules/esm-only/i.js': `export default await 'esm';`,
    '/node_modules/plain/index.js': `module.exports = 'cjs';`,
  });
  symlinkSync('../packages/linked', ws.path('node_modules/linked'));
  const folder = ws.path('.dogu/tools');
  expect(await call('all')).toEqual([
    'esm',
    'cjs',
    'linked',
    'aliased/src/lib.ts',
    ['cjs', '_helper.cjs'],
    [1],
    'top',
    folder,
    `file://${encodeURI(folder)}/a`,
    'cjs',
    'near',
  ]);
});

test('a wrapped command takes text as text', async () => {
  const { ws, call } = await host({
    'log.tool': 'Log.\n@param {string} rev\n@command git log {rev}',
    'words.tool': "Words.\n@param {string[]} words\n@command printf '<%s>' {words}",
  });
  expect((await call('log', { rev: '--output=x' })).error.code).toBe('invalid_arguments');
  expect(ws.exists('x')).toBe(false);
  expect(await call('words', { words: ['a b', '$HOME; id'] })).toEqual({
    output: '<a b><$HOME; id>',
  });
  expect((await call('words', { words: ['x'.repeat(200_000)] })).error.code).toBe('too_large');
});
