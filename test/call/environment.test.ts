import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { BASE } from '../../src/call/environment.ts';
import { host, PATHS, py, sh, ts } from '../support/host.ts';
import { repository } from '../support/workspace.ts';

describe.each(PATHS)('%s', (path) => {
  test('a tool gets the base, what config.json passes and what it declares, and no more', async () => {
    const env = {
      GEMINI_API_KEY: 'key',
      https_proxy: 'proxy',
      PASSED: 'passed',
      BOTH: 'real',
      FILED: '',
      ABSENT: '${ABSENT}',
      DOGU_X: '1',
    };
    const { ws, call } = await host(
      {
        'show.ts': ts('return process.env;', {
          tags: ['@env BOTH', '@env FILED', '@env [ABSENT]'],
        }),
        'needy.sh': sh(':', '@env ABSENT', '@requires sh no-such-program'),
        '/.env': '\ufeff# 설정\r\nBOTH=file\r\n\r\nexport\tFILED="한 글" # why\r\nUNASKED=1',
        '/.dogu/config.json': '\ufeff{\r\n\t// for all\r\n\t"env": ["PASSED"],\r\n}',
      },
      { path, env },
    );
    expect(await call('show')).toEqual({
      ...ws.env,
      LANG: 'C.UTF-8',
      https_proxy: 'proxy',
      PASSED: 'passed',
      BOTH: 'real',
      FILED: '한 글',
    });
    const { error } = await call('needy');
    expect(error).toMatchObject({
      code: 'missing_requirement',
      message: expect.stringMatching(/ABSENT.*\.env.*no-such-program/),
    });
  });

  test('a secret shows in no result, error, saved output or log', async () => {
    const secret = 'Zq9"비밀/\\key 7Xw';
    const tags = ['@secret TOKEN'];
    const top = 'import json, os, sys, time, urllib.parse\ntoken = os.environ["TOKEN"]';
    const { ws, raw, call } = await host(
      {
        'spelt.py': py(
          'spelt',
          'return [token, json.dumps(token), urllib.parse.quote_plus(token), {token: 1}]',
          { top, tags },
        ),
        'split.py': py(
          'split',
          'for byte in token.encode():\n  os.write(1, bytes([byte])); os.write(2, bytes([byte])); time.sleep(0.002)',
          { top, tags },
        ),
        'thrown.py': py('thrown', 'raise ValueError(token)', { top, tags }),
        'long.py': py('long', 'print((token + "x" * 1001) * 2000)', { top, tags }),
        'other.sh': sh('cat .env', '@param {string} [text]'),
        '/.env': `TOKEN='${secret}'\n`,
      },
      { path },
    );
    expect(await call('other', { text: secret })).toEqual({ output: "TOKEN='***'\n" });
    expect(await call('spelt')).toEqual(['***', '"***"', '***', { '***': 1 }]);
    expect(await call('split')).toEqual({ output: '***', stderr: '***' });
    expect(await raw('thrown')).toContain('ValueError: ***');
    expect((await call('other', { [secret]: 1 })).error.message).toContain('"***"');
    const { full_output } = await call('long');
    expect(readFileSync(full_output, 'utf8') === `${`***${'x'.repeat(1001)}`.repeat(2000)}\n`).toBe(
      true,
    );
    await expect.poll(() => ws.read('.dogu/cache/log.jsonl')).toContain('"long"');
    expect((await ws.exec('grep', ['-rlE', 'Zq9|7Xw', '.dogu/cache'])).stdout).toBe('');
  });

  test('an edit to .env shows in the next call, whatever copy the host made of it', async () => {
    const names = ['COPIED', 'REMOVED', 'FILED', 'EXPORTED'];
    const { ws, write, discover, call } = await host(
      {
        'show.ts': ts(`return ${JSON.stringify(names)}.map((name) => process.env[name]);`, {
          tags: names.map((name) => `@env [${name}]`),
        }),
        '/.env': names.map((name) => `${name}=old-value\n`).join(''),
        '/.dogu/config.json': JSON.stringify({ runner: path === 'runner' }),
      },
      { path, env: { COPIED: 'old-value', REMOVED: 'old-value', EXPORTED: 'real' } },
    );
    if (path === 'fresh') await discover();
    await expect.poll(() => ws.read('.dogu/cache/env-copies.json')).not.toContain('old-value');
    expect(await call('show')).toEqual(['old-value', 'old-value', 'old-value', 'real']);
    write({ '/.env': 'COPIED=new\nFILED=new\nEXPORTED=new' });
    expect(await call('show')).toEqual(['new', null, 'new', 'real']);
  });
});

test('the docs list the base environment', () => {
  const page = readFileSync(join(repository, 'docs/calls.md'), 'utf8').replace(/ +/g, ' ');
  for (const [group, names] of Object.entries(BASE))
    expect(page).toContain(`| ${group} | \`${names}\` |`);
});
