import { expect, test } from 'vitest';
import { workspace } from '../support/workspace.ts';

test('every language gives a tool whose example passes', async () => {
  const ws = workspace({ '.dogu/tools/.keep': '' });
  for (const lang of ['ts', 'js', 'py', 'sh', 'command']) {
    expect((await ws.dogu(['new', `my-${lang}`, '--lang', lang])).code).toBe(0);
  }
  // Words that mean something else in the tool's language.
  for (const name of ['delete', 'json.py', 'dict.py']) await ws.dogu(['new', name]);
  const run = JSON.parse((await ws.dogu(['test', '--json'])).stdout);
  expect(run).toMatchObject({ passed: 8, failed: 0, untested: [], problems: [] });
});

test('refuses what would not work, and overwrites nothing', async () => {
  const ws = workspace({ '.dogu/tools/db/my-tool.sh': '# Mine.\n' });
  for (const [words, code, message] of [
    [['my_tool'], 1, '.dogu/tools/db/my-tool.sh'],
    [['../escape'], 2, 'ASCII letters'],
    [['용량'], 2, 'ASCII letters'],
    [['import.py'], 2, 'Python'],
    [['a.py', '--lang', 'sh'], 2, 'two languages'],
    [['a', '--lang', 'cobol'], 2, 'ts, js, py, sh, command'],
  ] as const) {
    const result = await ws.dogu(['new', ...words]);
    expect(result).toMatchObject({ code, stderr: expect.stringContaining(message) });
  }
});

test('outside a project it makes only personal tools', async () => {
  const ws = workspace();
  expect((await ws.dogu(['new', 'a'])).stderr).toContain('dogu init');
  await ws.dogu(['new', 'a.sh', '--user']);
  expect([ws.exists('.dogu'), ws.exists('~/.dogu/tools/a.sh')]).toEqual([false, true]);
});
